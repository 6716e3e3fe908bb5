#include <fmt/format.h>

#include "notations/vdm/machine/machine.hpp"
#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

// The instructions that are rare, or may call back into the machine. A call may move the stack, so they work on copies.
namespace hanrei::vdm::exec {
namespace {

Routine& routine_of(const Value& function) {
  return const_cast<Routine&>(static_cast<const Routine&>(*expect(function, Tag::function).cell().shape));
}

bool has_code(const Routine& routine) { return routine.origin.form < Origin::Form::composition; }

// `self`, the arguments, and what it has captured.
std::vector<Value> registers_for(const Value& function, Values arguments) {
  const Routine& routine = routine_of(function);
  std::vector<Value> registers{function[0]};
  if (routine.arity == arguments.size()) {
    registers.insert(registers.end(), arguments.begin(), arguments.end());
  } else if (arguments.size() == 1 && arguments[0].is(Tag::tuple) && arguments[0].size() == routine.arity) {
    registers.insert(registers.end(), arguments[0].items().begin(), arguments[0].items().end());
  } else if (routine.arity == 1 && arguments.size() > 1) {
    registers.push_back(make_list(Tag::tuple, arguments));
  } else {
    fail(fmt::format("{} takes {}, not {}", routine.name, counted(routine.arity, "argument"), arguments.size()));
  }
  registers.insert(registers.end(), function.items().begin() + 1, function.items().end());
  return registers;
}

Value loop_bound(const Value& bound) {
  if (!bound.is(Tag::integer)) give_up("a loop counts past 2 ** 55");
  return bound;
}

bool uses_fuel(Op op) { return op == Op::repeat || (op >= Op::next_item && op <= Op::invoke) || op == Op::apply; }

}  // namespace

Value Machine::take(int index, bool is_temporary) {
  if (index < 0) return thread_->frames.back().routine->constants[~index];
  return is_temporary ? Value(std::move(at(index))) : Value(at(index));
}

Value Machine::apply(const Value& function, Values arguments) {
  if (!function.is(Tag::function) && arguments.size() == 1) return element_at(function, arguments[0]);
  Routine& routine = routine_of(function);
  if (has_code(routine)) return call(routine, registers_for(function, arguments));
  check_depth(nesting_ * 10);
  const int outer = nesting_++;
  const std::shared_ptr<void> restore(nullptr, [&](void* /*none*/) { nesting_ = outer; });
  if (routine.origin.form == Origin::Form::composition) {
    const Value inner = apply(function[1], arguments);
    return apply(function[0], {&inner, 1});
  }
  Value result = arguments.size() == 1 ? arguments[0] : make_list(Tag::tuple, arguments);
  for (std::int64_t i = 0; i < function[1].payload(); ++i) {
    if (i % slice == 0) budget_.check();
    result = apply(function[0], {&result, 1});
  }
  return result;
}

void Machine::enter_closure(const Instruction& in) {
  const Value function = at(in.a);
  const std::vector<Value> arguments(&at(in.a) + 1, &at(in.a) + 1 + in.b);
  if (!function.is(Tag::function) || !has_code(routine_of(function))) {
    Value result = apply(function, arguments);
    at(in.a) = std::move(result);
    ++thread_->frames.back().pc;
    return;
  }
  std::vector<Value> registers = registers_for(function, arguments);
  push_frame(routine_of(function), thread_->frames.back().base + in.a);
  std::ranges::move(registers, &at(0));
}

// All the results of a function with loose choices. Taking one choice at a time would try every order in which a
// recursion can take a set apart, where this tries every subset.
Value Machine::call_loosely(Routine& routine, const Value& self_and_arguments) {
  const Value key = make_list(Tag::function, self_and_arguments.items(), &routine);
  if (const auto known = loose_results_.find(key); known != loose_results_.end()) return known->second;
  Choices inner;
  Choices* outer = std::exchange(choices, &inner);
  engine::StepDescription* narration = turn_ != nullptr ? std::exchange(turn_->narration, nullptr) : nullptr;
  const std::shared_ptr<void> restore(nullptr, [&](void* /*none*/) {
    choices = outer;
    if (turn_ != nullptr) turn_->narration = narration;
  });
  const std::size_t frames = thread_->frames.size();
  const std::vector<Handler> handlers = thread_->handlers;
  const std::uint64_t writes = writes_;
  Value results = make_cell(Tag::set, 0);
  do {
    try {
      const Value result = call(routine, self_and_arguments.items());
      results = unite(std::move(results), make_list(Tag::set, {&result, 1}));
    } catch (const NoSuchRun&) {
      thread_->frames.resize(frames);
      thread_->handlers = handlers;
    }
    if (writes_ != writes) give_up("the function " + routine.name + " both makes a loose choice and changes the state");
  } while (inner.advance());
  return loose_results_[key] = results;
}

Flow Machine::perform_call(const Instruction& in) {
  Routine* routine = in.detail.routine;
  if (in.op == Op::invoke && (at(in.a).is(Tag::object) || !in.sense)) {
    Layout& layout = layout_of(expect(at(in.a), Tag::object));
    if (in.b == 0) routine = &program.method(layout, *routine);
  }
  program.prepare(*routine);
  if (!routine->is_loose) {
    push_frame(*routine, thread_->frames.back().base + in.a);
    return Flow::going;
  }
  if (!may_begin_stretch() || (turn_ != nullptr && turn_->has_chosen && thread_->atomic == 0)) return Flow::paused;
  if (nesting_ == 0) loose_results_.clear();
  const Value results = call_loosely(*routine, make_list(Tag::tuple, {&at(in.a), 1 + routine->arity}));
  at(in.a) = results[choices->choose(results.size())];
  if (turn_ != nullptr && results.size() > 1) {
    turn_->has_chosen = true;
    if (turn_->narration != nullptr)
      turn_->narration->inputs.push_back({routine->name, brief(at(in.a), world.objects)});
  }
  ++thread_->frames.back().pc;
  return Flow::going;
}

void Machine::raise(Value thrown) {
  Thread& thread = *thread_;
  if (thread.handlers.empty()) {
    std::string shown = show(thrown, world.objects);
    if (shown.size() > 400) shown = brief(thrown, world.objects);
    throw Fault{engine::Kind::exception,
                thrown.is(Tag::undefined) ? "nothing traps 'exit'" : "nothing traps 'exit " + shown + "'"};
  }
  const Handler handler = thread.handlers.back();
  thread.handlers.pop_back();
  thread.frames.resize(handler.frames);
  Frame& frame = thread.frames.back();
  frame.pc = frame.routine->code.data() + handler.instruction;
  at(handler.thrown) = thrown.is(Tag::undefined) ? nothing() : std::move(thrown);
  thread.atomic = handler.atomic;
}

void Machine::reach_probe(const Instruction& in) {
  Routine& routine = *thread_->frames.back().routine;
  const auto at = static_cast<std::size_t>(&in - routine.code.data());
  for (const Routine::Probe& probe : std::ranges::equal_range(routine.probes, at, {}, &Routine::Probe::instruction)) {
    program.reached.insert(probe.node);
    routine.code[at].op = probe.op;
  }
}

void Machine::perform_on_values(const Instruction& in) {
  if (in.op == Op::put) {
    put(in);
    return;
  }
  Value left = take(in.b, in.takes_b);
  switch (in.op) {
    case Op::check: require(left, *in.detail.type); break;
    case Op::seal: seal(left); break;
    case Op::record_field: {
      Value field = field_of(left, *in.detail.site);
      at(in.a) = std::move(field);
      break;
    }
    case Op::modify:
      field_of(expect(at(in.a), Tag::record), *in.detail.site);
      make_own(at(in.a)).items[in.detail.site->index] = std::move(left);
      break;
    case Op::begin_range:
      at(in.a) = loop_bound(ceiling_of(left));
      at(in.a + 1) = loop_bound(floor_of(take(in.c, false)));
      at(in.a + 2) = small(1);
      break;
    case Op::grow: {
      const Value added = take(in.c, in.takes_c);
      const RunType* known = left.is_cell() && left.tag() == added.tag() ? bare_type(left) : nullptr;
      if (known != nullptr && !has_type(added, *known)) known = nullptr;
      at(in.a) = in.detail.binary(std::move(left), added);
      if (known != nullptr && at(in.a).cell().passed == nullptr) at(in.a).cell().passed = known;
      break;
    }
    default: at(in.a) = in.detail.binary(std::move(left), take(in.c, in.takes_c));
  }
}

void Machine::perform_on_functions(const Instruction& in) {
  if (in.op == Op::precondition) {
    const Value function = at(in.a);
    Value truth = boolean(true);
    if (function.is(Tag::function) && routine_of(function).origin.form == Origin::Form::callable) {
      Origin origin = routine_of(function).origin;
      origin.form = Origin::Form::precondition;
      truth = call(program.routine(origin), registers_for(function, {&at(in.a) + 1, static_cast<std::size_t>(in.b)}));
    }
    at(in.a) = truth;
    return;
  }
  const Value left = take(in.b, in.takes_b);
  if (in.op == Op::bind_method) {
    Routine* routine = in.detail.routine;
    if (left.is(Tag::object) && !routine->origin.definition->is_static)
      routine = &program.method(layout_of(left), *routine);
    at(in.a) = make_list(Tag::function, {&left, 1}, routine);
    return;
  }
  const Value right = take(in.c, in.takes_c);
  if (in.op == Op::iterate && left.is_number()) {
    at(in.a) = exec::raise(left, right);
    return;
  }
  if (in.op == Op::iterate && clamped_integer(right) < 0) fail_as_not(right, "a nat");
  if (left.is(Tag::map)) {
    at(in.a) = in.op == Op::compose ? compose_maps(left, right) : iterate_map(left, clamped_integer(right));
    return;
  }
  const Routine& combined =
      program.routine({in.op == Op::compose ? Origin::Form::composition : Origin::Form::iteration});
  const Value second = in.op == Op::compose ? right : small(clamped_integer(right));
  at(in.a) = make_list(Tag::function, std::array{expect(left, Tag::function), second}, &combined);
}

Flow Machine::perform_choice(const Instruction& in) {
  const bool is_choice = in.op == Op::begin_choice ||
                         (in.op == Op::pick && take(in.b, false).is(Tag::set) && take(in.b, false).size() > 1);
  if (is_choice && turn_ != nullptr) {
    if (!may_begin_stretch() || (turn_->has_chosen && thread_->atomic == 0)) return Flow::paused;
    turn_->has_chosen = true;
  }
  const Value operand = take(in.b, false);
  Frame& frame = thread_->frames.back();
  switch (in.op) {
    case Op::pick:
      if (expect(operand, Tag::set).size() == 0) fail("there is nothing to choose from");
      at(in.a) = operand[choices->choose(operand.size())];
      break;
    case Op::begin_choice: ++thread_->atomic; break;
    case Op::offer:
      if (choices->choose(2) == 0) {
        --thread_->atomic;
        break;
      }
      at(in.b) = boolean(true);
      frame.pc += in.a;
      return Flow::going;
    case Op::no_choice:
      if (operand.payload() != 0) throw NoSuchRun{};
      --thread_->atomic;
      break;
    default:
      if (turn_ != nullptr && turn_->narration != nullptr)
        turn_->narration->inputs.push_back({in.detail.definition->name, brief(operand, world.objects)});
  }
  ++frame.pc;
  return Flow::going;
}

// These say for themselves where the thread goes on.
Flow Machine::perform_control(const Instruction& in) {
  constexpr std::int64_t most_ways = std::int64_t{1} << 24U;
  switch (in.op) {
    case Op::probe: reach_probe(in); break;
    case Op::call:
    case Op::invoke: return perform_call(in);
    case Op::apply: enter_closure(in); break;
    case Op::raise: raise(take(in.b, in.takes_b)); break;
    case Op::jump_is: jump_or_not(in, has_type(take(in.b, in.takes_b), *in.detail.type)); break;
    case Op::begin_test: jump_or_not(in, !is_new_test || is_new_test(at(in.b))); break;
    case Op::jump_less:
    case Op::jump_less_equal: {
      const Value left = take(in.b, in.takes_b);
      jump_or_not(in, compare_numbers(left, take(in.c, in.takes_c)) < (in.op == Op::jump_less ? 0 : 1));
      break;
    }
    case Op::next_way: {
      const std::int64_t way = at(in.b + 1).payload();
      if (way > most_ways) give_up("more than " + with_commas(most_ways) + " subsets or arrangements would be tried");
      at(in.b + 1) = small(way + 1);
      at(in.c) = in.detail.generator(at(in.b), way, static_cast<int>(at(in.b + 2).payload()));
      if (!at(in.c).is(Tag::nil)) jump_or_not(in, !at(in.c).is(Tag::undefined));
      break;
    }
    case Op::fail: {
      Fault fault = *in.detail.fault;
      if (contains(fault.message, "{}"))
        fault.message = replace_all(fault.message, "{}", brief(take(in.b, false), world.objects));
      throw std::move(fault);
    }
    default: break;  // a loop that had run out of fuel
  }
  return Flow::going;
}

Flow Machine::perform(const Instruction& in) {
  if (uses_fuel(in.op) && --fuel_ < 0 && end_slice()) return Flow::paused;
  if (turn_ != nullptr && thread_->atomic == 0) turn_->doubtful_stretch = 0;
  Flow flow = Flow::going;
  switch (in.op) {
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::quotient:
    case Op::modulo:
    case Op::record_field:
    case Op::check:
    case Op::begin_range:
    case Op::seal:
    case Op::modify:
    case Op::put:
    case Op::grow: perform_on_values(in); break;
    case Op::precondition:
    case Op::bind_method:
    case Op::compose:
    case Op::iterate: perform_on_functions(in); break;
    case Op::get_field:
    case Op::get_static:
    case Op::allocate:
    case Op::constructed:
    case Op::relate:
    case Op::read:
    case Op::write:
    case Op::initialise:
    case Op::remember:
    case Op::recall:
    case Op::detach: flow = perform_on_objects(in); break;
    case Op::begin_atomic:
    case Op::end_atomic:
    case Op::start:
    case Op::stop:
    case Op::thread_id:
    case Op::request:
    case Op::activate:
    case Op::finish: flow = perform_on_threads(in); break;
    case Op::pick:
    case Op::begin_choice:
    case Op::offer:
    case Op::no_choice:
    case Op::chosen: return perform_choice(in);
    case Op::enumerate: {
      const Value all = enumerate(*in.detail.type, in.sense);
      at(in.a) = all;
      break;
    }
    case Op::native: {
      const Routine& routine = *thread_->frames.back().routine;
      const Value arguments = make_list(Tag::tuple, {&at(0), 1 + routine.arity});
      const Value result = in.detail.native(*this, routine, arguments.items());
      at(in.a) = result;
      break;
    }
    case Op::protect: {
      const std::ptrdiff_t here = &in - thread_->frames.back().routine->code.data();
      thread_->handlers.push_back({thread_->frames.size(), here + in.a, in.b, thread_->atomic});
      break;
    }
    case Op::unprotect: thread_->handlers.pop_back(); break;
    default: return perform_control(in);
  }
  if (flow == Flow::going) ++progress_;
  if (flow == Flow::going && !thread_->frames.empty()) ++thread_->frames.back().pc;
  return flow;
}

}  // namespace hanrei::vdm::exec
