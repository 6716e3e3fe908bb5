#include <fmt/format.h>

#include "notations/vdm/machine/machine.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

// Threads, the gates that they wait at, and where one makes way for another.
namespace hanrei::vdm::exec {

void Machine::begin(Routine& main, Values self_and_arguments) {
  world.threads.resize(1);
  thread_ = &world.threads.front();
  thread_->frames.clear();
  thread_->handlers.clear();
  thread_->atomic = 0;
  thread_->stack.clear();
  threads_started_ = 1;
  first_free_ = 0;
  fuel_ = slice;
  push_frame(main, 0);
  at(0) = nil();
  std::ranges::copy(self_and_arguments, thread_->stack.begin());
}

Value Machine::run(Routine& main, Values self_and_arguments) {
  begin(main, self_and_arguments);
  // A thread that ends its slice at a gate may have opened another's on the way, so only a whole idle round counts.
  for (std::size_t next = 0, idle = 0; idle <= world.threads.size(); next = (next + 1) % world.threads.size()) {
    thread_ = &world.threads[next];
    ++idle;
    if (thread_->frames.empty()) continue;
    const std::uint64_t passed = progress_;
    if (execute(0) != Flow::blocked || progress_ != passed) idle = 0;
    if (world.threads.front().frames.empty()) return world.threads.front().stack[0];
  }
  thread_ = &world.threads.front();
  throw Fault{engine::Kind::deadlock, "deadlock: every thread waits for permission"};
}

Flow Machine::take_turn(std::size_t thread, Turn& turn) {
  const std::shared_ptr<void> restore(nullptr, [this](void* /*none*/) { turn_ = nullptr; });
  turn_ = &turn;
  thread_ = &world.threads[thread];
  fuel_ = slice;
  slices_in_turn_ = 0;
  first_free_ = 0;
  const std::uint64_t before = progress_;
  const bool was_at_gate = thread_->frames.back().pc->op == Op::activate;
  const Flow flow = execute(0);
  turn.has_moved = flow != Flow::blocked || !was_at_gate || progress_ != before;
  return flow;
}

bool Machine::may_begin_stretch() {
  if (turn_ == nullptr || thread_->atomic > 0) return true;
  if (++turn_->stretches == turn_->stop_before) return false;
  turn_->doubtful_stretch = turn_->has_acted ? turn_->stretches : 0;
  return true;
}

bool Machine::may_act(bool is_visible) {
  if (turn_ == nullptr || !is_visible) return true;
  if (thread_->atomic == 0 && turn_->has_acted) return false;
  if (thread_->atomic > 0 && turn_->second_action == 0) turn_->second_action = turn_->doubtful_stretch;
  if (!std::exchange(turn_->has_acted, true)) turn_->action = thread_->frames.back();
  return true;
}

bool Machine::is_shared(const Value& object) const {
  if (turn_ == nullptr || !turn_->has_company) return false;
  if (turn_->all_are_shared || !object.is(Tag::object)) return true;
  return object.payload() < std::ssize(turn_->shared) && turn_->shared[object.payload()] != 0;
}

bool Machine::may_access(const Value& object, int variable, const Value* written) {
  const Variable& accessed = program.variables()[variable];
  const bool is_static = accessed.static_slot >= 0;
  const Sharing sharing = turn_->trusts_sharing ? accessed.sharing : Sharing::contested;
  if ((sharing == Sharing::read_only && written == nullptr) || !is_shared(is_static ? nil() : object)) return true;
  if (sharing != Sharing::contested) {
    const bool is_own = !is_static && !can_stop_ && std::ranges::all_of(world.threads, [&](const Thread& thread) {
      return thread.frames.empty() || (thread.object.word() == object.word()) == (&thread == thread_);
    });
    if (is_own && sharing == Sharing::own_thread_only) return true;
    // The next turn will know better who can reach it.
    if (turn_->all_are_shared && thread_->atomic == 0) return false;
    throw WiderSharing{variable, is_own ? Sharing::own_thread_only : Sharing::contested};
  }
  const bool is_first = !turn_->has_acted;
  if (!may_act(true)) return false;
  if (turn_->narration != nullptr && is_first && written == nullptr && (is_static || object.is(Tag::object))) {
    const std::string name = is_static ? accessed.name : brief(object, world.objects) + "." + accessed.name;
    turn_->narration->inputs.push_back({name, brief(Value(read(object, variable)), world.objects, 60)});
  }
  turn_->all_are_shared |= written != nullptr && (written->is_cell() || written->is(Tag::object));
  return true;
}

void Machine::start(const Value& object) {
  const Layout& layout = layout_of(expect(object, Tag::object));
  if (layout.object_class->thread == nullptr) fail("class " + layout.name + " has no thread to start");
  const auto free = std::ranges::find_if(world.threads, [&](const Thread& thread) {
    return thread.frames.empty() && &thread != &world.threads.front() && &thread != thread_;
  });
  const auto slot = static_cast<std::size_t>(free - world.threads.begin());
  if (turn_ != nullptr && slot >= most_searched_threads)
    give_up(fmt::format("more than {} threads run at once", most_searched_threads));
  if (slot == world.threads.size()) world.threads.emplace_back();
  Thread* parent = std::exchange(thread_, &world.threads[slot]);
  *thread_ = {.object = object, .id = turn_ != nullptr ? static_cast<std::int64_t>(slot) + 1 : ++threads_started_};
  push_frame(program.routine({Origin::Form::body, layout.object_class->thread}), 0);
  at(0) = object;
  thread_ = parent;
  ++writes_;
  if (turn_ == nullptr) return;
  // The new thread may go before whatever this one does next.
  if (turn_->narration != nullptr) turn_->narration->notes.push_back("starts " + name_of(world.threads[slot]));
  if (!turn_->has_acted) turn_->action = thread_->frames.back();
  turn_->has_company = turn_->has_acted = turn_->all_are_shared = true;
}

void Machine::stop(const Value& object) {
  for (Thread& thread : world.threads) {
    if (thread.object.word() != expect(object, Tag::object).word()) continue;
    if (&thread == thread_ && thread.atomic > 0) give_up("a thread stops itself inside a condition");
    thread.frames.clear();
    thread.handlers.clear();
  }
}

const Gate* Machine::gate_of(const Definition& operation) {
  if (!operation.is_static && !at(0).is(Tag::object)) return nullptr;
  return program.gate(operation.is_static ? program.layout(*operation.owner) : layout_of(at(0)), operation);
}

// The `mutex` or `per` that keeps it shut, if any.
const Definition* Machine::closed_by(const Gate& gate) {
  const Value self = at(0);
  for (const auto [counter, mutex] : gate.exclusions) {
    const bool is_kept = self.is(Tag::object) || program.variables()[counter].static_slot >= 0;
    if (is_kept && read(self, counter).payload() != 0) return mutex;
  }
  for (const Definition* permission : gate.permissions) {
    const Value truth = call(program.routine({Origin::Form::body, permission}), {&self, 1});
    if (expect(truth, Tag::boolean).payload() == 0) return permission;
  }
  return nullptr;
}

void Machine::count(const Gate& gate, History history, int change) {
  const int counter = gate.counters[static_cast<int>(history)];
  if (counter < 0) return;
  const Value self = at(0);
  const Histories::Rule* rule = histories_.rule_for(counter);
  const std::int64_t now = read(self, counter).payload() + change;
  slot_of(self, counter) = small(rule != nullptr ? std::min(now, rule->ceiling) : now);
  if (rule == nullptr) return;
  const auto is_here = [&](int other) {
    return program.variables()[other].static_slot >= 0 || layout_of(self).slot_of(other) >= 0;
  };
  if (std::ranges::any_of(rule->together, [&](int other) { return is_here(other) && read(self, other).word() == 0; }))
    return;
  for (const int other : rule->together) {
    if (is_here(other)) slot_of(self, other) = small(read(self, other).payload() - 1);
  }
}

Flow Machine::pass_gate(const Instruction& in) {
  const Definition& operation = *in.detail.definition;
  const Gate* gate = gate_of(operation);
  if (gate == nullptr) return Flow::going;
  const auto counts = [&](History history) { return gate->counters[static_cast<int>(history)] >= 0; };
  if (in.op == Op::request && !counts(History::req) && !counts(History::waiting)) return Flow::going;
  if (in.op == Op::finish && !counts(History::fin) && !counts(History::active)) return Flow::going;
  const bool is_visible = std::ranges::any_of(gate->exclusions, [&](const Gate::Exclusion& rival) {
    return program.variables()[rival.counter].static_slot >= 0 && is_shared(nil());
  });
  if (!may_begin_stretch() || !may_act(is_visible || is_shared(operation.is_static ? nil() : at(0))))
    return Flow::paused;
  if (turn_ != nullptr && turn_->narration != nullptr && turn_->action && turn_->action->pc == &in &&
      !operation.is_static)
    turn_->narration->inputs.push_back({"self", brief(at(0), world.objects)});
  if (in.op == Op::activate) {
    const std::uint64_t before = progress_;
    const bool is_closed = closed_by(*gate) != nullptr;
    progress_ = before;
    if (is_closed && thread_->atomic > 0)
      give_up(qualified_name(operation) + " has to wait for permission inside a condition or an atomic statement");
    if (is_closed) return Flow::blocked;
  }
  count(*gate, in.op == Op::request ? History::req : in.op == Op::activate ? History::act : History::fin, 1);
  if (in.op != Op::finish) count(*gate, History::waiting, in.op == Op::request ? 1 : -1);
  if (in.op != Op::request) count(*gate, History::active, in.op == Op::activate ? 1 : -1);
  return Flow::going;
}

Flow Machine::perform_on_threads(const Instruction& in) {
  switch (in.op) {
    case Op::begin_atomic:
      if (!may_begin_stretch()) return Flow::paused;
      ++thread_->atomic;
      break;
    case Op::end_atomic: --thread_->atomic; break;
    case Op::thread_id: at(in.a) = small(thread_->id); break;
    case Op::start:
    case Op::stop: {
      const Value given = take(in.b, false);
      if (in.op == Op::stop && !may_act(is_shared(nil()))) return Flow::paused;
      if (turn_ != nullptr) turn_->changes_others = true;
      for (const Value& object : given.is(Tag::set) ? given.items() : Values(&given, 1)) {
        if (in.op == Op::start) start(object);
        if (in.op == Op::stop) stop(object);
      }
      break;
    }
    default: return pass_gate(in);
  }
  return Flow::going;
}

}  // namespace hanrei::vdm::exec
