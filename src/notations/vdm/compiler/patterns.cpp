#include <algorithm>
#include <ranges>

#include "notations/vdm/compiler/compiler.hpp"
#include "notations/vdm/runtime/numbers.hpp"
#include "support/unicode.hpp"

namespace hanrei::vdm::exec {
namespace {

// The size of every collection that it matches, or any_size.
int fixed_size(const Pattern& pattern) {
  switch (pattern.kind) {
    case PatternKind::set:
    case PatternKind::sequence: return static_cast<int>(pattern.parts.size());
    case PatternKind::map: return static_cast<int>(pattern.parts.size() / 2);
    case PatternKind::value:
      return pattern.value->kind == Kind::string ? static_cast<int>(code_points(pattern.value->text).size()) : any_size;
    case PatternKind::concatenation: {
      const int left = fixed_size(*pattern.parts[0]);
      const int right = fixed_size(*pattern.parts[1]);
      return left < 0 || right < 0 ? any_size : left + right;
    }
    default: return any_size;
  }
}

bool is_plain_name(const Pattern& pattern) { return pattern.kind == PatternKind::name && !pattern.repeats; }
bool matches_all(const Pattern* pattern) { return is_plain_name(*pattern) || pattern->kind == PatternKind::ignore; }

// Whether it may match a value in several ways.
bool is_loose(const Pattern* pattern) {
  switch (pattern->kind) {
    case PatternKind::set_union:
    case PatternKind::map_union: return true;
    case PatternKind::set:
    case PatternKind::map:
      if (fixed_size(*pattern) > 1) return true;
      break;
    case PatternKind::concatenation:
      if (fixed_size(*pattern->parts[0]) < 0 && fixed_size(*pattern->parts[1]) < 0) return true;
      break;
    default: break;
  }
  return std::ranges::any_of(pattern->parts, is_loose);
}

// A negative cut counts from the end, where -1 is the end itself.
std::size_t cut_position(const Value& list, const Value& cut) {
  return cut.payload() >= 0 ? cut.payload() : std::ssize(list) + cut.payload() + 1;
}
Value before_cut(Value&& list, const Value& cut) { return stretch(list, 0, cut_position(list, cut)); }
Value after_cut(Value&& list, const Value& cut) {
  return stretch(list, cut_position(list, cut), list.size() - cut_position(list, cut));
}

}  // namespace

void Compiler::declare(const Pattern& pattern) {
  std::vector<Definition*> variables;
  collect_variables(pattern, variables);
  const std::function<bool(const Pattern*, const Definition*)> binds = [&](const Pattern* part, const Definition* one) {
    if (is_plain_name(*part)) return part->variable == one;
    return std::ranges::any_of(part->parts, [&](const Pattern* inner) { return binds(inner, one); });
  };
  for (const Definition* variable : variables) {
    if (binds(&pattern, variable)) registers_[key_of(*variable)] = fresh();
  }
}

Compiler::Label Compiler::match_items(std::span<Pattern* const> parts, int list, Label failure) {
  for (int i = 0; i < std::ssize(parts); ++i) {
    if (parts[i]->kind == PatternKind::ignore) continue;
    const bool is_name = is_plain_name(*parts[i]);
    const int item = is_name ? registers_.at(key_of(*parts[i]->variable)) : fresh();
    emit(Op::item, item, {list}, {i});
    if (!is_name) failure = match(*parts[i], item, failure);
  }
  return failure;
}

Compiler::Label Compiler::match_ways(Generator generator, int parameter, std::span<Pattern* const> parts, int value,
                                     Label failure) {
  const int state = fresh(4);
  move(state, {value});
  move(state + 1, constant(small(0)));
  move(state + 2, constant(small(parameter)));
  const Label next = label();
  place(next);
  jump(Op::next_way, failure, {state}, {state + 3}, {.generator = generator});
  return match_items(parts, state + 3, next);
}

Compiler::Label Compiler::match_concatenation(const Pattern& pattern, int value, Label failure) {
  const int left = fixed_size(*pattern.parts[0]);
  const int right = fixed_size(*pattern.parts[1]);
  const auto least = static_cast<std::uint32_t>(std::max(left, 0) + std::max(right, 0));
  jump(Op::jump_sized, failure, {value}, {0}, {.outline = {Tag::sequence, true, least}});
  if (left < 0 && right < 0) {
    const int sizes = std::ranges::all_of(pattern.parts, matches_all) ? any_proper_size : any_size;
    return match_ways(split_sequence, sizes, pattern.parts, value, failure);
  }
  const Operand cut = constant(small(left >= 0 ? left : -right - 1));
  for (const Pattern* side : pattern.parts) {
    const bool is_first = side == pattern.parts[0];
    if (is_first && side->kind == PatternKind::sequence) {
      failure = match_items(side->parts, value, failure);
    } else if (side->kind != PatternKind::ignore) {
      const int part = fresh();
      binary(part, is_first ? before_cut : after_cut, {value}, cut);
      failure = match(*side, part, failure);
    }
  }
  return failure;
}

// Its variables have been declared. The label that it gives tries the next way to match.
Compiler::Label Compiler::match(const Pattern& pattern, int value, Label failure) {
  const auto require = [&](Tag tag, int size) {
    const Outline outline{tag, size < 0, static_cast<std::uint32_t>(std::max(size, 0))};
    jump(Op::jump_sized, failure, {value}, {0}, {.outline = outline});
  };
  if (pattern.repeats || pattern.kind == PatternKind::value) refuse_hidden_equality(pattern.matched);
  if (pattern.kind == PatternKind::value) refuse_hidden_equality(pattern.value->type);
  switch (pattern.kind) {
    case PatternKind::ignore: return failure;
    case PatternKind::name: {
      const int variable = registers_.at(key_of(*pattern.variable));
      if (pattern.repeats) jump(Op::jump_equal, failure, {variable}, {value});
      if (!pattern.repeats) move(variable, {value});
      return failure;
    }
    case PatternKind::value: jump(Op::jump_same, failure, {value}, operand(*pattern.value)); return failure;
    case PatternKind::concatenation: return match_concatenation(pattern, value, failure);
    case PatternKind::sequence:
    case PatternKind::tuple:
      require(pattern.kind == PatternKind::tuple ? Tag::tuple : Tag::sequence, static_cast<int>(pattern.parts.size()));
      return match_items(pattern.parts, value, failure);
    case PatternKind::set:
    case PatternKind::map:
      require(pattern.kind == PatternKind::set ? Tag::set : Tag::map, fixed_size(pattern));
      if (pattern.parts.size() <= 1) return match_items(pattern.parts, value, failure);
      return match_ways(arrangement, 0, pattern.parts, value, failure);
    case PatternKind::set_union:
    case PatternKind::map_union: {
      require(pattern.kind == PatternKind::set_union ? Tag::set : Tag::map, any_size);
      std::vector<Pattern*> parts = pattern.parts;
      if (fixed_size(*parts[0]) < 0 && fixed_size(*parts[1]) >= 0) std::swap(parts[0], parts[1]);
      const int size = std::ranges::all_of(parts, matches_all) ? any_proper_size : fixed_size(*parts[0]);
      return match_ways(split_collection, size, parts, value, failure);
    }
    case PatternKind::record:
    case PatternKind::object: break;
  }
  jump(Op::jump_is, failure, {value}, {0}, {.type = run_type(*pattern.type)});
  if (pattern.kind == PatternKind::record) return match_items(pattern.parts, value, failure);
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    const int member = fresh();
    load_member(*pattern.members[i]->definition, {value}, member);
    failure = match(*pattern.parts[i], member, failure);
  }
  return failure;
}

