#include <algorithm>

#include "notations/vdm/compiler/compiler.hpp"
#include "notations/vdm/runtime/numbers.hpp"

namespace hanrei::vdm::exec {
namespace {

Value without_member(Value&& set, const Value& member) {
  return set_minus(std::move(set), make_list(Tag::set, {&member, 1}));
}

Value as_step(const Value& step) {
  if (step.word() == 0) fail("the step of the loop is zero");
  return small(clamped_integer(step));
}

Binary growth_for(Kind kind) {
  switch (kind) {
    case Kind::concatenate: return concatenate;
    case Kind::set_union: return unite;
    case Kind::munion: return unite_maps;
    case Kind::override: return override_with;
    default: return nullptr;
  }
}

}  // namespace

void Compiler::give(const Node& node) {
  const Scope scope(*this, node.position);
  if (is_control(node)) {
    control(node, [&](const Node& body) { give(body); });
  } else {
    leave_with(operand(node));
  }
}

void Compiler::leave_with(Operand value) {
  const bool is_void = result_type_ != nullptr && result_type_->kind == TypeKind::unit;
  if (is_void) value = constant(nothing());
  if (!is_void) check(value, result_type_);
  if (protections_.empty() && !epilogue_) {
    emit(Op::leave, 0, value);
    return;
  }
  const Scope scope(*this, at_);
  const int result = fresh();
  move(result, value);
  const std::vector<const Node*> all = protections_;
  while (!protections_.empty()) {
    const Node* clean_up = protections_.back();
    protections_.pop_back();
    emit(Op::unprotect);
    if (clean_up != nullptr) perform(*clean_up);
  }
  protections_ = all;
  if (epilogue_) {
    move(result_, {result, true});
    jump(*epilogue_);
  } else {
    emit(Op::leave, 0, {result, true});
  }
}

// A statement that gives a value ends the operation with it.
void Compiler::perform_call(const Node& node) {
  const int value = in_register(node);
  const Definition* callee = node.kind == Kind::apply ? node.parts[0]->definition : nullptr;
  if (node.type->kind == TypeKind::unit || (callee != nullptr && callee->is_constructor)) return;
  const Label end = label();
  jump_if_same({value}, nothing(), true, end);
  leave_with({value, true});
  place(end);
}

void Compiler::perform(const Node& node) {
  const Scope scope(*this, node.position);
  cover(node);
  const std::size_t first = routine_.code.size();
  switch (node.kind) {
    case Kind::let:
    case Kind::let_be:
    case Kind::when:
    case Kind::cases: control(node, [&](const Node& body) { perform(body); }); break;
    case Kind::block:
      for (const Definition* variable : node.definitions) {
        at_ = variable->position;
        const int value = fresh();
        if (variable->body == nullptr) move(value, constant({}));
        if (variable->body != nullptr) into(*variable->body, value);
        check({value}, variable->type);
        registers_[key_of(*variable)] = value;
      }
      for (const Node* statement : node.parts) perform(*statement);
      break;
    case Kind::assign:
    case Kind::atomic: assign(node); break;
    case Kind::for_range: for_range(node); break;
    case Kind::for_set:
    case Kind::for_sequence:
    case Kind::loop:
    case Kind::periodic: perform_loop(node); break;
    case Kind::any_order: permute(node.parts, [&](const Node& statement) { perform(statement); }); break;
    case Kind::give:
      if (node.parts[0] == nullptr) leave_with(constant(nothing()));
      if (node.parts[0] != nullptr) give(*node.parts[0]);
      break;
    case Kind::exit: emit(Op::raise, 0, node.parts[0] != nullptr ? operand(*node.parts[0]) : constant({})); break;
    case Kind::always:
    case Kind::trap:
    case Kind::tixe: perform_protected(node); break;
    case Kind::error: complain("the statement 'error' is reached", {0}); break;
    case Kind::skip: break;
    case Kind::start: emit(Op::start, 0, operand(*node.parts[0])); break;
    case Kind::stop: emit(Op::stop, 0, operand(*node.parts[0])); break;
    case Kind::specification: refuse("a specification statement says what must hold, not how to bring it about"); break;
    default: perform_call(node);
  }
  if (routine_.code.size() == first) emit(Op::nop);
}

void Compiler::for_range(const Node& node) {
  const Operand from = operand(*node.parts[0]);
  const Operand to = operand(*node.parts[1]);
  const int state = fresh(4);
  emit(Op::begin_range, state, from, to);
  if (node.parts[2] != nullptr) unary(state + 2, as_step, operand(*node.parts[2]));
  const Label next = label();
  const Label done = label();
  place(next);
  jump(Op::next_integer, done, {state}, {state + 3});
  bind(*node.binds[0].patterns[0], state + 3);
  perform(*node.parts[3]);
  jump(next);
  place(done);
}

// The state after each round holds only what is left, so that a search meets each subset once, not each order.
void Compiler::in_any_order(int set, int member, const std::function<void()>& body) {
  const Label next = label();
  const Label done = label();
  place(next);
  jump_if_same({set}, make_cell(Tag::set, 0), true, done);
  emit(Op::pick, member, {set});
  binary(set, without_member, {set, true}, {member});
  body();
  move(member, constant({}));
  jump(Op::repeat, next, {0}, {0});
  place(done);
}

void Compiler::one_of(std::span<Node* const> parts, int number, const Body& body) {
  for (int i = 0; i < std::ssize(parts); ++i) {
    const Label other = label();
    jump_if_same({number}, small(i + 1), false, other);
    body(*parts[i]);
    place(other);
  }
}

void Compiler::permute(std::span<Node* const> parts, const Body& body) {
  if (!chooses()) {
    for (const Node* part : parts) body(*part);
    return;
  }
  const int left = fresh(2);
  move(left, constant(set_range(small(1), small(std::ssize(parts)))));
  in_any_order(left, left + 1, [&] { one_of(parts, left + 1, body); });
}

void Compiler::perform_loop(const Node& node) {
  const Label done = label();
  if (node.kind == Kind::loop || node.kind == Kind::periodic) {
    const Label next = label();
    place(next);
    if (node.kind == Kind::loop) branch(*node.parts[0], false, done);
    if (node.kind == Kind::loop) perform(*node.parts[1]);
    if (node.kind == Kind::periodic) in_register(*node.parts[0]);
    jump(Op::repeat, next, {0}, {0});
    place(done);
    return;
  }
  const Bind& over = node.binds[0];
  const Pattern& pattern = *over.patterns[0];
  const int element = fresh();
  const auto round = [&] {
    if (!node.types.empty()) check({element}, node.types[0]);
    bind(pattern, element);
    perform(*node.parts[0]);
  };
  if (node.kind == Kind::for_set && chooses()) {
    in_any_order(in_register(*over.source), element, [&] {
      if (pattern.variable != nullptr) emit(Op::chosen, 0, {element}, {0}, {.definition = pattern.variable});
      round();
    });
    return;
  }
  const Label next = loop_over(source_of(over), element, done);
  round();
  jump(next);
  place(done);
}

void Compiler::perform_protected(const Node& node) {
  const Node* clean_up = node.kind == Kind::always ? node.parts[0] : nullptr;
  const int thrown = fresh();
  const Label handler = label();
  const Label end = label();
  const auto protected_by = [&](const Node& body) {
    protections_.push_back(clean_up);
    perform(body);
    protections_.pop_back();
    emit(Op::unprotect);
  };
  jump(Op::protect, handler, {thrown}, {0});
  protected_by(*node.parts.back());
  if (clean_up != nullptr) perform(*clean_up);
  jump(end);
  place(handler);
  if (clean_up != nullptr) perform(*clean_up);
  for (const Arm& arm : node.arms) {
    const Scope scope(*this, arm.body->position);
    const Label other = label();
    const int caught = fresh();
    move(caught, {thrown});
    match_bind(arm.bind, caught, other);
    if (node.kind == Kind::tixe) {
      jump(Op::protect, handler, {thrown}, {0});
      protected_by(*arm.body);
    } else {
      perform(*arm.body);
    }
    jump(end);
    place(other);
  }
  emit(Op::raise, 0, {thrown});
  place(end);
}

Compiler::Path Compiler::path_to(const Node& target) {
  const bool is_of_object = target.kind == Kind::field && target.definition != nullptr;
  if (target.kind == Kind::name || is_of_object || target.parts.empty())
    return {&target, is_of_object ? in_register(*target.parts[0]) : 0};
  Path path = path_to(*target.parts[0]);
  path.steps.emplace_back(&target, target.kind == Kind::apply ? Operand{in_register(*target.parts[1])} : Operand{0});
  return path;
}

void Compiler::load_root(const Path& path, int to) {
  if (const auto local = register_of(*path.root)) {
    move(to, {*local});
  } else {
    load_member(*path.root->definition, {path.object}, to);
  }
}

void Compiler::detach(const Path& path, int value) {
  if (const auto local = register_of(*path.root)) {
    move(*local, constant({}));
  } else if (!program_.mode().schedules) {
    emit(Op::detach, path.object, {value}, {program_.variable(*path.root->definition)});
  }
}

void Compiler::store(const Definition& variable, int object, Operand value, bool is_checked) {
  if (is_checked) check(value, variable.type);
  if (variable.kind == DefinitionKind::local) {
    move(registers_.at(key_of(variable)), value);
    return;
  }
  emit(Op::write, object, value, {program_.variable(variable)}).sense = is_checked;
}

void Compiler::write_path(const Path& path, bool is_checked) {
  const Definition* variable = path.root->definition;
  if (variable == nullptr || (variable->kind != DefinitionKind::variable && variable->kind != DefinitionKind::local)) {
    refuse("only a variable, or a part of one, can be assigned to");
    return;
  }
  if (path.steps.empty()) {
    store(*variable, path.object, path.value, is_checked);
    return;
  }
  const int count = static_cast<int>(path.steps.size());
  const int first = fresh(count);
  load_root(path, first);
  detach(path, first);
  const auto site = [&](int i) { return Detail{.site = program_.field_site(path.steps[i].first->text)}; };
  for (int i = 0; i + 1 < count; ++i) {
    const auto [step, key] = path.steps[i];
    if (step->kind == Kind::apply) emit(Op::element, first + i + 1, {first + i}, key);
    if (step->kind != Kind::apply) emit(Op::record_field, first + i + 1, {first + i}, {0}, site(i));
  }
  for (int i = count - 1; i >= 0; --i) {
    const auto [step, key] = path.steps[i];
    const Operand part = i + 1 == count ? path.value : Operand{first + i + 1, true};
    if (step->kind == Kind::apply) {
      emit(Op::put, first + i, key, part).sense = is_checked;
    } else {
      emit(Op::modify, first + i, part, {0}, site(i));
      if (is_checked) emit(Op::seal, 0, {first + i});
    }
  }
  store(*variable, path.object, {first, true}, is_checked);
}

// `s := s ^ [x]` and its like take time for what they add, not for what is there.
bool Compiler::assign_in_place(const Path& path, const Node& value) {
  const Binary growth = growth_for(value.kind);
  const Definition* variable = path.root->definition;
  if (growth == nullptr || !path.steps.empty() || path.root->kind != Kind::name || variable == nullptr ||
      value.parts[0]->kind != Kind::name || value.parts[0]->definition != variable)
    return false;
  const int whole = fresh();
  load_root(path, whole);
  const Operand added =
      value.parts[1]->kind == Kind::name ? Operand{in_register(*value.parts[1]), true} : operand(*value.parts[1]);
  detach(path, whole);
  emit(Op::grow, whole, {whole, true}, added, {.binary = growth});
  store(*variable, path.object, {whole, true}, true);
  return true;
}

void Compiler::assign(const Node& node) {
  if (node.kind == Kind::assign) {
    Path path = path_to(*node.parts[0]);
    if (assign_in_place(path, *node.parts[1])) return;
    if (path.steps.empty()) {
      path.value = operand(*node.parts[1]);
      write_path(path, true);
    } else {
      path.value = {in_register(*node.parts[1]), true};
      atomically([&] { write_path(path, true); });
    }
    return;
  }
  // Every right side sees the old state. Writing a second time is what tests the types and invariants.
  atomically([&] {
    std::vector<Path> paths;
    for (const Node* assignment : node.parts) {
      cover(*assignment);
      paths.push_back(path_to(*assignment->parts[0]));
      paths.back().value = {in_register(*assignment->parts[1])};
    }
    for (const bool is_checked : {false, true}) {
      for (const Path& path : paths) write_path(path, is_checked);
    }
  });
}

// An implicit definition: tries every result, and every value of each variable that it may write.
void Compiler::solve(const Definition& definition) {
  std::vector<const Definition*> written;
  for (const Node* external : definition.externals) {
    if (external->number == 1 && external->definition != nullptr) written.push_back(external->definition);
  }
  const Label none = label();
  const int result = fresh();
  const int first = fresh(static_cast<int>(written.size()));
  const auto try_each = [&](const Type& type, int candidate, Label done) {
    const int all = fresh();
    emit(Op::enumerate, all, {0}, {0}, {.type = run_type(type)}).sense = true;
    return loop_over({.first = {all}}, candidate, done);
  };
  move(result, constant(nothing()));
  if (definition.result != nullptr) declare(*definition.result);
  select({}, none, [&](Label next) {
    if (definition.result != nullptr) next = match(*definition.result, result, try_each(*result_type_, result, next));
    for (int i = 0; i < std::ssize(written); ++i) {
      next = try_each(*written[i]->type, first + i, next);
      registers_[key_of(*written[i])] = first + i;
    }
    if (definition.post != nullptr) branch(*definition.post, false, next);
    return next;
  });
  for (const Definition* variable : written) registers_.erase(key_of(*variable));
  for (const bool is_checked : {false, true}) {
    for (int i = 0; i < std::ssize(written); ++i) store(*written[i], 0, {first + i}, is_checked);
  }
  leave_with({result});
  place(none);
  complain("no result meets the postcondition of " + routine_.name, {0}, engine::Kind::postcondition);
}

}  // namespace hanrei::vdm::exec
