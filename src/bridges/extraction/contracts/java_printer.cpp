// Predicates and scalars. Sets are in java_printer_sets.cpp.
#include "bridges/extraction/contracts/java_printer.hpp"

#include <fmt/format.h>

#include "bridges/extraction/contracts/usage.hpp"
#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

std::vector<eventb::Formula> maplet_parts(const eventb::Formula& term) {
  if (term->op != eventb::Op::maplet) return {term};
  std::vector<eventb::Formula> parts = maplet_parts((*term)[0]);
  std::ranges::move(maplet_parts((*term)[1]), std::back_inserter(parts));
  return parts;
}

eventb::Formula with_term_replaced(const eventb::Formula& formula, const eventb::Formula& term,
                                   const eventb::Formula& other) {
  if (same(formula, term)) return other;
  std::vector<eventb::Formula> operands;
  operands.reserve(formula->operands.size());
  for (const eventb::Formula& operand : formula->operands) operands.push_back(with_term_replaced(operand, term, other));
  return operands.empty() ? formula : with_operands(formula, std::move(operands));
}

bool is_sum(const eventb::Formula& term) { return term->op == eventb::Op::add; }

}  // namespace

JavaPrinter::JavaPrinter(const CodeBase& code, const ExtractedMachine& machine, Dialect dialect)
    : code_(code), machine_(machine), dialect_(dialect), names_(code, *machine.root, dialect == Dialect::outside) {}

std::optional<std::string> JavaPrinter::text_of(const Formula& predicate, const Way* way) {
  is_invariant_ = way == nullptr;
  bound_.clear();
  lambda_names_.clear();
  try {
    for (std::size_t i = 0; way != nullptr && way->method != nullptr && i < way->arguments.size(); ++i) {
      const auto& [name, position, leaf] = way->arguments[i];
      const bool is_named = position >= 0 && !way->method->parameter_names.at(position).empty();
      if (eventb::mentions(predicate, name))
        bound_[name] = leaves_of({is_named ? way->method->parameter_names[position] : name}, {&leaf, 1}).front();
    }
    return claim(predicate).yes.text;
  } catch (const Unsayable&) {
    return std::nullopt;
  }
}

Claim JavaPrinter::claim(const Formula& predicate) {
  using eventb::Op;
  const eventb::Node& node = *predicate;
  switch (node.op) {
    case Op::negation: return claim(node[0]).denied();
    case Op::conjunction:
    case Op::disjunction: {
      std::vector<Claim> parts;
      parts.reserve(node.operands.size());
      for (const Formula& operand : node.operands) parts.push_back(claim(operand));
      return node.op == Op::conjunction ? both(parts) : either(parts);
    }
    case Op::implication: return clause({}, {{predicate}});
    case Op::for_all: return clause(node.bound, {{node[0]}});
    case Op::equivalence: {
      const Phrase left = claim(node[0]).yes;
      const Phrase right = claim(node[1]).yes;
      if (dialect_ != Dialect::jml) return related(left, Op::equal, right);
      return claim_of(
          {left.within(Binding::disjunction) + " <==> " + right.within(Binding::disjunction), Binding::jml});
    }
    case Op::equal: return equality(node[0], node[1]);
    case Op::not_equal: return equality(node[0], node[1]).denied();
    case Op::less:
    case Op::less_equal:
    case Op::greater:
    case Op::greater_equal: return ordering(node);
    case Op::member: return membership(node[0], node[1]);
    case Op::not_member: return membership(node[0], node[1]).denied();
    case Op::subset: return inclusion(node[0], node[1]);
    case Op::not_subset: return inclusion(node[0], node[1]).denied();
    default: throw Unsayable{};
  }
}

// A number goes to the right, and otherwise the lesser side to the left. A method's own conditions stay as they are.
Claim JavaPrinter::ordering(const eventb::Node& node) {
  using eventb::Op;
  const bool descends = node.op >= Op::greater;
  if (!is_invariant_ || node[1]->op == Op::number || (!descends && node[0]->op != Op::number))
    return compared(scalar(node[0]), node.op, scalar(node[1]), names_);
  const auto turned = static_cast<Op>(static_cast<int>(node.op) + (descends ? -2 : 2));
  return compared(scalar(node[1]), turned, scalar(node[0]), names_);
}

