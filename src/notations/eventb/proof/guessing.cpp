#include "notations/eventb/proof/guessing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/eventb/proof/encoding.hpp"
#include "support/text.hpp"

// Every type gets a few named slots. A set is read off the model by asking about each, which works for any solver.
namespace hanrei::eventb {
namespace {

constexpr std::size_t most_points = 1024;
constexpr std::size_t most_counted_pairs = 16;

bool has_part(const Type& type, Type::Kind kind) {
  return type.is(kind) || (type.is(Type::Kind::pair) && (has_part(type.left(), kind) || has_part(type.right(), kind)));
}

class Guesser {
 public:
  Guesser(const Sequent& sequent, std::size_t scope, bool confines_numbers)
      : encoding_(sequent.hypotheses),
        enumerations_(enumerations_in(sequent)),
        scope_(scope),
        confines_numbers_(confines_numbers) {
    const Formula whole = make(Op::implication, {all_of(sequent.hypotheses), sequent.goal});
    identifiers_ = free_identifiers(whole);
    for_each_node(whole, [&](const Formula& part) { limit(part->type); });
    encoding_.assume(negated(whole));
    encoding_.relate_sizes(sequent.hypotheses);
    encoding_.offer_sets(whole);
  }

  std::optional<Guess> ask(Solver& solver, Seconds time) {
    read();
    const Solver::Reply reply = solver.check(Tactic::incremental, encoding_.script(), time);
    if (reply != Solver::Reply::satisfiable && reply != Solver::Reply::unknown) return std::nullopt;
    std::vector<std::string> terms;
    terms.reserve(answers_.size());
    for (const auto& [term, answer] : answers_) terms.push_back(term);
    const std::vector<std::string> values = solver.values(terms);
    if (values.empty()) return std::nullopt;
    for (std::size_t i = 0; i < terms.size(); ++i) answers_[terms[i]] = values[i];
    has_model_ = true;
    return read();
  }

 private:
  void limit(const Type& type) {
    if (type.is(Type::Kind::set)) limit(type.element());
    if (!type.is(Type::Kind::carrier) && !type.is(Type::Kind::pair)) return;
    if (!limited_.insert(type.text()).second) return;
    if (type.is(Type::Kind::carrier)) {
      carriers_.push_back(type);
    } else {
      limit(type.left());
      limit(type.right());
      if (has_part(type, Type::Kind::integer) || has_part(type, Type::Kind::set) ||
          points(type).size() > most_counted_pairs)
        return;
    }
    if (!points(type).empty()) encoding_.limit(type, points(type));
  }

  // None if there would be too many.
  [[nodiscard]] std::vector<Formula> points(const Type& type) const {
    std::vector<Formula> all;
    if (type.is(Type::Kind::boolean)) return {make(Op::false_value), make(Op::true_value)};
    if (!type.is(Type::Kind::pair)) {
      const auto listed = enumerations_.find(type.text());
      if (listed != enumerations_.end()) return listed->second;
      for (std::size_t i = 0; i < scope_; ++i) all.push_back(identifier({fmt::format("{}#{}", type.text(), i), type}));
      return all;
    }
    const std::vector<Formula> lefts = points(type.left());
    const std::vector<Formula> rights = points(type.right());
    if (lefts.size() * rights.size() > most_points) return {};
    for (const Formula& left : lefts) {
      for (const Formula& right : rights) all.push_back(make(Op::maplet, {left, right}));
    }
    return all;
  }

  // Before there is a model, it notes the question.
  const std::string& answer(const std::string& term) { return answers_.try_emplace(term, "true").first->second; }