void Compiler::select(std::span<Pattern* const> patterns, Label none, const Ways& ways) {
  if (!chooses()) {
    ways(none);
    return;
  }
  has_choice_ = true;
  const int has_passed_over = fresh();
  const Label exhausted = label();
  const Label taken = label();
  move(has_passed_over, constant(boolean(false)));
  emit(Op::begin_choice);
  const Label next = ways(exhausted);
  jump(Op::offer, next, {has_passed_over}, {0});
  std::vector<Definition*> variables;
  for (const Pattern* pattern : patterns) collect_variables(*pattern, variables);
  for (const Definition* variable : variables)
    emit(Op::chosen, 0, {registers_.at(key_of(*variable))}, {0}, {.definition = variable});
  jump(taken);
  place(exhausted);
  emit(Op::no_choice, 0, {has_passed_over});
  jump(none);
  place(taken);
}

void Compiler::match_once(const Pattern& pattern, int value, Label failure) {
  if (is_loose(&pattern)) {
    select(pattern.parts, failure, [&](Label none) { return match(pattern, value, none); });
  } else {
    match(pattern, value, failure);
  }
}

void Compiler::bind(const Pattern& pattern, int value) {
  if (is_plain_name(pattern)) registers_[key_of(*pattern.variable)] = value;
  if (matches_all(&pattern)) return;
  const Label failure = label();
  const Label end = label();
  declare(pattern);
  const Scope scope(*this, pattern.position);
  match_once(pattern, value, failure);
  jump(end);
  place(failure);
  complain("{} does not match the pattern", {value});
  place(end);
}

