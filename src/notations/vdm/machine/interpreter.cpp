#include <fmt/format.h>

#include "notations/vdm/machine/machine.hpp"
#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::exec {
namespace {

constexpr std::size_t most_frames = 1'000'000;

bool both_small(const Value& left, const Value& right) { return ((left.word() | right.word()) & 0xFF) == 0; }

// True if it is plain that the value has the type.
bool passes_at_once(const Value& value, const RunType& type) {
  if (value.is(Tag::integer)) return value.word() >= type.least;
  if (value.is_cell() && (value.cell().passed == &type || (value.is(Tag::record) && value.cell().shape == type.record)))
    return true;
  return ((type.tags >> static_cast<unsigned>(value.tag())) & 1U) != 0;
}

bool is_natural(const Value& value) { return is_whole(value) && compare(value, small(0)) >= 0; }

}  // namespace

void Machine::push_frame(Routine& routine, std::size_t base) {
  Thread& thread = *thread_;
  program.prepare(routine);
  if (thread.frames.size() >= most_frames)
    give_up(fmt::format("calls are nested {} deep, so the recursion probably never ends", with_commas(most_frames)));
  if (base + routine.frame_size > thread.stack.size()) {
    const std::size_t size = std::max(base + routine.frame_size, 2 * thread.stack.size());
    if (size > mebibyte) budget_.require(size * sizeof(Value));
    thread.stack.resize(size);
  }
  thread.frames.push_back({&routine, routine.code.data(), base});
}

// Only so many frames are looked through, or a deep recursion would take quadratic time for its helpers.
void Machine::check_measure(const Instruction& in, const Value& measure) const {
  constexpr std::ptrdiff_t longest_cycle = 256;
  const std::vector<Frame>& frames = thread_->frames;
  const Routine* routine = frames.back().routine;
  if ((!measure.is(Tag::integer) || measure.word() < 0) && !is_natural(measure) &&
      !(measure.is(Tag::tuple) && std::ranges::all_of(measure.items(), is_natural)))
    fail(fmt::format("the measure of {} is {}, which is not a nat", routine->name, brief(measure)));
  const auto last = frames.rbegin() + std::min(longest_cycle, std::ssize(frames));
  for (auto frame = frames.rbegin() + 1; frame != last; ++frame) {
    if (frame->routine != routine) continue;
    const Value& before = thread_->stack[frame->base + in.b];
    if (compare(measure, before) >= 0 && (before.is_number() || before.is(Tag::tuple)))
      fail(fmt::format("the measure of {} does not fall: it goes from {} to {}", routine->name, brief(before),
                       brief(measure)));
    return;
  }
}

// True if the thread is to make way.
bool Machine::end_slice() {
  constexpr int slices_in_a_step = 1000;
  constexpr int most_atomic_slices = 2'000'000;
  fuel_ = slice;
  budget_.check();
  if (slices_left > 0) --slices_left;
  if (slices_left == 0) give_up("it takes too long");
  if (turn_ == nullptr) return thread_->atomic == 0 && world.threads.size() > 1;
  if (++slices_in_turn_ > most_atomic_slices) give_up("a condition or an atomic statement does not seem to end");
  // Deep in a recursion, there is little hope of meeting the state again, and it would be large.
  turn_->was_long = thread_->atomic == 0 && slices_in_turn_ >= slices_in_a_step && thread_->frames.size() < 1000;
  return turn_->was_long;
}