void JavaPrinter::unfold_conclusion(std::vector<Literal>& literals) {
  while (!literals.empty() && !literals.back().is_premise && literals.back().formula->op == eventb::Op::implication) {
    const Formula whole = literals.back().formula;
    literals.pop_back();
    for (const Formula& premise : conjuncts((*whole)[0])) literals.push_back({premise, true});
    literals.push_back({(*whole)[1]});
  }
}

// Java can only range over what it holds, so each identifier needs a premise that says where it is taken from.
Claim JavaPrinter::clause(std::vector<eventb::Symbol> unbound, std::vector<Literal> literals) {
  using eventb::Op;
  unfold_conclusion(literals);
  if (unbound.empty()) return implication(literals);
  const auto is_unbound = [&](const Formula& term) {
    return term->op == Op::identifier && std::ranges::count(unbound, term->name, &eventb::Symbol::name) > 0;
  };
  for (std::size_t i = 0; i < literals.size(); ++i) {
    const auto [formula, is_premise] = literals[i];
    if (formula->op != (is_premise ? Op::member : Op::not_member)) continue;
    std::vector<Formula> pattern = maplet_parts((*formula)[0]);
    const Variable* variable = variable_of((*formula)[1]);
    std::optional<Held> held;
    const auto ready = [&](const eventb::Symbol& symbol) { return !eventb::mentions((*formula)[1], symbol.name); };
    if (!std::ranges::all_of(unbound, ready)) continue;
    if (variable != nullptr && !variable->instances.empty() && pattern.size() > 1 && !is_unbound(pattern[0])) {
      held = field_of(*variable, pattern[0]);
      pattern.erase(pattern.begin());
    } else {
      held = held_in((*formula)[1]);
    }
    if (!held || !std::ranges::all_of(pattern, is_unbound)) continue;
    literals.erase(literals.begin() + static_cast<std::ptrdiff_t>(i));
    if (held->part == Held::Part::keys && pattern.size() == 1 &&
        speaks_only_of_values(literals, (*(*formula)[1])[0], pattern[0]))
      held->part = Held::Part::values;
    return each(*held, [&](const Tuple& member) {
      if (member.size() != pattern.size()) throw Unsayable{};
      for (std::size_t part = 0; part < member.size(); ++part) {
        if (std::erase_if(unbound, [&](const eventb::Symbol& symbol) { return symbol.name == pattern[part]->name; }) ==
            0)
          throw Unsayable{};
        bound_[pattern[part]->name] = member[part];
      }
      return clause(unbound, literals);
    });
  }
  throw Unsayable{};
}

// If the key is used only to look up its value, it is made to stand for that.
bool JavaPrinter::speaks_only_of_values(std::vector<Literal>& literals, const Formula& map, const Formula& key) {
  const Formula value = eventb::make(eventb::Op::apply, {map, key});
  const auto needs_key = [&](const Literal& literal) {
    return eventb::mentions(with_term_replaced(literal.formula, value, eventb::identifier({"", value->type})),
                            key->name);
  };
  if (std::ranges::any_of(literals, needs_key)) return false;
  for (Literal& literal : literals)
    literal.formula = with_term_replaced(literal.formula, value, eventb::identifier({key->name, value->type}));
  return true;
}

Claim JavaPrinter::implication(const std::vector<Literal>& literals) {
  std::vector<Claim> premises;
  std::vector<Claim> ways_out;
  for (const auto& [formula, is_premise] : literals) {
    if (!is_premise || !is_given(formula)) (is_premise ? premises : ways_out).push_back(claim(formula));
  }
  if (premises.empty() && ways_out.empty()) throw Unsayable{};
  if (premises.empty()) return either(ways_out);
  if (dialect_ == Dialect::jml && !ways_out.empty()) {
    return claim_of(
        {both(premises).yes.within(Binding::disjunction) + " ==> " + either(ways_out).yes.within(Binding::disjunction),
         Binding::jml});
  }
  ways_out.insert(ways_out.begin(), both(premises).denied());
  return either(ways_out);
}