void Compiler::match_bind(const Bind& bind, int value, Label failure) {
  if (bind.kind == BindKind::type) {
    jump(Op::jump_is, failure, {value}, {0}, {.type = run_type(*bind.type)});
  } else if (bind.kind != BindKind::none) {
    const Relation is_among = bind.kind == BindKind::set ? is_in_set : is_in_elements;
    jump(Op::jump_related, failure, {value}, operand(*bind.source), {.relation = is_among});
  }
  declare(*bind.patterns[0]);
  match_once(*bind.patterns[0], value, failure);
}

// Ranges, indices, domains and power sets are gone through without being made.
Compiler::Source Compiler::source_of(const Bind& bind) {
  using Form = Source::Form;
  if (bind.kind == BindKind::type) {
    const RunType* type = run_type(*bind.type);
    const bool is_power = type->kind == TypeKind::set && !type->non_empty;
    const int all = fresh();
    emit(Op::enumerate, all, {0}, {0}, {.type = is_power ? type->parts[0] : type});
    return {is_power ? Form::subsets : Form::items, Tag::set, {all}};
  }
  const Node& node = *bind.source;
  if (bind.kind == BindKind::sequence) return {Form::items, Tag::sequence, operand(node)};
  switch (node.kind) {
    case Kind::dom: return {Form::items, Tag::map, operand(*node.parts[0])};
    case Kind::power: return {Form::subsets, Tag::set, operand(*node.parts[0])};
    case Kind::range: return {Form::range, Tag::set, operand(*node.parts[0]), operand(*node.parts[1])};
    case Kind::inds: {
      const int last = fresh();
      unary(last, length, operand(*node.parts[0], last));
      return {Form::range, Tag::set, constant(small(1)), {last}};
    }
    default: return {Form::items, Tag::set, operand(node)};
  }
}

Compiler::Label Compiler::loop_over(const Source& source, int element, Label done) {
  const int state = fresh(source.form == Source::Form::items ? 2 : 3);
  const Label next = label();
  if (source.form == Source::Form::items) {
    emit(Op::begin_items, state, source.first.kept(), {static_cast<int>(source.tag)});
    place(next);
    jump(Op::next_item, done, {state}, {element});
  } else if (source.form == Source::Form::range) {
    emit(Op::begin_range, state, source.first.kept(), source.last.kept());
    place(next);
    jump(Op::next_integer, done, {state}, {element});
  } else {
    move(state, source.first.kept());
    for (const int counter : {state + 1, state + 2}) move(counter, constant(small(0)));
    place(next);
    jump(Op::next_way, done, {state}, {element}, {.generator = nth_subset});
  }
  return next;
}

