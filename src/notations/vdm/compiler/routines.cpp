#include <algorithm>

#include "notations/vdm/compiler/compiler.hpp"
#include "notations/vdm/compiler/old_objects.hpp"
#include "notations/vdm/runtime/numbers.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::exec {
namespace {

// The `e` of `init s == s = e`.
const Node* initial_state(const Class& module) {
  const Node* body = module.state_init != nullptr ? module.state_init->body : nullptr;
  if (body == nullptr || body->kind != Kind::equal) return nullptr;
  const Definition* state = module.state_init->parameters[0][0]->variable;
  if (state == nullptr) return nullptr;
  if (body->parts[0]->kind == Kind::name && body->parts[0]->definition == state) return body->parts[1];
  return body->parts[1]->kind == Kind::name && body->parts[1]->definition == state ? body->parts[0] : nullptr;
}

}  // namespace

void Compiler::compile() {
  using Form = Origin::Form;
  const Origin& origin = routine_.origin;
  const Definition* definition = origin.definition;
  at_ = origin.node != nullptr ? origin.node->position : definition != nullptr ? definition->position : Position{};
  top_ += static_cast<int>(routine_.arity);
  for (const int key : origin.captured) registers_[key] = top_++;
  routine_.frame_size = top_;
  switch (origin.form) {
    case Form::callable:
    case Form::precondition: compile_callable(); break;
    case Form::lambda:
      for (int i = 0; i < std::ssize(origin.node->binds); ++i) {
        check({i + 1}, origin.node->binds[i].type);
        bind(*origin.node->binds[i].patterns[0], i + 1);
      }
      give(*origin.node->parts[0]);
      break;
    case Form::test_step: give(*origin.node); break;
    case Form::body:
      if (definition->kind == DefinitionKind::thread) perform(*definition->body);
      if (definition->kind != DefinitionKind::thread) give(*definition->body);
      break;
    case Form::trace: compile_trace(*definition); break;
    case Form::initialiser: compile_initialiser(*definition); break;
    case Form::construction: compile_construction(*origin.owner); break;
    default: compile_main();
  }
  emit(Op::leave, 0, constant(nothing()));
  finish();
}

void Compiler::bind_parameters(std::span<Pattern* const> patterns, std::span<Type* const> types) {
  const Position outer = at_;
  for (int i = 0; i < std::ssize(patterns); ++i) {
    at_ = patterns[i]->position;
    if (patterns.size() == types.size()) check({i + 1}, types[i]);
    bind(*patterns[i], i + 1);
  }
  at_ = outer;
}

void Compiler::compile_callable() {
  const Origin& origin = routine_.origin;
  const Definition& definition = *origin.definition;
  const Type* signature = definition.type;
  for (int level = 0; level < origin.level; ++level) signature = &unnamed(*signature->parts.back());
  if (definition.owner != nullptr && signature != nullptr && !signature->parts.empty()) {
    result_type_ = signature->parts.back();
    const std::span<Type* const> types = std::span(signature->parts).first(signature->parts.size() - 1);
    // A type's own clauses are given values that have yet to pass it.
    const bool is_clause = definition.role >= Role::invariant && definition.role <= Role::order;
    if (!definition.parameters.empty())
      bind_parameters(definition.parameters[origin.level], is_clause ? types.first(0) : types);
  } else if (!definition.parameters.empty()) {
    bind_parameters(definition.parameters[origin.level], {});
  }
  if (definition.is_constructor) result_type_ = nullptr;
  const bool is_last = origin.level + 1 >= std::ssize(definition.parameters);
  if (origin.form == Origin::Form::precondition) {
    result_type_ = nullptr;
    if (definition.pre != nullptr && is_last) give(*definition.pre);
    leave_with(constant(boolean(true)));
  } else if (!is_last) {
    const int rest = fresh();
    close({.definition = &definition, .level = origin.level + 1, .types = origin.types}, rest);
    emit(Op::leave, 0, {rest, true});
  } else if (definition.is_async) {
    refuse("asynchronous operations belong to VDM-RT, which cannot be run");
  } else {
    compile_contracted(definition);
  }
}

void Compiler::save_old_values(const Definition& definition) {
  for (const Definition* variable : definition.old_reads) {
    const int old = fresh();
    load_member(*variable, {0}, old);
    registers_[key_of(*variable, true)] = old;
    if (!old_object_reads_.empty()) emit(Op::remember, old_objects_, {old});
  }
}

// With `errs`, the call is in order if the precondition or any of their conditions holds; `cases` tells which did.
void Compiler::require_precondition(const Definition& definition, std::vector<int>& cases) {
  if (definition.pre == nullptr && definition.errors.empty()) return;
  const Label met = label();
  if (definition.errors.empty()) {
    branch(*definition.pre, true, met);
  } else {
    cases.push_back(definition.pre != nullptr ? in_register(*definition.pre) : fresh());
    if (definition.pre == nullptr) move(cases[0], constant(boolean(true)));
    for (std::size_t i = 0; i < definition.errors.size(); i += 2) cases.push_back(in_register(*definition.errors[i]));
    for (const int holds : cases) jump(Op::jump_if, met, {holds}, {0}).sense = true;
  }
  const Scope scope(*this, definition.pre != nullptr ? definition.pre->position : at_);
  complain("the precondition of " + routine_.name + " is false", {0}, engine::Kind::precondition);
  place(met);
}