// Whatever Java can reach has its type, and is an instance with all its fields.
bool JavaPrinter::is_given(const Formula& premise) const {
  if (premise->op != eventb::Op::member) return false;
  const Formula& set = (*premise)[1];
  const bool is_domain = set->op == eventb::Op::domain;
  const Variable* variable = variable_of(is_domain ? (*set)[0] : set);
  if (variable == nullptr) return is_whole_set(set);
  if (!is_domain) return variable->holding == Variable::Holding::instances;
  return !variable->instances.empty() && variable->holding != Variable::Holding::optional &&
         variable->holding != Variable::Holding::set;
}

Claim JavaPrinter::equality(const Formula& left, const Formula& right) {
  using eventb::Op;
  if (is_sum(right) && !is_sum(left) && left->op != Op::number) return equality(right, left);
  if (!left->type.is(eventb::Type::Kind::set)) return same_tuples(tuple(left), tuple(right));
  if (right->op == Op::empty_set) return emptiness(left);
  const auto held = held_in(left);
  if (held && held->variable->holding == Variable::Holding::optional && right->op == Op::extension &&
      right->operands.size() == 1)
    return has(*held, tuple((*right)[0]));
  return both(std::array{inclusion(left, right), inclusion(right, left)});
}

Claim JavaPrinter::same_tuples(const Tuple& left, const Tuple& right) {
  if (left.size() != right.size()) throw Unsayable{};
  std::vector<Claim> parts;
  parts.reserve(left.size());
  for (std::size_t i = 0; i < left.size(); ++i) parts.push_back(compared(left[i], eventb::Op::equal, right[i], names_));
  return both(parts);
}

Claim JavaPrinter::membership(const Formula& member, const Formula& set) {
  const bool is_domain = set->op == eventb::Op::domain;
  const Variable* variable = variable_of(is_domain ? (*set)[0] : set);
  if (variable == nullptr || variable->instances.empty()) return has(set, tuple(member));
  if (is_domain) return is_absent(field_of(*variable, member)).denied();
  Tuple rest = tuple(member);
  rest.erase(rest.begin());
  return has(field_of(*variable, maplet_parts(member).front()), rest);
}

JavaPrinter::Tuple JavaPrinter::tuple(const Formula& term) {
  Tuple parts;
  for (const Formula& part : maplet_parts(term)) parts.push_back(scalar(part));
  return parts;
}

Scalar JavaPrinter::scalar(const Formula& term) {
  using eventb::Op;
  const eventb::Node& node = *term;
  switch (node.op) {
    case Op::identifier: return named(node.name);
    case Op::number: {
      const auto value = parse_integer(node.name);
      if (!value) throw Unsayable{};
      return {{node.name + (*value > INT32_MAX ? "L" : "")}};
    }
    case Op::minus:
      if (node[0]->op != Op::number) throw Unsayable{};
      return {{"-" + scalar(node[0]).phrase.text, Binding::unary}};
    case Op::true_value:
    case Op::false_value: return {{node.op == Op::true_value ? "true" : "false"}, Leaf::Kind::boolean, "Z"};
    case Op::bool_of: return {claim(node[0]).yes, Leaf::Kind::boolean, "Z"};
    case Op::add:
    case Op::subtract:
    case Op::multiply: return calculated(scalar(node[0]), node.op, scalar(node[1]), names_);
    case Op::apply: return applied(node[0], node[1]);
    case Op::cardinality: {
      const auto held = held_in(node[0]);
      const auto counts_repeats = [&](const Variable& other) {
        return other.holding == Variable::Holding::size && other.field == held->variable->field;
      };
      if (!held || held->part == Held::Part::values || held->variable->holding == Variable::Holding::optional ||
          std::ranges::any_of(machine_.variables, counts_repeats))
        throw Unsayable{};
      return {held->phrase.dot("size()"), Leaf::Kind::integer, "I"};
    }
    default: throw Unsayable{};
  }
}