// The first pattern changes fastest, as in the other VDM tools.
Compiler::Label Compiler::generate(const std::vector<Bind>& binds, const Node* condition, Label done) {
  std::vector<std::pair<const Pattern*, Source>> loops;
  for (const Bind& bind : binds) {
    const Source source = source_of(bind);
    for (const Pattern* pattern : bind.patterns) loops.emplace_back(pattern, source);
  }
  const std::function<bool(const Pattern*)> repeats = [&](const Pattern* pattern) {
    return pattern->repeats || std::ranges::any_of(pattern->parts, repeats);
  };
  if (std::ranges::none_of(loops | std::views::keys, repeats)) std::ranges::reverse(loops);
  Label next = done;
  for (const auto& [pattern, source] : loops) {
    const int element = fresh();
    if (is_plain_name(*pattern)) registers_[key_of(*pattern->variable)] = element;
    if (!matches_all(pattern)) declare(*pattern);
    next = loop_over(source, element, next);
    if (!matches_all(pattern)) next = match(*pattern, element, next);
    last_element_ = element;
  }
  if (condition != nullptr) branch(*condition, false, next);
  return next;
}

void Compiler::choose(const Bind& bind, const Node* condition, Label none) {
  const Pattern& first = *bind.patterns[0];
  const bool is_any_member = bind.kind == BindKind::set && bind.patterns.size() == 1 && is_plain_name(first);
  if (!chooses() || condition != nullptr || !is_any_member) {
    select(bind.patterns, none, [&](Label done) { return generate({bind}, condition, done); });
    return;
  }
  has_choice_ = true;
  const int member = in_register(*bind.source);
  jump_if_same({member}, make_cell(Tag::set, 0), true, none);
  emit(Op::pick, member, {member});
  emit(Op::chosen, 0, {member}, {0}, {.definition = first.variable});
  registers_[key_of(*first.variable)] = member;
}

void Compiler::control_cases(const Node& node, const Body& body) {
  const auto known = register_of(*node.parts[0]);
  const int subject = known ? *known : in_register(*node.parts[0]);
  const Label end = label();
  for (const Arm& arm : node.arms) {
    const Scope scope(*this, arm.body->position);
    const Label matched = label();
    Label other = label();
    for (const Pattern* pattern : arm.patterns) declare(*pattern);
    for (const Pattern* pattern : arm.patterns) {
      const Scope inner(*this, pattern->position);
      match_once(*pattern, subject, other);
      if (pattern == arm.patterns.back()) break;
      jump(matched);
      place(std::exchange(other, label()));
    }
    place(matched);
    cover(*arm.body);
    body(*arm.body);
    jump(end);
    place(other);
  }
  if (!node.is_statement && routine_.origin.form != Origin::Form::trace) complain("no case matches {}", {subject});
  place(end);
}

// `let`, `if` and `cases` are alike in expressions, statements and traces.
void Compiler::control(const Node& node, const Body& body) {
  const Label other = label();
  const Label end = label();
  if (node.kind == Kind::cases) {
    control_cases(node, body);
  } else if (node.kind == Kind::let) {
    for (const Definition* defined : node.definitions) {
      if (defined->kind != DefinitionKind::value) continue;
      const int value = in_register(*defined->body);
      at_ = defined->position;
      check({value}, defined->type);
      bind(*defined->pattern, value);
    }
    body(*node.parts[0]);
  } else if (node.kind == Kind::let_be) {
    choose(node.binds[0], node.parts[0], other);
    body(*node.parts[1]);
    jump(end);
    place(other);
    if (routine_.origin.form == Origin::Form::trace) {
      emit(Op::leave, 0, constant(nil()));
    } else {
      complain("no value meets the condition of this 'let'", {0});
    }
  } else {
    branch(*node.parts[0], false, other);
    cover(*node.parts[1]);
    body(*node.parts[1]);
    if (node.parts[2] != nullptr) jump(end);
    place(other);
    if (node.parts[2] != nullptr) {
      cover(*node.parts[2]);
      body(*node.parts[2]);
    }
  }
  place(end);
}

}  // namespace hanrei::vdm::exec