// Whatever is common and simple is done here. The rest breaks out of the switch, to `perform`.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is one flat case for each instruction
Flow Machine::execute(std::size_t floor) {
  Thread& thread = *thread_;
  while (thread.frames.size() > floor) {
    Frame* frame = &thread.frames.back();
    const Instruction* pc = frame->pc;
    Value* registers = thread.stack.data() + frame->base;
    const Value* constants = frame->routine->constants.data();
    // Were one of these called, the variables above could not stay in the processor's registers.
    const auto source = [&](int index) __attribute__((always_inline)) -> const Value& {
      return index >= 0 ? registers[index] : constants[~index];
    };
    const auto take_b = [&]() __attribute__((always_inline)) -> Value {
      return pc->takes_b ? Value(std::move(registers[pc->b])) : Value(source(pc->b));
    };
    const auto release = [&]() __attribute__((always_inline)) {
      if (pc->takes_b) registers[pc->b] = Value();
      if (pc->takes_c) registers[pc->c] = Value();
    };
    const auto set_result = [&](Value result) __attribute__((always_inline)) {
      release();
      registers[pc->a] = std::move(result);
      ++pc;
    };
    // Work on a large collection counts for more, so that the limits are looked at soon enough.
    const auto set_large_result = [&](Value result) __attribute__((always_inline)) {
      if (result.is_cell()) fuel_ = std::max(0, fuel_ - static_cast<int>(result.size() >> 5U));
      set_result(std::move(result));
    };
    const auto set_word = [&](std::int64_t word) __attribute__((always_inline)) {
      registers[pc->a] = Value::of_word(word);
      ++pc;
    };
    const auto jump_on = [&](bool truth) __attribute__((always_inline)) { pc += truth == pc->sense ? pc->a : 1; };
    const auto enter = [&](Routine* routine) __attribute__((always_inline)) {
      const std::size_t base = frame->base + pc->a;
      if (!routine->is_direct || fuel_ <= 0 || base + routine->frame_size > thread.stack.size() ||
          thread.frames.size() >= most_frames)
        return false;
      --fuel_;
      registers += pc->a;
      pc = routine->code.data();
      constants = routine->constants.data();
      frame = &thread.frames.emplace_back(Frame{routine, pc, base});
      return true;
    };
    for (;;) {
      const Instruction& in = *pc;
      frame->pc = pc;
      std::int64_t word = 0;
      switch (in.op) {
        case Op::nop: ++pc; continue;
        case Op::move:
          registers[in.a] = take_b();
          ++pc;
          continue;
        case Op::add:
          if (!both_small(source(in.b), source(in.c)) ||
              __builtin_add_overflow(source(in.b).word(), source(in.c).word(), &word))
            break;
          set_word(word);
          continue;
        case Op::subtract:
          if (!both_small(source(in.b), source(in.c)) ||
              __builtin_sub_overflow(source(in.b).word(), source(in.c).word(), &word))
            break;
          set_word(word);
          continue;
        case Op::multiply:
          if (!both_small(source(in.b), source(in.c)) ||
              __builtin_mul_overflow(source(in.b).payload(), source(in.c).word(), &word))
            break;
          set_word(word);
          continue;
        case Op::quotient:
          if (!both_small(source(in.b), source(in.c)) || source(in.c).word() <= 0) break;
          set_word(small(source(in.b).payload() / source(in.c).payload()).word());
          continue;
        case Op::modulo:
          if (!both_small(source(in.b), source(in.c)) || source(in.c).word() <= 0) break;
          word = source(in.b).word() % source(in.c).word();
          set_word(word < 0 ? word + source(in.c).word() : word);
          continue;
        case Op::unary: set_large_result(in.detail.unary(source(in.b))); continue;
        case Op::binary: set_large_result(in.detail.binary(take_b(), source(in.c))); continue;
        case Op::element: {
          const Value& whole = source(in.b);
          const Value& key = source(in.c);
          const auto index = static_cast<std::size_t>(key.payload() - 1);
          const bool is_simple = whole.is(Tag::sequence) && key.is(Tag::integer) && index < whole.size();
          set_result(is_simple ? whole[index] : element_at(whole, key));
          continue;
        }
        case Op::item: set_result(registers[in.b][in.c]); continue;
        case Op::record_field:
          if (!source(in.b).is(Tag::record) || source(in.b).cell().shape != in.detail.site->shape) break;
          set_result(source(in.b)[in.detail.site->index]);
          continue;
        case Op::get_field: {
          if (!source(in.b).is(Tag::object)) break;
          const Value& fields = world.objects[source(in.b).payload()];
          const int slot = static_cast<const Layout*>(fields.cell().shape)->slot_of(in.c);
          if (slot < 0) break;
          set_result(fields[slot]);
          continue;
        }
        case Op::get_static:
          if (in.b >= std::ssize(world.statics) || world.statics[in.b].is(Tag::nothing)) break;
          set_result(world.statics[in.b]);
          continue;
        case Op::open: set_result(make_cell(static_cast<Tag>(in.c), in.b, in.detail.shape)); continue;
        case Op::push: {
          Value item = take_b();
          Cell& cell = registers[in.a].cell();
          const bool has_room = cell.size < cell.capacity && cell.references == 1 && cell.frozen == 0 && !cell.is_plain;
          add_item(has_room ? cell : make_own(registers[in.a], 1), std::move(item));
          ++pc;
          continue;
        }
        case Op::check:
          if (!passes_at_once(source(in.b), *in.detail.type)) break;
          ++pc;
          continue;
        case Op::measure:
          check_measure(in, registers[in.b]);
          ++pc;
          continue;
        case Op::repeat:
          if (--fuel_ < 0) break;
          [[fallthrough]];
        case Op::jump: pc += in.a; continue;
        case Op::jump_if:
          if (!source(in.b).is(Tag::boolean)) expect(source(in.b), Tag::boolean);
          jump_on(source(in.b).payload() != 0);
          continue;
        case Op::jump_less:
        case Op::jump_less_equal: {
          const Value& left = source(in.b);
          const Value& right = source(in.c);
          if (!both_small(left, right)) break;
          jump_on(left.word() < right.word() + (in.op == Op::jump_less ? 0 : 1));
          continue;
        }
        case Op::jump_equal:
        case Op::jump_same: {
          const Value& left = source(in.b);
          const Value& right = source(in.c);
          if (((left.word() | right.word()) & 0xFC) == 0) {
            jump_on(left.word() == right.word());
            continue;
          }
          if (in.op == Op::jump_equal && (left.is(Tag::undefined) || right.is(Tag::undefined))) fail_as_not({}, {});
          const bool truth = are_equal(left, right);
          release();
          jump_on(truth);
          continue;
        }
        case Op::jump_related: {
          const bool truth = in.detail.relation(source(in.b), source(in.c));
          release();
          jump_on(truth);
          continue;
        }
        case Op::jump_is: {
          const Value& value = source(in.b);
          const bool truth = passes_at_once(value, *in.detail.type);
          if (!truth && in.detail.type->record == nullptr) break;
          release();
          jump_on(truth);
          continue;
        }
        case Op::jump_sized: {
          const Value& value = source(in.b);
          const auto [tag, is_least, size] = in.detail.outline;
          jump_on(value.is(tag) && (is_least ? value.size() >= size : value.size() == size));
          continue;
        }
        case Op::begin_items:
          registers[in.a] = expect(source(in.b), static_cast<Tag>(in.c));
          registers[in.a + 1] = small(0);
          ++pc;
          continue;
        case Op::begin_range:
          if (!both_small(source(in.b), source(in.c))) break;
          registers[in.a] = source(in.b);
          registers[in.a + 1] = source(in.c);
          registers[in.a + 2] = small(1);
          ++pc;
          continue;
        case Op::next_item: {
          if (--fuel_ < 0) break;
          Value* state = registers + in.b;
          word = state[1].payload();
          if (word >= std::ssize(state[0])) {
            pc += in.a;
            continue;
          }
          registers[in.c] = state[0][word];
          std::construct_at(state + 1, small(word + 1));
          ++pc;
          continue;
        }
        case Op::next_integer: {
          if (--fuel_ < 0) break;
          Value* state = registers + in.b;
          if (state[2].word() > 0 ? state[0].word() > state[1].word() : state[0].word() < state[1].word()) {
            pc += in.a;
            continue;
          }
          if (__builtin_add_overflow(state[0].word(), state[2].word(), &word)) give_up("a loop counts past 2 ** 55");
          registers[in.c] = Value::of_word(state[0].word());
          std::construct_at(state, Value::of_word(word));
          ++pc;
          continue;
        }
        case Op::call:
          registers[in.a] = in.sense ? registers[0] : nil();
          if (enter(in.detail.routine)) continue;
          break;
        case Op::invoke: {
          if (!registers[in.a].is(Tag::object)) break;
          const auto& methods = layout_of(registers[in.a]).methods;
          const std::uint32_t number = in.detail.routine->number;
          Routine* method = in.b != 0 ? in.detail.routine : methods[number];
          if (method != nullptr && enter(method)) continue;
          break;
        }
        case Op::leave: {
          registers[0] = take_b();
          for (Value& dead : std::span(registers + 1, frame->routine->frame_size - 1)) dead = Value();
          thread.frames.pop_back();
          if (thread.frames.size() == floor) return Flow::finished;
          --frame;
          pc = frame->pc + 1;
          registers = thread.stack.data() + frame->base;
          constants = frame->routine->constants.data();
          continue;
        }
        default: break;
      }
      break;
    }
    if (const Flow flow = perform(*pc); flow != Flow::going) return flow;
  }
  return Flow::finished;
}

Layout& Machine::layout_of(const Value& object) const {
  // The program owns the layouts, and fills in their tables as they are used.
  return const_cast<Layout&>(static_cast<const Layout&>(*world.objects[object.payload()].cell().shape));
}

Value Machine::call(Routine& routine, Values self_and_arguments) {
  constexpr int most_nesting = 1000;
  if (nesting_ >= most_nesting)
    give_up(fmt::format("invariants, initial values or loose functions call each other {} deep", most_nesting));
  struct Nested {
    int& nesting;
    int& atomic;
    int outer = atomic++;
    ~Nested() {
      --nesting;
      atomic = outer;
    }
  };
  const Nested nested{++nesting_, thread_->atomic};
  const std::size_t floor = thread_->frames.size();
  const std::size_t base = floor == 0 ? 1 : thread_->frames.back().base + thread_->frames.back().routine->frame_size;
  std::vector<Handler> outer_handlers = std::exchange(thread_->handlers, {});
  push_frame(routine, base);
  std::ranges::copy(self_and_arguments, thread_->stack.begin() + static_cast<std::ptrdiff_t>(base));
  execute(floor);
  thread_->handlers = std::move(outer_handlers);
  return std::move(thread_->stack[base]);
}

}  // namespace hanrei::vdm::exec