Scalar JavaPrinter::named(const std::string& name) {
  if (const auto found = bound_.find(name); found != bound_.end()) return found->second;
  if (const auto found = std::ranges::find(machine_.variables, name, &Variable::name);
      found != machine_.variables.end())
    return applied(eventb::identifier({name, {}}), nullptr);
  const auto constant = std::ranges::find(machine_.names, name, &Name::name);
  if (constant == machine_.names.end()) throw Unsayable{};
  switch (constant->meaning) {
    case Name::Meaning::enum_constant:
      return {Phrase{names_.of(constant->descriptor)}.dot(constant->text), Leaf::Kind::enumeration,
              constant->descriptor};
    case Name::Meaning::string: return {{string_literal(constant->text)}, Leaf::Kind::token, constant->descriptor};
    case Name::Meaning::unit: return {{"1"}, Leaf::Kind::decimal};
    default: throw Unsayable{};
  }
}

// Without an argument, it is a field of the root.
Scalar JavaPrinter::applied(const Formula& function, const Formula& argument) {
  using Holding = Variable::Holding;
  const Variable* variable = variable_of(function);
  if (variable != nullptr && variable->holding != Holding::map) {
    const Held held = field_of(*variable, argument);
    if (variable->holding == Holding::size) return {held.phrase.dot("size()"), Leaf::Kind::integer, "I"};
    if (variable->values.size() != 1 || (variable->holding != Holding::value && variable->holding != Holding::optional))
      throw Unsayable{};
    const bool is_wrapped = held.descriptor == "Ljava/util/Optional;";
    return leaves_of(is_wrapped ? held.phrase.dot("get()") : held.phrase, variable->values).front();
  }
  const auto map = argument ? held_in(function) : std::nullopt;
  if (!map || map->variable->keys.size() != 1 || !map->variable->keys[0].path.empty() ||
      map->variable->values.size() != 1)
    throw Unsayable{};
  const Scalar key = scalar(argument);
  if (key.descriptor != map->variable->keys[0].descriptor) throw Unsayable{};
  return leaves_of(map->phrase.dot("get(" + key.phrase.text + ")"), map->variable->values).front();
}

JavaPrinter::Tuple JavaPrinter::leaves_of(const Phrase& object, std::span<const Leaf> leaves) const {
  Tuple parts;
  for (const Leaf& leaf : leaves) {
    Phrase phrase = object;
    for (const Field* field : leaf.path) {
      const auto reading = reading_of(code_, *machine_.root, *field);
      if (!reading || reading->descriptor != field->member.descriptor) throw Unsayable{};
      phrase = phrase.dot(reading->text);
    }
    parts.push_back({phrase, leaf.kind, leaf.descriptor});
  }
  return parts;
}

const Variable* JavaPrinter::variable_of(const Formula& formula) const {
  if (formula->op != eventb::Op::identifier || bound_.contains(formula->name)) return nullptr;
  const auto found = std::ranges::find(machine_.variables, formula->name, &Variable::name);
  return found == machine_.variables.end() ? nullptr : &*found;
}

JavaPrinter::Held JavaPrinter::field_of(const Variable& variable, const Formula& instance) {
  constexpr std::uint16_t is_transient = 0x80;
  if (variable.field == nullptr || has_flag(*variable.field, is_transient) ||
      variable.instances.empty() == (instance != nullptr) ||
      (!instance && !code_.is_subtype(*machine_.root, variable.field->owner->name)))
    throw Unsayable{};
  auto reading = reading_of(code_, *machine_.root, *variable.field);
  if (!reading) throw Unsayable{};
  Phrase phrase = instance ? scalar(instance).phrase.dot(reading->text)
                           : Phrase{(dialect_ == Dialect::outside ? "$self." : "") + reading->text};
  if (variable.holding == Variable::Holding::stored) {
    reading = listing_of(code_, *variable.field, variable.values.at(0).descriptor);
    if (!reading) throw Unsayable{};
    phrase = phrase.dot(reading->text);
  }
  return {&variable, phrase, reading->descriptor};
}

}  // namespace hanrei::contracts
