#include "notations/java/model/java_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "notations/java/model/courier.hpp"
#include "notations/java/model/naming.hpp"
#include "notations/java/model/narrator.hpp"

namespace hanrei::java {
namespace {

using engine::Label;
using engine::StateView;
using engine::Step;

constexpr std::uint32_t daemon_label = 0x100;

Label label_of(const Machine& vm, unsigned thread) {
  return Label{thread | (vm.threads[thread].is_daemon ? daemon_label : 0)};
}
unsigned thread_in(Label label) { return static_cast<std::uint32_t>(label) % daemon_label; }

// A daemon that is about to fail is no deadlock.
Label label_after(Outcome outcome, Label label) { return outcome == Outcome::failed ? Label{thread_in(label)} : label; }

// Turns them on like an odometer. False after the last.
bool advance(std::vector<Decision>& decisions) {
  while (!decisions.empty() && ++decisions.back().taken == decisions.back().count) decisions.pop_back();
  return !decisions.empty();
}

}  // namespace

class JavaModel::Student final : public engine::TreePupil {
 public:
  explicit Student(const JavaModel& model);

  engine::Word knowledge() override { return model_.runtime_->knowledge() + (obstacle ? 1 : 0); }

  // What a step fails with that cannot be learnt, as when a class cannot be loaded. It ends the search.
  std::optional<std::pair<Label, engine::FaultId>> obstacle;

 private:
  void study(engine::Word state) override;

  const JavaModel& model_;
  std::unique_ptr<engine::Explorer> walker_;
  engine::Successors steps_{1};
};

class JavaModel::Walker final : public engine::Explorer {
 public:
  // With a student, it adds nothing to the Runtime.
  Walker(const JavaModel& model, Student* student)
      : model_(model), student_(student), machine_(*model.runtime_, model.store_, !model.conditions_->empty()) {}

  void expand(StateView states, engine::Successors& out) override { expand_all(states, out, false); }
  void expand_ample(StateView states, engine::Successors& out) override {
    expand_all(states, out, model_.allows_ample_);
  }

