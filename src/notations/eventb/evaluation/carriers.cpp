#include "notations/eventb/evaluation/carriers.hpp"

#include "notations/eventb/evaluation/extent.hpp"
#include "support/text.hpp"

namespace hanrei::eventb::concrete {
namespace {

bool is_name(const Formula& formula) { return formula->op == Op::identifier || formula->op == Op::carrier; }

// 0 if it is not a product of carrier sets.
std::size_t count_of(const Formula& set, const Elements& elements) {
  if (set->op == Op::carrier) return elements.at(set->name).size();
  if (set->op == Op::product)
    return std::min(most_elements, count_of((*set)[0], elements) * count_of((*set)[1], elements));
  return set->op == Op::booleans ? 2 : 0;
}

}  // namespace

CarrierFacts::CarrierFacts(std::vector<std::string> sets, std::span<const Formula> hypotheses)
    : sets_(std::move(sets)) {
  for (const Formula& hypothesis : hypotheses) std::ranges::move(conjuncts(hypothesis), std::back_inserter(facts_));
  std::set<std::string> seen;
  for (const Formula& written : facts_) {
    const Formula fact = written->op == Op::negation ? negated((*written)[0]) : written;
    if (fact->op == Op::partition) note_partition(fact);
    if (fact->op == Op::not_equal && std::ranges::all_of(fact->operands, is_name)) {
      parts_[(*fact)[0]->name].emplace(written.get(), 0);
      parts_[(*fact)[1]->name].emplace(written.get(), 1);
    }
    if (fact->op != Op::partition && fact->op != Op::not_equal) continue;
    for (const Symbol& symbol : free_identifiers(fact)) {
      if (symbol.type.is(Type::Kind::carrier) && seen.insert(symbol.name).second)
        identifiers_[symbol.type.name()].push_back(symbol.name);
    }
  }
}

void CarrierFacts::note_partition(const Formula& partition) {
  for (std::size_t part = 1; part < partition->operands.size(); ++part) {
    for (const std::string& name : roll_of((*partition)[part]).names) parts_[name].emplace(partition.get(), part);
  }
}

CarrierFacts::Roll CarrierFacts::roll_of_union(std::span<const Formula> parts, int depth) const {
  Roll roll{{}, true};
  std::set<std::string> seen;
  for (const Formula& part : parts) {
    const Roll more = roll_of(part, depth + 1);
    roll.is_complete &= more.is_complete;
    for (const std::string& name : more.names) {
      if (seen.insert(name).second) roll.names.push_back(name);
    }
  }
  return roll;
}

CarrierFacts::Roll CarrierFacts::roll_of(const Formula& set, int depth) const {
  constexpr int deepest = 8;
  if (set->op == Op::set_union) return roll_of_union(set->operands, depth - 1);
  Roll roll;
  if (set->op == Op::extension) {
    for (const Formula& member : set->operands) {
      if (member->op == Op::identifier && std::ranges::count(roll.names, member->name) == 0)
        roll.names.push_back(member->name);
    }
    roll.is_complete = std::ranges::all_of(set->operands, is_name);
  }
  if (!is_name(set) || depth > deepest) return roll;
  for (const Formula& fact : facts_) {
    if ((fact->op != Op::partition && fact->op != Op::equal) || !same((*fact)[0], set)) continue;
    Roll found = roll_of_union(std::span(fact->operands).subspan(1), depth);
    if (found.is_complete) return found;
    if (found.names.size() > roll.names.size()) roll = std::move(found);
  }
  return roll;
}

std::optional<std::size_t> CarrierFacts::stated_size(const std::string& set) const {
  Formula wanted = make(Op::cardinality, {whole_set(Type::carrier(set))});
  // Through a constant: card(S) = n and n = 4.
  for (int link = 0; link < 2; ++link) {
    Formula next = wanted;
    for (const Formula& fact : facts_) {
      if (fact->op != Op::equal || (!same((*fact)[0], wanted) && !same((*fact)[1], wanted))) continue;
      const Formula& other = (*fact)[same((*fact)[0], wanted) ? 1 : 0];
      if (other->op == Op::identifier) next = other;
      const std::int64_t size = other->op == Op::number ? parse_integer(other->name).value_or(0) : 0;
      if (size > 0 && size <= std::int64_t{most_elements}) return size;
    }
    wanted = next;
  }
  return std::nullopt;
}

std::vector<std::string> CarrierFacts::distinct_among(const std::vector<std::string>& names) const {
  std::vector<std::string> distinct;
  std::vector<const Parts*> placed;
  for (const std::string& name : names) {
    const auto ours = parts_.find(name);
    const auto differs = [&](const Parts* theirs) {
      return theirs != nullptr && ours != parts_.end() && std::ranges::any_of(ours->second, [&](const auto& entry) {
               const auto other = theirs->find(entry.first);
               return other != theirs->end() && other->second != entry.second;
             });
    };
    if (!std::ranges::all_of(placed, differs)) continue;
    distinct.push_back(name);
    placed.push_back(ours == parts_.end() ? nullptr : &ours->second);
  }
  return distinct;
}

Carriers CarrierFacts::choose(std::map<std::string, std::size_t> sizes, std::size_t usual) const {
  constexpr std::size_t largest_derived = 64;
  Carriers carriers = with_sizes(sizes, usual);
  // `f ∈ A × B ⤖ C` gives C its size.
  for (const Formula& fact : facts_) {
    if (fact->op != Op::member || (*fact)[1]->op != Op::bijections) continue;
    for (const std::size_t side : {1, 0}) {
      const Formula& set = (*(*fact)[1])[side];
      if (set->op != Op::carrier || sizes.contains(set->name) || std::ranges::count(carriers.open, set->name) == 0)
        continue;
      const std::size_t size = count_of((*(*fact)[1])[1 - side], carriers.elements);
      if (size == 0 || size > largest_derived) continue;
      sizes[set->name] = size;
      carriers = with_sizes(sizes, usual);
      break;
    }
  }
  return carriers;
}

Carriers CarrierFacts::with_sizes(const std::map<std::string, std::size_t>& sizes, std::size_t usual) const {
  Carriers carriers;
  for (const std::string& set : sets_) {
    const Roll roll = roll_of(whole_set(Type::carrier(set)));
    std::vector<std::string> candidates = roll.names;
    if (const auto more = identifiers_.find(set); more != identifiers_.end())
      candidates.insert(candidates.end(), more->second.begin(), more->second.end());
    std::vector<std::string> names = distinct_among(candidates);
    const bool is_enumerated = roll.is_complete && !roll.names.empty() && names.size() >= roll.names.size();
    const auto stated = stated_size(set);
    std::size_t size = roll.is_complete && !roll.names.empty() ? roll.names.size() : std::max(usual, names.size());
    size = sizes.contains(set) ? sizes.at(set) : stated.value_or(size);
    size = std::clamp<std::size_t>(size, 1, most_elements);
    if (!is_enumerated && !stated) carriers.open.push_back(set);
    // n names that cover n elements differ.
    if (roll.is_complete && roll.names.size() == size) names = roll.names;
    names.resize(std::min(names.size(), size));
    for (std::size_t i = 0; i < names.size(); ++i) carriers.pinned[names[i]] = static_cast<Word>(i);
    while (names.size() < size) names.push_back(set + std::to_string(names.size() + 1));
    carriers.elements[set] = std::move(names);
  }
  return carriers;
}

void define_described_sets(Compiler& compiler, std::span<const Symbol> names, std::span<const Formula> hypotheses) {
  for (const Formula& hypothesis : hypotheses) {
    for (const Formula& fact : conjuncts(hypothesis)) {
      if (fact->op != Op::equal || (*fact)[0]->op != Op::identifier) continue;
      const std::string& name = (*fact)[0]->name;
      if (compiler.knows(name) || std::ranges::count(names, name, &Symbol::name) == 0) continue;
      const Formula set = compiler.expanded((*fact)[1]);
      if ((!is_listable(set) || is_space(set->op) || set->op == Op::interval) && !mentions(set, name))
        compiler.define(name, set);
    }
  }
}

}  // namespace hanrei::eventb::concrete
