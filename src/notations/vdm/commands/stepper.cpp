#include "notations/vdm/commands/stepper.hpp"

#include "notations/vdm/runtime/showing.hpp"

namespace hanrei::vdm::exec {
namespace {

// The names of a step's choices.
constexpr std::uint32_t loose_choice = 0;
constexpr std::uint32_t early_end = 1;

}  // namespace

Stepper::Stepper(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics)
    : session(request, {true, !request.setting("--first-choices")}, budget, diagnostics),
      budget_(budget),
      freezer_(session.program, budget),
      // A condition can look into any object that a static variable leads to.
      reduces_(request.reduce && request.conditions.empty()) {
  const Definition& entry = session.entry(request.expression.value_or(""));
  is_trace_ = entry.kind == DefinitionKind::trace;

  session.machine.choices = &choices_;
  session.machine.begin(session.main(&entry));
  initial_ = freezer_.freeze(session.machine.world);
  if (reduces_ && session.program.has_threads()) learn_sharing();
}

void Stepper::widen(engine::FaultId outgrowth) {
  const std::uint32_t subject = subject_of_outgrowth(outgrowth);
  Sharing& sharing = session.program.variables()[subject / 4].sharing;
  sharing = std::max(sharing, static_cast<Sharing>(subject % 4));
  long_steps_.clear();
  memory_ = std::make_unique<Memory>(budget_);
  results.clear();
  outgrown_.clear();
}

void Stepper::study(std::uint64_t state) {
  std::vector<engine::Step> outgrown = std::exchange(outgrown_, {});
  for_each_step(state, [&](const engine::Step& step) {
    if (step.fault && is_outgrowth(*step.fault)) outgrown.push_back(step);
  });
  outgrown_ = std::move(outgrown);
}

// A short search in depth, which nearly always finds all that is shared. So the real search seldom starts again, and a
// replay has the same steps as the check that saved it.
void Stepper::learn_sharing() {
  constexpr std::size_t most_states = 1000;
  for (bool has_widened = true; std::exchange(has_widened, false);) {
    std::unordered_set<std::uint64_t> seen{initial_};
    std::vector<std::uint64_t> open{initial_};
    for (std::size_t count = 0; count < most_states && !open.empty() && long_steps_.size() < 3; ++count) {
      const std::uint64_t state = open.back();
      open.pop_back();
      const std::size_t known = open.size();
      std::vector<engine::FaultId> outgrowths;
      for_each_step(state, [&](const engine::Step& step) {
        if (step.fault && is_outgrowth(*step.fault)) outgrowths.push_back(*step.fault);
        if (!step.fault && seen.insert(step.target[0]).second) open.push_back(step.target[0]);
      });
      if (open.size() > known) std::swap(open.back(), open[known + (count % (open.size() - known))]);
      for (const engine::FaultId outgrowth : outgrowths) widen(outgrowth);
      if (!outgrowths.empty()) open.push_back(state);
      has_widened |= !outgrowths.empty();
    }
  }
}

void Stepper::find_shared() {
  constexpr std::size_t nobody = SIZE_MAX;
  constexpr std::size_t statics = SIZE_MAX - 1;
  const World& world = session.machine.world;
  running_ = std::ranges::count_if(world.threads, [](const Thread& thread) { return !thread.frames.empty(); });
  if (running_ < 2) return;
  shared_.assign(world.objects.size(), 0);
  owners_.assign(world.objects.size(), nobody);
  const auto claim = [&](Values roots, std::size_t owner) {
    trace_objects(roots, world.objects, [&](std::size_t object) {
      if (shared_[object] != 0 || owners_[object] == owner) return false;
      shared_[object] = owner == statics || owners_[object] != nobody ? 1 : 0;
      owners_[object] = owner;
      return true;
    });
  };
  claim({&world.statics, 1}, statics);
  for (std::size_t i = 0; i < world.threads.size(); ++i) {
    if (!world.threads[i].frames.empty()) claim(live_registers(world.threads[i]), i);
  }
}

Stepper::Ending Stepper::take_turn(std::size_t thread, Turn& turn) {
  turn.shared = shared_;
  turn.has_company = running_ > 1 || !reduces_;
  turn.all_are_shared = !reduces_;
  turn.trusts_sharing = reduces_;
  choices_.restart();
  try {
    return {session.machine.take_turn(thread, turn)};
  } catch (const Fault& fault) {
    return {.fault = fault};
  } catch (const NoSuchRun&) {
    return {.is_no_run = true};
  } catch (const WiderSharing& wider) {
    return {.wider = wider};
  }
}

engine::Label Stepper::label_for(std::size_t thread, const std::string& actor, const Frame& frame, bool is_action) {
  const auto [entry, is_new] =
      labels_.try_emplace({frame.pc, thread, is_action, actor}, static_cast<engine::Label>(sites_.size()));
  if (!is_new) return entry->second;
  const Machine& machine = session.machine;
  sites_.push_back({static_cast<std::uint32_t>(thread),
                    {actor, is_action ? machine.action_of(frame) : "runs", machine.place_of(frame)}});
  return entry->second;
}

// Faults at one place are one fault, whatever values their messages quote.
void Stepper::record(const Fault& fault, engine::Step& step) {
  const Thread& thread = session.machine.current();
  const bool is_unsupported = fault.nature == Fault::Nature::unsupported;
  const Instruction* where = nullptr;
  for (auto frame = thread.frames.rbegin(); frame != thread.frames.rend() && where == nullptr; ++frame) {
    if (session.machine.place_of(*frame).line != 0) where = frame->pc;
  }
  const auto [entry, is_new] = fault_numbers_.try_emplace({where, {fault.kind, is_unsupported}}, faults_.size());
  if (is_new) faults_.push_back({fault.kind, fault.message, session.machine.place_of(thread)});
  step.fault = is_unsupported ? engine::unsupported_step(entry->second) : engine::FaultId{entry->second};
  const auto [message, is_new_message] = message_numbers_.try_emplace(fault.message, std::ssize(messages_) + 1);
  if (is_new_message) messages_.push_back(&message->first);
  step.faulty_value = message->second;
}

engine::FaultDescription Stepper::describe(const engine::Step& step) const {
  const engine::FaultId fault = step.fault.value_or(engine::FaultId{});
  if (is_outgrowth(fault)) return {engine::Kind::runtime_error, "threads share a variable that they were not known to"};
  engine::FaultDescription found =
      faults_[is_unsupported(fault) ? reason_of_unsupported(fault) : static_cast<std::size_t>(fault)];
  if (step.faulty_value != 0) found.message = *messages_[step.faulty_value - 1];
  return found;
}

void Stepper::finish_step(std::uint64_t state, std::size_t thread, const Turn& turn, const Ending& ending,
                          engine::Step& step) {
  Machine& machine = session.machine;
  for (const Choices::Made& made : choices_.made())
    step.choices.push_back({loose_choice, static_cast<std::int64_t>(made.taken)});
  if (turn.stop_before != 0) step.choices.push_back({early_end, turn.stop_before});
  if (ending.wider) {
    step.fault = engine::outgrowth((4 * ending.wider->variable) + static_cast<int>(ending.wider->needed));
    if (session.program.holds_back) throw HeldBack{static_cast<std::uint64_t>(*step.fault)};
  }
  if (ending.fault) record(*ending.fault, step);
  if (step.fault) return;
  has_chosen |= !step.choices.empty() && turn.has_chosen;
  if (thread == 0 && ending.flow == Flow::finished && results.size() <= most_results) {
    const Value& result = machine.world.threads[0].stack[0];
    if ((!result.is(Tag::nil) || !is_trace_) && !results.contains(result)) {
      session.program.ask_for(std::hash<std::string>{}(brief(result, {})));
      results.insert(result);
    }
  }
  machine.free_unreachable_objects();
  step.target = {freezer_.freeze(machine.world, turn.changes_others ? std::nullopt : std::optional(state), thread)};
}

// The turn that it gives has what is true of any of them.
Turn Stepper::add_steps(std::uint64_t state, std::size_t thread) {
  World& world = session.machine.world;
  const Frame start = world.threads[thread].frames.back();
  const std::string actor = session.machine.name_of(world.threads[thread]);
  const auto undo = [&](const Turn& turn) {
    freezer_.thaw(state, world, turn.changes_others ? std::nullopt : std::optional(thread));
  };
  Turn all;
  steps_.clear();
  choices_ = {};
  do {
    Turn turn;
    Ending ending = take_turn(thread, turn);
    if (turn.second_action != 0) {
      undo(turn);
      turn = {.stop_before = turn.second_action};
      ending = take_turn(thread, turn);
    }
    if (!ending.is_no_run && turn.has_moved) {
      const auto& frames = world.threads[thread].frames;
      const Frame where = turn.action.value_or(frames.empty() ? start : frames.back());
      const bool is_action = turn.action && (ending.flow != Flow::blocked || turn.action->pc != frames.back().pc);
      engine::Step step{label_for(thread, actor, where, is_action)};
      try {
        finish_step(state, thread, turn, ending, step);
      } catch (const Fault& fault) {
        record(fault, step);
      }
      steps_.push_back(std::move(step));
    }
    all.was_long |= turn.was_long;
    all.changes_others |= turn.changes_others;
    if (turn.has_moved) undo(turn);
    budget_.check();
  } while (choices_.advance());
  return all;
}

void Stepper::enter(std::uint64_t state) {
  if (std::exchange(entered_, state) == state) return;
  thaw(state);
  find_shared();
}

// All that another thread can tell of this one: its own object, and those in its registers.
values::Value Stepper::outline_of(std::uint64_t state, std::size_t thread) {
  const values::Value frozen = freezer_.threads_of(state)[thread];
  if (const auto known = memory_->outlines.find(frozen); known != memory_->outlines.end()) return known->second;
  enter(state);
  const World& world = session.machine.world;
  const Thread& subject = world.threads[thread];
  std::set<std::size_t> held;
  trace_objects(live_registers(subject), world.objects, [&](std::size_t object) {
    held.insert(object);
    return false;
  });
  std::vector outline{values::boolean(subject.frames.empty()), values::integer(subject.object.word())};
  for (const std::size_t object : held) outline.push_back(values::integer(static_cast<std::int64_t>(object)));
  return memory_->outlines[frozen] = memory_->keys.make(values::Kind::set, outline);
}

std::optional<std::vector<engine::Step>>& Stepper::known_steps(std::uint64_t state, std::size_t thread) {
  const values::Values threads = freezer_.threads_of(state);
  key_.assign(freezer_.common_parts(state).begin(), freezer_.common_parts(state).end());
  for (std::size_t i = 0; i < threads.size(); ++i) key_.push_back(i == thread ? threads[i] : outline_of(state, i));
  const std::int64_t number = memory_->keys.make(values::Kind::tuple, key_).number();
  memory_->steps.resize(memory_->keys.size());
  return memory_->steps[number];
}

void Stepper::for_each_step(std::uint64_t state, const std::function<void(const engine::Step&)>& visit) {
  constexpr std::size_t most_remembered = 1U << 19U;
  std::ranges::for_each(outgrown_, visit);
  if (!outgrown_.empty()) return;
  if (memory_->keys.size() > most_remembered) memory_ = std::make_unique<Memory>(budget_);
  entered_.reset();
  const values::Values threads = freezer_.threads_of(state);
  engine::Step moved;
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    if (freezer_.has_ended(threads[thread])) continue;
    if (const auto known = long_steps_.find({state, thread}); known != long_steps_.end()) {
      std::ranges::for_each(known->second, visit);
      continue;
    }
    auto* known = reduces_ && threads.size() > 1 ? &known_steps(state, thread) : nullptr;
    if (known != nullptr && known->has_value()) {
      for (const engine::Step& step : **known) {
        moved = step;
        if (!step.fault) moved.target[0] = freezer_.with_other_threads(step.target[0], thread, state);
        visit(moved);
      }
      continue;
    }
    enter(state);
    const Turn all = add_steps(state, thread);
    if (all.was_long) long_steps_[{state, thread}] = steps_;
    if (known != nullptr && !all.was_long && !all.changes_others) *known = steps_;
    std::ranges::for_each(steps_, visit);
  }
}

engine::StepDescription Stepper::narrate(std::uint64_t state, const engine::Step& step) {
  Machine& machine = session.machine;
  const std::size_t thread = site(step.label).thread;
  entered_.reset();
  enter(state);
  engine::StepDescription told = site(step.label).description;
  Turn turn{.narration = &told};
  choices_ = {};
  for (const engine::Choice& choice : step.choices) {
    if (choice.name == loose_choice) choices_.follow(choice.value);
    if (choice.name == early_end) turn.stop_before = static_cast<int>(choice.value);
  }
  const Ending ending = take_turn(thread, turn);
  const Thread& ended = machine.world.threads[thread];
  if (ending.flow == Flow::blocked) told.notes.emplace_back("comes to wait");
  if (ending.flow == Flow::finished && thread != 0) told.notes.emplace_back("ends");
  if (told.place.line == 0) told.place = machine.place_of(ended);
  return told;
}

Value Stepper::evaluate(const Definition& expression, std::uint64_t state) {
  thaw(state);
  choices_ = {};
  return session.machine.run(session.program.routine(expression));
}

}  // namespace hanrei::vdm::exec
