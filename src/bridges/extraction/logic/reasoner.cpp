#include "bridges/extraction/logic/reasoner.hpp"

#include <algorithm>
#include <numeric>

namespace hanrei::extraction {
namespace {

bool same_atom(const Formula& a, const Formula& b) {
  return same(a, b) || (a->op == b->op && (a->op == Op::equal || a->op == Op::not_equal) &&
                        same(a->operands[0], b->operands[1]) && same(a->operands[1], b->operands[0]));
}

bool same_list(const Formulas& a, const Formulas& b) { return std::ranges::equal(a, b, eventb::same); }

unsigned signs_between(std::int64_t low, std::int64_t high) {
  return (low < 0 ? 1U : 0U) | (low <= 0 && high >= 0 ? 2U : 0U) | (high > 0 ? 4U : 0U);
}

// The signs that the two sides' difference may have, as far as facts about the same sum tell.
unsigned possible_signs(const Formulas& facts, const Formula& atom) {
  const auto asked = difference_of(atom->operands[0], atom->operands[1]);
  if (!asked) return 7;
  auto reversed = asked->factors;
  for (auto& [term, factor] : reversed) factor = -factor;
  std::optional<std::int64_t> low;
  std::optional<std::int64_t> high;
  unsigned possible = 7;
  for (const Formula& fact : facts) {
    const auto known = is_comparison(fact) ? difference_of(fact->operands[0], fact->operands[1]) : std::nullopt;
    if (!known || (known->factors != asked->factors && known->factors != reversed)) continue;
    const bool is_reversed = known->factors != asked->factors;
    const unsigned signs = is_reversed ? mirrored(signs_of(fact->op)) : signs_of(fact->op);
    const std::int64_t pivot = asked->constant - (is_reversed ? -known->constant : known->constant);
    const int gap = (signs & 2U) == 0 ? 1 : 0;
    if (pivot == 0) possible &= signs;
    if ((signs & 1U) == 0) low = std::max(low.value_or(pivot + gap), pivot + gap);
    if ((signs & 4U) == 0) high = std::min(high.value_or(pivot - gap), pivot - gap);
  }
  return possible & signs_between(low.value_or(-1), high.value_or(1));
}

// Whether ∀x·x ∈ S ⇒ P says the atom of something that is known to be in S.
bool has_instance(const Formulas& facts, const eventb::Node& general, const Formula& atom) {
  const eventb::Node& body = *general[0];
  if (body.op != Op::implication || body[0]->op != Op::member || general.bound.size() != 1) return false;
  return std::ranges::any_of(facts, [&](const Formula& fact) {
    if (fact->op != Op::member || !same(fact->operands[1], body[0]->operands[1])) return false;
    return std::ranges::any_of(conjuncts(rewritten(body[1], {{general.bound[0].name, fact->operands[0]}})),
                               [&](const Formula& said) { return same_atom(said, atom); });
  });
}

bool is_ruled_out(const Formulas& facts, const Formula& atom) {
  const Formula contrary = opposite(atom);
  return std::ranges::any_of(facts, [&](const Formula& fact) {
    if (same_atom(fact, contrary)) return true;
    if (fact->op == Op::for_all) return has_instance(facts, *fact, contrary);
    if (atom->op == Op::member) return same(fact, is_empty(atom->operands[1]));
    if (atom->op != Op::equal || fact->op != Op::member) return false;
    if (same(atom, is_empty(fact->operands[1]))) return true;
    const std::size_t side = same(fact->operands[0], atom->operands[0]) ? 0 : 1;
    return same(fact->operands[0], atom->operands[side]) &&
           contains_formula(facts, make(Op::not_member, {atom->operands[1 - side], fact->operands[1]}));
  });
}

void append(Formulas& facts, const Formula& predicate) {
  if (predicate->op != Op::truth) std::ranges::copy(conjuncts(predicate), std::back_inserter(facts));
}

// Takes the conjuncts that all alternatives have at that end.
Formulas take_common(std::vector<Formulas>& alternatives, bool from_front) {
  Formulas common;
  const auto end_of = [&](Formulas& one) { return from_front ? one.begin() : one.end() - 1; };
  const auto agrees = [&](Formulas& one) { return !one.empty() && same(*end_of(one), *end_of(alternatives[0])); };
  while (std::ranges::all_of(alternatives, agrees)) {
    common.insert(from_front ? common.end() : common.begin(), *end_of(alternatives[0]));
    for (Formulas& one : alternatives) one.erase(end_of(one));
  }
  return common;
}

}  // namespace

std::optional<Reasoner::Among> Reasoner::among(const Formula& atom) const {
  const bool is_positive = atom->op == Op::equal || atom->op == Op::member;
  if (!is_positive && atom->op != Op::not_equal && atom->op != Op::not_member) return std::nullopt;
  const Formula& term = atom->operands[0];
  const Formula& right = atom->operands[1];
  const auto all = term->type.is(Type::Kind::carrier) ? enums_.find(term->type.name()) : enums_.end();
  const Formulas named = right->op == Op::extension ? right->operands : Formulas{right};
  if (all == enums_.end() || !std::ranges::all_of(named, is_constant)) return std::nullopt;
  Among found{term, all->second};
  std::erase_if(found.constants, [&](const Formula& one) { return contains_formula(named, one) != is_positive; });
  return found;
}

Formula Reasoner::atom_of(const Among& among) const {
  Formulas in;
  Formulas out;
  for (const Formula& one : enums_.at(among.term->type.name()))
    (contains_formula(among.constants, one) ? in : out).push_back(one);
  if (in.empty() || out.empty()) return truth(out.empty());
  const bool is_positive = in.size() == 1 || (out.size() > 1 && in.size() <= out.size() + 1);
  return build(is_positive ? Op::member : Op::not_member, {among.term, make(Op::extension, is_positive ? in : out)});
}

Formulas Reasoner::candidates(const Formulas& facts, const Formula& term) const {
  if (is_constant(term)) return {term};
  Formulas left = enums_.at(term->type.name());
  for (const Formula& fact : facts) {
    if (const auto known = among(fact); known && same(known->term, term))
      std::erase_if(left, [&](const Formula& one) { return !contains_formula(known->constants, one); });
  }
  return left;
}

Formula Reasoner::atom_given(const Formulas& facts, const Formula& atom) const {
  if (const auto asked = among(atom)) {
    const Formulas left = candidates(facts, asked->term);
    const auto fits = [&](const Formula& one) { return contains_formula(asked->constants, one); };
    if (std::ranges::none_of(left, fits)) return truth(false);
    return std::ranges::all_of(left, fits) ? truth(true) : atom;
  }
  if (is_comparison(atom)) {
    const unsigned possible = possible_signs(facts, atom);
    const unsigned fitting = possible & signs_of(atom->op);
    if (fitting == 0 || fitting == possible) return truth(fitting != 0);
  }
  if (is_ruled_out(facts, atom)) return truth(false);
  return is_ruled_out(facts, opposite(atom)) ? truth(true) : atom;
}

Formula Reasoner::given(const Formulas& facts, const Formula& predicate) const {
  const Op op = predicate->op;
  if (op == Op::truth || op == Op::falsity) return predicate;
  if (contains_formula(facts, predicate)) return truth(true);
  if (op != Op::conjunction && op != Op::disjunction && op != Op::implication) return atom_given(facts, predicate);
  if (contains_formula(facts, opposite(predicate))) return truth(false);
  Formulas known = facts;
  Formulas parts;
  for (const Formula& part : predicate->operands) {
    parts.push_back(given(known, part));
    append(known, op == Op::disjunction ? opposite(parts.back()) : parts.back());
  }
  return build(op, parts);
}

// Null unless one atom says it.
Formula Reasoner::joined(const Formula& a, const Formula& b) const {
  if (same_atom(a, b)) return a;
  if (same_atom(a, opposite(b))) return truth(true);
  if (is_comparison(a) && is_comparison(b) && same_list(a->operands, b->operands))
    return comparison_of(signs_of(a->op) | signs_of(b->op), a->operands[0], a->operands[1]);
  auto first = among(a);
  const auto second = among(b);
  if (!first || !second || !same(first->term, second->term)) return nullptr;
  std::ranges::copy(second->constants, std::back_inserter(first->constants));
  return atom_of(*first);
}

Formula Reasoner::one_of(const Formulas& cases) const {
  Formula flat = any_of(cases);
  if (flat->op != Op::disjunction) return flat;
  Formulas kept;
  for (const Formula& one : flat->operands) {
    const auto partner =
        std::ranges::find_if(kept, [&](const Formula& other) { return joined(other, one) != nullptr; });
    if (partner == kept.end()) {
      kept.push_back(one);
    } else {
      *partner = joined(*partner, one);
    }
  }
  return given({}, any_of(kept));
}

// Paths branch like a tree, so alternatives are grouped by their first conditions.
Formulas Reasoner::either(std::vector<Formulas> alternatives) const {
  if (alternatives.empty()) return {truth(false)};
  Formulas result = take_common(alternatives, true);
  const Formulas last = take_common(alternatives, false);
  if (std::ranges::none_of(alternatives, &Formulas::empty)) {
    std::vector<std::pair<Formulas, Formulas>> branches;  // the first conditions that have the same rest
    while (!alternatives.empty()) {
      const Formula first = alternatives[0][0];
      std::vector<Formulas> tails;
      std::erase_if(alternatives, [&](const Formulas& one) {
        if (same(one[0], first)) tails.emplace_back(one.begin() + 1, one.end());
        return same(one[0], first);
      });
      const Formulas rest = either(std::move(tails));
      auto branch = std::ranges::find_if(branches, [&](const auto& other) { return same_list(other.second, rest); });
      // A case that needs no more comes first, since it shortens the others.
      if (branch == branches.end())
        branch = branches.emplace(rest.empty() ? branches.begin() : branch, Formulas{}, rest);
      branch->first.push_back(first);
    }

    Formulas cases;
    for (const auto& [firsts, rest] : branches) cases.push_back(all_of({one_of(firsts), all_of(rest)}));
    append(result, one_of(cases));
  }
  std::ranges::copy(last, std::back_inserter(result));
  return result;
}

Formulas Reasoner::tidied(Formulas conjuncts) const {
  Formulas known;
  for (Formula& one : conjuncts) {
    one = given(known, one);
    if (one->op == Op::disjunction) {
      std::vector<Formulas> alternatives;
      for (const Formula& part : one->operands)
        alternatives.push_back(eventb::conjuncts(all_of(tidied(eventb::conjuncts(part)))));
      one = all_of(either(std::move(alternatives)));
    }
    append(known, one);
  }
  const bool divides = has_operator(all_of(conjuncts), Op::divide);
  for (std::size_t i = 0; i < conjuncts.size(); ++i) {
    Formula& one = conjuncts[i];
    const Formulas later(conjuncts.begin() + i + 1, conjuncts.end());
    if (const auto about = among(one)) {
      Formulas rest = later;
      rest.push_back(one);
      one = atom_of({about->term, candidates(rest, about->term)});
      for (std::size_t j = i + 1; j < conjuncts.size(); ++j) {
        if (const auto other = among(conjuncts[j]); other && same(other->term, about->term)) conjuncts[j] = truth(true);
      }
    } else if (is_comparison(one) && !divides && atom_given(later, one)->op == Op::truth) {
      one = truth(true);
    }
  }
  return conjuncts;
}

bool mentions_any(const Formula& formula, const SymbolTest& test) {
  return std::ranges::any_of(free_identifiers(formula), test);
}

Formula without(const Formula& predicate, const SymbolTest& is_dropped) {
  if (!mentions_any(predicate, is_dropped)) return predicate;
  const eventb::Node& node = *predicate;
  if (node.op == Op::implication)
    return build(Op::implication, {opposite(without(opposite(node[0]), is_dropped)), without(node[1], is_dropped)});
  if (node.op == Op::for_all) {
    const auto is_free_and_dropped = [&](const Symbol& one) {
      return std::ranges::count(node.bound, one) == 0 && is_dropped(one);
    };
    return make_binder(node.op, node.bound, {without(node[0], is_free_and_dropped)});
  }
  if (node.op != Op::conjunction && node.op != Op::disjunction) return truth(true);
  Formulas parts = node.operands;
  for (Formula& part : parts) part = without(part, is_dropped);
  return build(node.op, parts);
}

std::vector<std::size_t> linked_groups(const Formulas& formulas, const SymbolTest& links) {
  std::vector<std::size_t> groups(formulas.size());
  std::iota(groups.begin(), groups.end(), 0);
  std::map<std::string, std::size_t> first_use;
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    for (const Symbol& symbol : free_identifiers(formulas[i])) {
      if (!links(symbol)) continue;
      const std::size_t other = groups[first_use.emplace(symbol.name, i).first->second];
      const std::size_t own = groups[i];
      std::ranges::replace(groups, std::max(own, other), std::min(own, other));
    }
  }
  return groups;
}

}  // namespace hanrei::extraction