  void evaluate(engine::PredicateId predicate, StateView states, std::span<engine::Truth> out) override {
    const Restraint restraint(student_ != nullptr ? Restraint::Form::only_looks : Restraint::Form::none);
    if (student_ != nullptr && !onlooker_) onlooker_.emplace(*model_.runtime_, model_.store_, false);
    StoredMachine& machine = onlooker_ ? *onlooker_ : machine_;
    for (std::size_t i = 0; i < states.size(); ++i) {
      machine.load(states[i]);
      out[i] = model_.conditions_->judge(predicate, machine.vm);
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {}; }

 private:
  void expand_all(StateView states, engine::Successors& out, bool wants_ample) {
    const Restraint restraint(student_ != nullptr ? Restraint::Form::holds_back : Restraint::Form::none);
    out.clear();
    effort_ = 0;
    for (const engine::Word state : states) {
      state_ = state;
      is_loaded_ = false;
      size_ = out.size();
      failures_.clear();
      doubt_.reset();
      is_held_back_ = false;
      if (!model_.is_outdated()) expand_one(out, wants_ample);
      // The way back looks at all steps of a state where the search took an ample set, and needs those.
      if (is_held_back_ && (wants_ample || !model_.allows_ample_)) size_ = out.size();
      if (model_.is_outdated()) {
        size_ = out.size();
        failures_ = {{Label{}, engine::outgrowth(0)}};
      } else if (doubt_) {
        out.note_ample(*doubt_);
      }
      for (const auto& [label, fault] : failures_) out.add_failure(label, fault, fault != engine::excluded_step);
      out.end_source(size_);
      if (out.full() || effort_ > 1'000'000) break;
    }
  }

  const std::vector<Thread>& threads() {
    if (!std::exchange(is_loaded_, true)) machine_.load(state_);
    return machine_.vm.threads;
  }

  // A step that begins a thread or makes a choice commutes with all others, and forgets nothing of a trail.
  void expand_one(engine::Successors& out, bool wants_ample) {
    const std::size_t count = threads().size();
    const auto is_local = [](const Thread& thread) {
      return thread.life == Life::alive && thread.wait <= Wait::choice;
    };
    const std::size_t local = wants_ample ? std::ranges::find_if(threads(), is_local) - threads().begin() : count;
    if (local < count && std::ranges::count(threads(), Life::alive, &Thread::life) > 1) {
      const bool may_recur = threads()[local].wait == Wait::choice;
      take_steps(local, out);
      if (is_held_back_) return;
      if (size_ > out.size() && !model_.is_outdated()) {
        doubt_ = may_recur;
        return;
      }
      failures_.clear();
    }
    for (unsigned thread = 0; thread < count; ++thread) {
      if (threads()[thread].life == Life::alive) take_steps(thread, out);
    }
  }

  void take_steps(unsigned thread, engine::Successors& out) {
    Machine& vm = machine_.vm;
    vm.decisions.clear();
    do {
      threads();
      const Label label = label_of(vm, thread);
      const Outcome outcome = vm.step(thread);
      if (outcome == Outcome::disabled) return;
      is_loaded_ = false;
      effort_ += vm.effort();
      if (outcome == Outcome::outdated && student_ != nullptr) {
        hold_back();
        return;
      }
      if (outcome == Outcome::moved) {
        out.make_room(1, size_);
        out.words()[size_] = machine_.save_result();
        out.labels()[size_++] = label;
      } else if (const std::pair failure(label_after(outcome, label), model_.fault_of(outcome, vm.failure));
                 std::ranges::count(failures_, failure) == 0) {
        failures_.push_back(failure);
      }
      if (outcome == Outcome::unsupported) return;
      if (size_ % 1024 == 0) model_.runtime_->budget.check();
    } while (advance(vm.decisions) && !model_.is_outdated());
  }

  void hold_back() {
    is_held_back_ = true;
    failures_.push_back(student_->obstacle.value_or(std::pair(Label{}, engine::excluded_step)));
    if (!student_->obstacle) student_->hold_back(Restraint::last_need(), state_);
  }

  const JavaModel& model_;
  Student* student_;
  StoredMachine machine_;
  std::optional<StoredMachine> onlooker_;  // what it has seen of the boot heap does not count as depended on
  bool is_held_back_ = false;
  std::uint32_t state_ = 0;
  bool is_loaded_ = false;
  std::size_t size_ = 0;
  std::uint64_t effort_ = 0;
  std::optional<bool> doubt_;  // if only an ample set was taken: whether it may lie on a cycle
  std::vector<std::pair<Label, engine::FaultId>> failures_;
};

JavaModel::Student::Student(const JavaModel& model)
    : TreePupil(std::make_unique<SnapshotCourier>(*model.runtime_, model.store_, nullptr)),
      model_(model),
      walker_(std::make_unique<Walker>(model, nullptr)) {}

void JavaModel::Student::study(engine::Word state) {
  walker_->expand({&state, 1}, steps_);
  const auto failure = std::ranges::find_if(steps_.failures(), engine::is_unsupported, &engine::FailedStep::fault);
  if (failure == steps_.failures().end()) return;
  const std::pair unsupported(failure->label, failure->fault);
  take_lesson();  // of other states
  Walker(model_, this).expand({&state, 1}, steps_);
  if (!take_lesson().empty()) obstacle = unsupported;
}

JavaModel::JavaModel(std::shared_ptr<Runtime> runtime, std::shared_ptr<const Conditions> conditions, bool allows_ample,
                     bool travels)
    : runtime_(std::move(runtime)),
      conditions_(std::move(conditions)),
      allows_ample_(allows_ample),
      epoch_(runtime_->epoch()),
      process_count_(runtime_->most_threads()),
      store_(runtime_->budget),
      machine_(*runtime_, store_, !conditions_->empty()) {
  initial_ = machine_.initial_state();
  if (travels) student_ = std::make_unique<Student>(*this);
}

JavaModel::~JavaModel() = default;

std::unique_ptr<engine::Courier> JavaModel::courier() const {
  return student_ ? std::make_unique<SnapshotCourier>(*runtime_, store_, student_.get()) : nullptr;
}

std::unique_ptr<engine::Explorer> JavaModel::explorer(engine::Speed /*speed*/) const {
  return std::make_unique<Walker>(*this, student_.get());
}

// A daemon that keeps busy does not free the other threads from a deadlock.
bool JavaModel::is_environment(Label label) const { return static_cast<std::uint32_t>(label) >= daemon_label; }

std::span<const std::uint32_t> JavaModel::processes_of(Label label) const {
  static const auto numbers = [] {
    std::array<std::uint32_t, daemon_label> all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  return {&numbers.at(thread_in(label)), 1};
}

engine::FaultId JavaModel::fault_of(Outcome outcome, const Failure& failure) const {
  if (outcome == Outcome::excluded) return engine::excluded_step;
  if (outcome == Outcome::outdated) return engine::outgrowth(0);
  const std::scoped_lock lock(mutex_);
  const std::string key =
      outcome == Outcome::failed ? failure.cause : fmt::format("{} {}", failure.message, failure.place.line);
  const auto [entry, is_new] = fault_numbers_.try_emplace(key, faults_.size());
  if (is_new) faults_.push_back(failure);
  return outcome == Outcome::failed ? engine::FaultId{entry->second} : engine::unsupported_step(entry->second);
}

Machine& JavaModel::machine_in(StateView state) const {
  machine_.load(state[0]);
  return machine_.vm;
}

std::optional<Step> JavaModel::narrate(engine::Word source, unsigned thread) const {
  Machine& vm = machine_in({&source, 1});
  if (thread >= vm.threads.size() || vm.threads[thread].life != Life::alive) return std::nullopt;
  const Label label = label_of(vm, thread);
  Narrator narrator(machine_, thread, joins_steps());
  vm.failure = {};
  const Outcome outcome = vm.step(thread);
  if (outcome == Outcome::disabled) return std::nullopt;
  if (is_outdated()) return Step{.fault = engine::outgrowth(0)};
  std::string key = fmt::format("{} {}", source, thread);
  for (const Decision& decision : vm.decisions) key += fmt::format(" {}", decision.taken);
  std::vector<Episode> episodes = narrator.finish(outcome);
  const auto [first, is_new] = account_numbers_.try_emplace(key, accounts_.size());
  std::vector<Step> parts;
  for (Episode& episode : episodes) {
    const engine::Word number = first->second + parts.size();
    const bool is_last = &episode == &episodes.back();
    Step& part = parts.emplace_back(Step{label_after(outcome, label), {{0, static_cast<std::int64_t>(number)}}});
    if (is_last && outcome != Outcome::moved) {
      part.fault = fault_of(outcome, vm.failure);
      part.faulty_value = vm.failure.value;
    } else {
      part.target = {episode.state | (is_last ? 0 : (number + 1) << 32U)};
    }
    if (is_new)
      accounts_.push_back({std::move(episode.description), vm.decisions, part.fault ? vm.failure : Failure{}});
    if (parts.size() > 1)
      sequels_[parts[parts.size() - 2].target[0]] = {part, is_last ? std::nullopt : std::optional(thread)};
  }
  return engine::joined(std::move(parts));
}

void JavaModel::for_each_step(StateView state, const std::function<void(const Step&)>& visit) const {
  const std::scoped_lock lock(mutex_);
  for (unsigned thread = 0; thread < process_count_ && !is_outdated(); ++thread) {
    std::vector<Decision> decisions;
    do {
      machine_.vm.decisions = decisions;
      const std::optional<Step> step = narrate(state[0], thread);
      decisions = machine_.vm.decisions;
      if (step && !is_outdated()) visit(*step);
    } while (advance(decisions) && !is_outdated());
  }
  if (is_outdated()) visit(Step{.fault = engine::outgrowth(0)});
}

std::optional<Step> JavaModel::step_like(StateView state, const Step& step) const {
  const std::scoped_lock lock(mutex_);
  const Account* account = account_of(engine::parts_of(step).front());
  if (account == nullptr || is_outdated()) return Model::step_like(state, step);
  machine_.vm.decisions = account->decisions;
  return narrate(state[0], thread_in(step.label));
}

void JavaModel::retake(StateView source, const Step& step) const { std::ignore = step_like(source, step); }

std::vector<engine::Stretch> JavaModel::stretches_from(StateView state, std::optional<std::uint32_t> holder) const {
  const std::scoped_lock lock(mutex_);
  if (const auto sequel = sequels_.find(state[0]); sequel != sequels_.end()) return {sequel->second};
  std::vector<engine::Stretch> stretches;
  if (holder) return stretches;
  for_each_step(state, [&](const Step& step) {
    stretches.push_back(
        {engine::parts_of(step).front(), step.parts.empty() ? std::nullopt : std::optional(thread_in(step.label))});
  });
  return stretches;
}

const JavaModel::Account* JavaModel::account_of(const Step& step) const {
  const std::scoped_lock lock(mutex_);
  return step.choices.empty() ? nullptr : &accounts_.at(step.choices.front().value);
}

const Failure& JavaModel::failure_of(const Step& step) const {
  static const Failure none{.message = "the search has to begin again"};
  const std::scoped_lock lock(mutex_);
  if (const Account* account = account_of(engine::parts_of(step).back())) return account->failure;
  const engine::FaultId fault = step.fault.value_or(engine::excluded_step);
  const std::size_t number = is_unsupported(fault) ? reason_of_unsupported(fault) : static_cast<std::uint32_t>(fault);
  return number < faults_.size() ? faults_[number] : none;
}

engine::StepDescription JavaModel::describe_step(const Step& step, StateView /*source*/) const {
  const Account* account = account_of(engine::parts_of(step).front());
  return account != nullptr ? account->description : engine::StepDescription{.place = failure_of(step).place};
}

engine::FaultDescription JavaModel::describe_fault(const Step& step) const {
  const Failure& failure = failure_of(step);
  return {failure.kind, failure.message, failure.place};
}

std::vector<engine::Remark> JavaModel::remarks_on_fault(const Step& step, StateView /*source*/) const {
  return failure_of(step).remarks;
}

std::vector<engine::NamedValue> JavaModel::describe_state(StateView state) const {
  const std::scoped_lock lock(mutex_);
  return Names(machine_in(state)).values;
}

std::string JavaModel::describe_deadlock(StateView state) const {
  const std::scoped_lock lock(mutex_);
  return describe_standstill(machine_in(state)).message;
}

std::vector<engine::Remark> JavaModel::remarks_on_deadlock(StateView state) const {
  const std::scoped_lock lock(mutex_);
  return describe_standstill(machine_in(state)).remarks;
}

std::uint32_t JavaModel::deadlock_signature(StateView state) const {
  const std::scoped_lock lock(mutex_);
  Machine& vm = machine_in(state);
  std::uint32_t signature = 0;
  for (const Thread& thread : vm.threads) {
    if (const Site site = vm.site_of(thread); site.code != nullptr)
      signature += identity_hash_from(site.code->id, site.line);
  }
  return signature;
}

std::uint32_t JavaModel::host_word(StateView state) const { return StoredMachine::host_word(store_, state[0]); }

std::string JavaModel::evaluate(const std::string& expression, StateView state) const {
  const std::scoped_lock lock(mutex_);
  return conditions_->value_of(expression, machine_in(state));
}

}  // namespace hanrei::java