  Formula scalar_value(const Formula& expression) {
    const Type& type = expression->type;
    const std::string& text = answer(encoding_.terms(expression).front());
    if (type.is(Type::Kind::boolean)) return make(text == "true" ? Op::true_value : Op::false_value);
    if (type.is(Type::Kind::integer)) {
      std::string digits = text;
      std::erase_if(digits, [](char c) { return !is_digit(c); });
      const Formula magnitude = make_atom(Op::number, type, digits.empty() ? "0" : digits);
      return contains(text, "-") ? make(Op::minus, {magnitude}) : magnitude;
    }
    std::map<std::string, std::size_t>& numbers = elements_[type.name()];
    return make_atom(Op::element, type, std::to_string(numbers.try_emplace(text, numbers.size() + 1).first->second));
  }

  // Null if it cannot be read.
  Formula value_of(const Formula& expression) {
    if (expression->type.is(Type::Kind::set)) return set_value(expression);
    if (!expression->type.is(Type::Kind::pair)) return scalar_value(expression);
    const Formula left = value_of(first_of(expression));
    const Formula right = value_of(second_of(expression));
    return left && right ? make(Op::maplet, {left, right}) : nullptr;
  }

  Formula set_value(const Formula& set) {
    const bool is_function = set->op == Op::identifier && encoding_.theory().is_function(set);
    const Formula keys = is_function ? make(Op::domain, {set}) : set;
    const Type& key = keys->type.element();
    const std::vector<Formula> candidates = points(key);
    if (candidates.empty() || (has_part(key, Type::Kind::integer) && !confines_numbers_)) return nullptr;
    if (!has_model_ && (has_part(key, Type::Kind::integer) || has_part(key, Type::Kind::set)))
      encoding_.assume(make(Op::subset, {keys, make(Op::extension, candidates)}));
    std::vector<Formula> items;
    bool is_readable = true;
    for (const Formula& candidate : candidates) {
      if (answer(encoding_.predicate(is_in(candidate, keys))) != "true") continue;
      items.push_back(
          value_of(is_function ? make(Op::maplet, {candidate, make(Op::apply, {set, candidate})}) : candidate));
      is_readable = is_readable && items.back();
    }
    if (!is_readable) return nullptr;
    return items.empty() ? make_atom(Op::empty_set, set->type) : make(Op::extension, std::move(items));
  }

  Guess read() {
    Guess guess;
    elements_.clear();
    for (const Type& carrier : carriers_) {
      for (const Formula& slot : points(carrier)) scalar_value(slot);
      guess.sizes[carrier.name()] = elements_[carrier.name()].size();
    }
    for (const Symbol& symbol : identifiers_) {
      if (Formula value = value_of(identifier(symbol))) guess.values[symbol.name] = std::move(value);
    }
    return guess;
  }

  // An enumerated set has its own size, whatever the scope.
  static std::map<std::string, std::vector<Formula>> enumerations_in(const Sequent& sequent) {
    std::map<std::string, std::vector<Formula>> found;
    for (const Formula& hypothesis : sequent.hypotheses) {
      const Node& node = *hypothesis;
      if ((node.op != Op::partition && node.op != Op::equal) || node[0]->op != Op::carrier) continue;
      const std::span parts = std::span(node.operands).subspan(1);
      if (parts.empty() || !std::ranges::all_of(parts, [](const Formula& part) { return part->op == Op::extension; }))
        continue;
      std::vector<Formula>& items = found[node[0]->name] = {};
      for (const Formula& part : parts) items.insert(items.end(), part->operands.begin(), part->operands.end());
    }
    return found;
  }

  Encoding encoding_;
  std::map<std::string, std::vector<Formula>> enumerations_;
  std::size_t scope_;
  bool confines_numbers_;
  bool has_model_ = false;
  std::vector<Symbol> identifiers_;
  std::vector<Type> carriers_;
  std::set<std::string> limited_;
  std::map<std::string, std::string> answers_;
  std::map<std::string, std::map<std::string, std::size_t>> elements_;
};

}  // namespace

std::optional<Guess> guess_counter_state(const Sequent& sequent, Solver& solver, std::size_t scope,
                                         bool confines_numbers, Seconds time) {
  return Guesser(sequent, scope, confines_numbers).ask(solver, time);
}

}  // namespace hanrei::eventb