void Compiler::require_postcondition(const Definition& definition, const std::vector<int>& cases) {
  const Scope scope(*this, definition.post->position);
  const Label met = label();
  if (definition.result != nullptr) bind(*definition.result, result_);
  if (cases.empty()) branch(*definition.post, true, met);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Label other = label();
    jump(Op::jump_if, other, {cases[i]}, {0});
    branch(i == 0 ? *definition.post : *definition.errors[(2 * i) - 1], true, met);
    place(other);
  }
  const bool has_value = definition.result != nullptr && !definition.is_constructor;
  complain("the postcondition of " + routine_.name + (has_value ? " is false of the result {}" : " is false"),
           {result_}, engine::Kind::postcondition);
  place(met);
}

// It goes into the register after the result's.
void Compiler::compile_measure(const Definition& definition) {
  const Node& measure = *definition.measure;
  const Scope scope(*this, measure.position);
  if (definition.measure_is_function) {
    const int base = in_register(measure);
    for (int i = 1; i <= static_cast<int>(routine_.arity); ++i) move(fresh(), {i});
    emit(Op::apply, base, {static_cast<int>(routine_.arity)});
    move(result_ + 1, {base, true});
  } else {
    into(measure, result_ + 1);
  }
  emit(Op::measure, 0, {result_ + 1});
}

void Compiler::compile_body(const Definition& definition) {
  if (definition.body == nullptr) {
    solve(definition);
    return;
  }
  const Native native = definition.body->kind == Kind::not_yet_specified ? program_.native_for(definition) : nullptr;
  if (native != nullptr) {
    const int value = fresh();
    emit(Op::native, value, {0}, {0}, {.native = native});
    // A test is called from here, so that it can exit and wait like any operation.
    if (is_one_of(definition.name, {"runTest", "reflectionRunTest"})) emit(Op::apply, value, {0});
    leave_with({value, true});
  } else if (definition.kind == DefinitionKind::function || definition.owner == nullptr) {
    cover(*definition.body);
    give(*definition.body);
  } else {
    perform(*definition.body);
    if (result_type_ == nullptr || result_type_->kind == TypeKind::unit) {
      leave_with(constant(nothing()));
    } else {
      complain(routine_.name + " ends without giving a value", {0});
    }
  }
}

void Compiler::compile_contracted(const Definition& definition) {
  const bool has_gate = definition.kind == DefinitionKind::operation && program_.may_have_gate(definition);
  const bool has_post = definition.post != nullptr && definition.body != nullptr;
  const bool has_measure = definition.measure != nullptr && definition.measure->kind != Kind::not_yet_specified &&
                           (!definition.measure_is_function || routine_.origin.level == 0);
  const Detail gated{.definition = &definition};
  const Label on_exit = label();
  result_ = fresh(has_measure ? 2 : 1);
  // Calls from the contract are no recursion.
  const auto forget_measure = [&] {
    if (has_measure) move(result_ + 1, constant({}));
  };
  if (definition.pre != nullptr || (has_measure && !register_of(*definition.measure))) forget_measure();
  if (has_gate) {
    if (program_.is_counted(definition, History::req) || program_.is_counted(definition, History::waiting))
      emit(Op::request, 0, {0}, {0}, gated);
    emit(Op::activate, 0, {0}, {0}, gated);
    jump(Op::protect, on_exit, {result_}, {0});
  }
  std::vector<int> cases;
  if (has_post) old_object_reads_ = old_object_reads(*definition.post);
  if (!old_object_reads_.empty()) move(old_objects_ = fresh(), constant(make_cell(Tag::map, 0)));
  if (definition.pre != nullptr || !definition.old_reads.empty() || !definition.errors.empty()) {
    atomically([&] {
      save_old_values(definition);
      require_precondition(definition, cases);
    });
  }
  if (has_measure) compile_measure(definition);
  if (definition.measure_is_function && routine_.origin.level > 0)
    refuse("the measure of a curried function is checked only if it is an expression");
  const Label epilogue = label();
  if (has_gate || has_post || definition.is_constructor) epilogue_ = epilogue;
  {
    const Scope scope(*this, at_);
    compile_body(definition);
  }
  if (!epilogue_) return;
  place(epilogue);
  if (definition.is_constructor) move(result_, {0});
  if (has_post) {
    forget_measure();
    atomically([&] { require_postcondition(definition, cases); });
  }
  if (has_gate) {
    emit(Op::unprotect);
    emit(Op::finish, 0, {0}, {0}, gated);
  }
  emit(Op::leave, 0, {result_, true});
  if (!has_gate) return;
  place(on_exit);
  emit(Op::finish, 0, {0}, {0}, gated);
  emit(Op::raise, 0, {result_});
}

