#include "notations/eventb/evaluation/compiler.hpp"

#include <stdexcept>

#include "notations/eventb/evaluation/extent.hpp"
#include "notations/eventb/evaluation/planner.hpp"
#include "support/diagnostic.hpp"
#include "support/sorting.hpp"

namespace hanrei::eventb::concrete {
namespace {

// Whether looking the result up is quicker than working it out.
bool is_costly(const Node& node, Universe& universe) {
  const auto is_list = [&](const Type& type) { return type.is(Type::Kind::set) && !universe.sort_of(type).is_bits; };
  switch (node.op) {
    case Op::equal:
    case Op::not_equal:
    case Op::maplet:
    case Op::cardinality: return false;
    case Op::member:
    case Op::not_member: return is_space(node[1]->op) || node[1]->op == Op::comprehension;
    case Op::subset:
    case Op::not_subset:
    case Op::set_union:
    case Op::set_intersection:
    case Op::set_difference:
    case Op::apply: return is_list(node[0]->type) || is_described(node[0]) || is_described(node[1]);
    case Op::extension: return is_list(node.type);
    default:
      return !node.bound.empty() || node.type.is(Type::Kind::set) ||
             std::ranges::any_of(node.operands, [](const Formula& part) { return part->type.is(Type::Kind::set); });
  }
}

}  // namespace

std::unique_ptr<Compiler> Compiler::within(const Compiler& outer) {
  auto inner = std::make_unique<Compiler>(outer.universe_);
  inner->names_ = outer.names_;
  inner->definitions_ = outer.definitions_;
  return inner;
}

Compiler::Local::Local(Compiler& compiler, std::span<const Symbol> symbols)
    : slot(compiler.depth()), compiler_(compiler) {
  for (const Symbol& symbol : symbols) compiler.declare(symbol);
}

Compiler::Local::Local(Compiler& compiler, const Type& type)
    : slot(compiler.depth()), name(identifier({"#" + std::to_string(slot), type})), compiler_(compiler) {
  compiler.declare({name->name, type});
}

Slot Compiler::declare(const Symbol& symbol) {
  if (depth() == most_slots)
    throw InputError({}, "more than " + std::to_string(most_slots) + " identifiers are in scope at once");
  names_.push_back({symbol.name, symbol.type, std::nullopt});
  return depth() - 1;
}

void Compiler::fix(const std::string& name, Word value) { names_[declare({name, {}})].value = value; }

void Compiler::define(const std::string& name, const Formula& formula) {
  const Formula meaning = expanded(formula);
  for (auto& [other, older] : definitions_) older = substitute(older, {{name, meaning}});
  definitions_[name] = meaning;
}

bool Compiler::knows(const std::string& name) const {
  return definitions_.contains(name) || std::ranges::find(names_, name, &Name::text) != names_.end();
}

Formula Compiler::expanded(const Formula& formula) const {
  return definitions_.empty() ? formula : substitute(formula, definitions_);
}

Code Compiler::compile(const Formula& formula) {
  reads_.clear();
  return value(expanded(formula));
}

Search Compiler::compile_search(std::span<const Symbol> unknowns, std::span<const Formula> conditions, Manner manner) {
  std::vector<Formula> plain;
  plain.reserve(conditions.size());
  reads_.clear();
  for (const Formula& condition : conditions) plain.push_back(expanded(condition));
  return Planner(*this, unknowns, manner).plan(plain);
}

Slot Compiler::slot_of(const std::string& name) const {
  for (Slot slot = depth(); slot-- > 0;) {
    if (names_[slot].text == name) return slot;
  }
  throw std::logic_error("the identifier " + name + " has no value");
}

Code Compiler::named(const std::string& name) {
  const Slot slot = slot_of(name);
  if (const auto fixed = names_[slot].value) return constant(*fixed);
  reads_.push_back(slot);
  return {.immediate = slot, .is_slot = true};
}

Code Compiler::value(const Formula& formula) {
  if (formula->op == Op::identifier) return named(formula->name);
  std::vector<Slot> outer = std::exchange(reads_, {});
  Code result = is_predicate(formula->op) ? predicate(formula) : expression(formula);
  std::erase_if(reads_, [&](Slot slot) { return slot >= depth(); });
  sort_unique(reads_);
  if (result.body && reads_.empty()) result = folded(result);
  if (result.is_constant()) reads_.clear();
  if (result.body && reads_.size() <= Frame::Memo::most_inputs && is_costly(*formula, universe_))
    result = remembered(formula, result);
  reads_.insert(reads_.end(), outer.begin(), outer.end());
  return result;
}

std::span<const Code> Compiler::values(std::span<const Formula> formulas) {
  std::vector<Code> codes;
  codes.reserve(formulas.size());
  for (const Formula& formula : formulas) codes.push_back(value(formula));
  return keep_all(codes);
}

Code Compiler::folded(Code code) {
  constexpr Word steps_to_fold = 20'000;
  if (!folding_) folding_ = std::make_unique<Frame>(universe_.budget());
  folding_->start(steps_to_fold);
  const Word result = code(*folding_);
  return folding_->is_troubled() ? code : constant(result);
}

Code Compiler::remembered(const Formula& formula, Code code) {
  if (const auto table = reads_.size() == 1 ? tabulated(code, reads_.front()) : std::nullopt) return *table;
  // Equal expressions share their results, also between invariants and events.
  std::string signature = std::to_string(static_cast<int>(formula->op)) + " " + std::to_string(size_of(formula));
  for (const Slot slot : reads_) signature.append(" ").append(names_[slot].text);
  std::vector<std::pair<Formula, Word>>& alike = memo_keys_[signature];
  auto known = std::ranges::find_if(alike, [&](const auto& entry) { return same(entry.first, formula); });
  if (known == alike.end()) {
    if (alike.size() == 64) alike.clear();
    known = alike.emplace(alike.end(), formula, universe_.next_memo_key());
  }
  return memoised(code, keep_all(reads_), known->second);
}

// Such as `next(route)` for a constant `next`.
std::optional<Code> Compiler::tabulated(Code code, Slot input) {
  constexpr Word most_entries = 32;
  constexpr Word steps_for_entry = 500;
  const Word size = sort_of(names_[input].type).size;
  if (!folding_) folding_ = std::make_unique<Frame>(universe_.budget());
  std::vector<Word> table;
  for (Word x = 0; x < size && size <= most_entries && std::ssize(table) == x; ++x) {
    folding_->start(steps_for_entry);
    folding_->slots[input] = x;
    if (const Word result = code(*folding_); !folding_->is_troubled()) table.push_back(result);
  }
  if (size == 0 || std::ssize(table) < size) return std::nullopt;
  return this->code([results = keep_all(table), input](Frame& frame) { return results[frame.slots[input]]; });
}

// States share most of their values, and a value is one word, so most operations on sets have been done before.
Code Compiler::memoised(Code code, std::span<const Slot> inputs, Word key) {
  return this->code([body = code.body, inputs, key](Frame& frame) {
    if (frame.memo.empty()) return body(frame);
    Frame::Memo& memo = frame.memo[frame.hash(key, inputs) & (frame.memo.size() - 1)];
    bool is_known = memo.key == key;
    for (std::size_t i = 0; i < inputs.size(); ++i) is_known &= memo.inputs[i] == frame.slots[inputs[i]];
    if (is_known) return memo.result;
    const Word result = body(frame);
    if (frame.is_troubled()) return result;
    memo.key = key;
    memo.result = result;
    for (std::size_t i = 0; i < inputs.size(); ++i) memo.inputs[i] = frame.slots[inputs[i]];
    return result;
  });
}

}  // namespace hanrei::eventb::concrete
