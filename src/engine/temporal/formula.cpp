#include "engine/temporal/formula.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace hanrei::engine {
namespace {

using Form = Formula::Form;
using Part = const Formula::Node*;

// Each shared part once, after its operands.
void collect(const Formula& formula, std::unordered_set<Part>& seen, std::vector<Part>& parts) {
  if (!seen.insert(formula.identity()).second) return;
  for (const Formula& operand : formula->operands) collect(operand, seen, parts);
  parts.push_back(formula.identity());
}

std::vector<Part> subformulas(const Formula& formula) {
  std::unordered_set<Part> seen;
  std::vector<Part> parts;
  collect(formula, seen, parts);
  return parts;
}

}  // namespace

Formula operator!(const Formula& a) {
  return a->form == Form::negation ? a->operands[0] : Formula({Form::negation, {}, {a}});
}
Formula operator&(const Formula& a, const Formula& b) { return Formula({Form::conjunction, {}, {a, b}}); }
Formula next(const Formula& a) { return Formula({Form::next, {}, {a}}); }
Formula until(const Formula& a, const Formula& b) { return Formula({Form::until, {}, {a, b}}); }

std::vector<PredicateId> atoms_of(const Formula& formula) {
  std::vector<PredicateId> atoms;
  for (const Formula::Node* part : subformulas(formula)) {
    if (part->form == Form::atom && std::ranges::count(atoms, part->atom) == 0) atoms.push_back(part->atom);
  }
  return atoms;
}

bool counts_steps(const Formula& formula) {
  return std::ranges::count(subformulas(formula), Form::next, &Formula::Node::form) > 0;
}

bool satisfies(const LassoWord& word, const Formula& formula) {
  const std::vector<PredicateId> atoms = atoms_of(formula);
  const std::size_t length = word.letters.size();
  std::unordered_map<Part, std::vector<bool>> truths;
  for (const Formula::Node* part : subformulas(formula)) {
    std::vector<bool> truth(length);
    const auto operand = [&](std::size_t number, std::size_t at) -> bool {
      return truths.at(part->operands[number].identity())[at];
    };
    const auto truth_at = [&](std::size_t at) {
      switch (part->form) {
        case Form::truth: return true;
        case Form::atom:
          return ((word.letters[at] >> (std::ranges::find(atoms, part->atom) - atoms.begin())) & 1U) != 0;
        case Form::negation: return !operand(0, at);
        case Form::conjunction: return operand(0, at) && operand(1, at);
        case Form::next: return operand(0, word.after(at));
        case Form::until: break;
      }
      return operand(1, at) || (operand(0, at) && truth[word.after(at)]);
    };
    // Backwards and twice, so that "until" sees all the way round the loop.
    for (std::size_t count = 2 * length; count-- > 0;) truth[count % length] = truth_at(count % length);
    truths.emplace(part, std::move(truth));
  }
  return truths.at(formula.identity())[0];
}

}  // namespace hanrei::engine
