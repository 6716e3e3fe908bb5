#include "notations/java/model/models.hpp"

#include <algorithm>
#include <random>

#include "engine/verify.hpp"
#include "notations/java/natives/natives.hpp"

namespace hanrei::java {
namespace {

constexpr unsigned idle_runs_in_rehearsal = 12;
constexpr unsigned longest_rehearsed_run = 2000;
constexpr std::uint64_t rehearsal_effort = 4'000'000;
constexpr Seconds time_to_learn_for_replay{2};

// Random runs, from which the Runtime learns at once what would otherwise cost a restart of the search each.
class Rehearsal {
 public:
  Rehearsal(Runtime& runtime, bool has_watched_fields, std::uint64_t seed)
      : store_(runtime.budget), machine_(runtime, store_, has_watched_fields), random_(seed) {}

  void run() {
    const Runtime& runtime = machine_.vm.runtime;
    for (unsigned idle = 0; idle < idle_runs_in_rehearsal && effort_ < rehearsal_effort;) {
      const std::uint32_t epoch = runtime.epoch();
      walk();
      idle = runtime.epoch() == epoch ? idle + 1 : 0;
    }
  }

 private:
  void walk() {
    const Machine& vm = machine_.vm;
    // The first step is often a long preparation.
    const bool is_fresh = opening_ == 0 || boot_version_ != vm.runtime.boot_version();
    if (is_fresh) {
      boot_version_ = vm.runtime.boot_version();
      opening_ = 0;
      machine_.load(machine_.initial_state());
    } else {
      machine_.load(opening_);
    }
    unsigned thread = 0;
    const unsigned loyalty = 1 + random_() % 8;
    for (unsigned steps = 0; steps < longest_rehearsed_run && effort_ < rehearsal_effort; ++steps) {
      if (random_() % loyalty == 0) thread = random_();
      if (vm.has_exited || !move_someone(thread)) return;
      effort_ += vm.effort() + 20;
      if (opening_ == 0) machine_.load(opening_ = machine_.save());
    }
  }

  bool move_someone(unsigned& thread) {
    Machine& vm = machine_.vm;
    for (std::size_t tried = 0; tried < vm.threads.size(); ++tried, ++thread) {
      thread %= vm.threads.size();
      if (vm.threads[thread].life != Life::alive) continue;
      vm.decisions = {{random_()}, {random_()}};
      const Outcome outcome = vm.step(thread);
      if (outcome == Outcome::unsupported) effort_ = rehearsal_effort;
      if (outcome != Outcome::disabled) return outcome == Outcome::moved;
    }
    return false;
  }

  Store store_;
  StoredMachine machine_;
  std::mt19937_64 random_;
  std::uint32_t opening_ = 0;
  std::uint32_t boot_version_ = 0;
  std::uint64_t effort_ = 0;
};

}  // namespace

void load_main(Runtime& runtime) {
  try {
    const Method& main = runtime.method(runtime.program->main_class, "main", "([Ljava/lang/String;)V");
    if (!main.is(flag::is_static)) throw Unsupported{main.title() + " is not static"};
  } catch (const Unsupported& unsupported) {
    throw InputError({}, unsupported.what);
  }
}

JavaModels::JavaModels(std::shared_ptr<const Program> program, const MachineOptions& options, const Budget& budget)
    : runtime_(std::make_shared<Runtime>(std::move(program), options, jdk_natives(), budget)),
      conditions_(std::make_shared<Conditions>(*runtime_)) {
  load_main(*runtime_);
}

std::shared_ptr<const engine::Model> JavaModels::model_for(const engine::Demands& demands) {
  if (!std::exchange(has_searched_, true) && demands.every_step && demands.watched.empty()) learn_as_check_does();
  const MachineOptions& options = runtime_->options;
  return std::make_shared<JavaModel>(
      runtime_, conditions_, options.reduce && options.host == nullptr && !demands.cycles && !demands.every_step,
      demands.travels && options.host == nullptr);
}

// Where a step ends depends on what has been learnt, so a saved run is only followed by a model that knows the same.
void JavaModels::learn_as_check_does() {
  Limits limits = runtime_->budget.limits();
  limits.time = time_to_learn_for_replay;
  const engine::Goal safety;
  verify(*this, {&safety, 1}, {}, Budget(limits));
}

void JavaModels::enlarge(const engine::Outgrown& /*outgrown*/) {
  if (runtime_->most_threads() > 1) Rehearsal(*runtime_, !conditions_->empty(), ++rehearsals_).run();
}

std::function<void(engine::Result&)> JavaModels::conclusion() const {
  return [runtime = runtime_](engine::Result& result) {
    const Diagnostics remarks = runtime->remarks();
    result.diagnostics.insert(result.diagnostics.end(), remarks.begin(), remarks.end());
    if (std::ranges::count(remarks, "sampled", &Diagnostic::code) == 0) return;
    for (engine::Check& check : result.checks) {
      if (check.verdict != engine::Verdict::holds) continue;
      check.verdict = engine::Verdict::inconclusive;
      check.reason = "no fault was found, but some values were only sampled";
    }
  };
}

}  // namespace hanrei::java