void Compiler::compile_initialiser(const Definition& definition) {
  const auto initialise = [&](const Definition& variable, int value) {
    emit(Op::initialise, 0, {value}, {program_.variable(variable)});
  };
  const Class* owner = definition.owner;
  if (definition.kind == DefinitionKind::variable && owner != nullptr && owner->state_init != nullptr) {
    at_ = owner->state_init->position;
    const Node* initial = initial_state(*owner);
    if (initial == nullptr) {
      refuse("the state can be initialised only by a clause of the form 'init s == s = ...'");
      return;
    }
    const int state = in_register(*initial);
    check({state}, owner->state->type);
    const int field = fresh();
    int number = 0;
    for (const Definition* variable : state_variables(*owner)) {
      emit(Op::item, field, {state}, {number++});
      initialise(*variable, field);
    }
    return;
  }
  if (definition.body == nullptr) return;
  const int value = in_register(*definition.body);
  check({value}, definition.type);
  if (definition.kind == DefinitionKind::variable) {
    initialise(definition, value);
    return;
  }
  bind(*definition.pattern, value);
  std::vector<Definition*> constants;
  collect_variables(*definition.pattern, constants);
  for (const Definition* named : constants) initialise(*named, registers_.at(key_of(*named)));
}

void Compiler::compile_construction(const Class& object_class) {
  at_ = object_class.position;
  for (const Class* ancestor : object_class.lineage) {
    for (const Definition* member : ancestor->definitions) {
      if (member->kind != DefinitionKind::variable || member->is_static || member->body == nullptr) continue;
      const Scope scope(*this, member->position);
      store(*member, 0, operand(*member->body), true);
    }
    const Definition* constructor = ancestor == &object_class ? nullptr : default_constructor(*ancestor);
    if (constructor != nullptr)
      emit(Op::call, fresh(), {0}, {0}, {.routine = &program_.routine(*constructor)}).sense = true;
  }
}

void Compiler::compile_main() {
  const int value = fresh();
  for (const Class& owner : program_.spec().classes) {
    std::vector<Definition*> statics;
    for (Definition* member : owner.definitions) {
      if (member->kind == DefinitionKind::variable && member->is_static) statics.push_back(member);
      if (member->kind == DefinitionKind::value && member->body->kind != Kind::not_yet_specified)
        collect_variables(*member->pattern, statics);
    }
    for (const Definition* member : statics) {
      const Scope scope(*this, member->position);
      load_member(*member, {0}, value);
    }
  }
  const Definition* entry = routine_.origin.definition;
  if (entry == nullptr) return;
  const auto form = entry->kind == DefinitionKind::trace ? Origin::Form::trace : Origin::Form::callable;
  emit(Op::call, value, {0}, {0}, {.routine = &program_.routine({form, entry})});
  emit(Op::leave, 0, {value, true});
}

// One run of it is one test: its choices make a list of calls, which are then made on a new object. It gives nil if
// the choices lead to no test.
void Compiler::compile_trace(const Definition& trace) {
  if (!trace.owner->is_module) {
    Type owner{.kind = TypeKind::object, .object_class = trace.owner};
    const Node creation{.kind = Kind::create, .types = {&owner}, .definition = default_constructor(*trace.owner)};
    const int object = fresh();
    create(creation, object);
    move(0, {object});
  }
  const int steps = fresh();
  open(steps, Tag::sequence, 4);
  expand_trace(*trace.body, steps);
  const Label is_repeated = label();
  const Label done = label();
  jump(Op::begin_test, is_repeated, {steps}, {0});
  const int step = fresh();
  const Label next = loop_over({.tag = Tag::sequence, .first = {steps}}, step, done);
  const int base = fresh();
  move(base, {step});
  emit(Op::apply, base, {0});
  jump(next);
  place(is_repeated);
  emit(Op::leave, 0, constant(nil()));
  place(done);
}

void Compiler::expand_trace(const Node& node, int steps) {
  const Scope scope(*this, node.position);
  const auto expand = [&](const Node& part) { expand_trace(part, steps); };
  if (is_control(node)) {
    control(node, expand);
  } else if (node.kind == Kind::trace_sequence) {
    for (const Node* part : node.parts) expand(*part);
  } else if (node.kind == Kind::trace_interleaved) {
    permute(node.parts, expand);
  } else if (node.kind == Kind::trace_choice) {
    const int number = fresh();
    emit(Op::pick, number, constant(set_range(small(1), small(std::ssize(node.parts)))));
    one_of(node.parts, number, expand);
  } else if (node.kind == Kind::trace_repeat) {
    const int times = fresh();
    const Label done = label();
    binary(times, set_range, constant(small(node.number)), constant(small(node.most)));
    emit(Op::pick, times, {times});
    const Label next = loop_over({Source::Form::range, Tag::set, constant(small(1)), {times}}, fresh(), done);
    expand(*node.parts[0]);
    jump(next);
    place(done);
  } else {
    const int step = fresh();
    close({.form = Origin::Form::test_step, .definition = routine_.origin.definition, .node = &node}, step);
    emit(Op::push, steps, {step, true});
  }
}

}  // namespace hanrei::vdm::exec
