#include "notations/java/model/single_run.hpp"

#include <algorithm>

#include "notations/java/model/models.hpp"
#include "notations/java/model/naming.hpp"
#include "notations/java/natives/natives.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t most_error_output = 20'000;
constexpr std::int64_t nanoseconds_of_turn = 100'000;

class SingleRun final : public Observer {
 public:
  SingleRun(Runtime& runtime, engine::Terminal& terminal) : vm(runtime), terminal_(terminal) { vm.observer = this; }

  // Nothing if the threads come to a standstill.
  std::optional<Outcome> run() {
    for (;;) {
      vm.start_program();
      written_ = 0;
      errors.clear();
      if (const auto outcome = schedule(); outcome != Outcome::outdated) return outcome;
    }
  }

  // The program starts again if the boot heap changes under it, and then it has printed some of this already.
  void on_output(std::string_view text, bool is_error) override {
    if (is_error) {
      errors += text.substr(0, most_error_output - errors.size());
      return;
    }
    written_ += text.size();
    if (written_ > printed_) terminal_.print(text.substr(text.size() - (written_ - printed_)));
    printed_ = std::max(printed_, written_);
  }

  Machine vm;
  std::string errors;

 private:
  std::optional<Outcome> schedule() {
    std::size_t waiting = 0;
    for (std::size_t thread = 0; !vm.has_exited && vm.has_user_thread(); thread = (thread + 1) % vm.threads.size()) {
      vm.runtime.budget.check();
      const Outcome outcome = vm.threads[thread].life == Life::alive ? vm.step(thread) : Outcome::disabled;
      if (outcome == Outcome::moved) {
        waiting = 0;
        if (vm.threads[thread].wait == Wait::spin || vm.threads[thread].wait == Wait::turn)
          vm.clock += nanoseconds_of_turn;
      } else if (outcome != Outcome::disabled) {
        return outcome;
      } else if (++waiting == vm.threads.size()) {
        if (!skip_to_deadline()) return std::nullopt;
        waiting = 0;
      }
    }
    return Outcome::moved;
  }

  bool skip_to_deadline() {
    std::int64_t next = INT64_MAX;
    for (const Thread& thread : vm.threads) {
      if (thread.deadline > vm.clock) next = std::min(next, thread.deadline);
    }
    if (next > INT64_MAX / 2) return false;
    vm.clock = next;
    return true;
  }

  engine::Terminal& terminal_;
  std::size_t written_ = 0;
  std::size_t printed_ = 0;
};

}  // namespace

engine::Result run_once(std::shared_ptr<const Program> program, const std::optional<std::string>& expression,
                        const Budget& budget, engine::Terminal& terminal) {
  Runtime runtime(std::move(program), {.is_single_run = true}, jdk_natives(), budget);
  load_main(runtime);
  SingleRun run(runtime, terminal);
  const std::optional<Outcome> outcome = run.run();
  engine::Result result;
  const std::string errors = hanrei::decode(run.errors, "utf-8");
  for (const std::string_view line : split(errors, '\n')) {
    if (!line.empty())
      result.diagnostics.push_back({Severity::warning, {}, "System.err: " + std::string(line), "stderr"});
  }
  if (outcome == Outcome::moved) {
    if (expression) result.value = Conditions(runtime).value_of(*expression, run.vm);
    return result;
  }
  Failure failure = std::move(run.vm.failure);
  if (!outcome) {
    Standstill standstill = describe_standstill(run.vm);
    failure = {.kind = engine::Kind::deadlock, .message = standstill.message, .remarks = std::move(standstill.remarks)};
  }
  engine::Check& check = result.checks.emplace_back(engine::Check{"run", "the program ends normally"});
  if (outcome == Outcome::unsupported) {
    check.reason = failure.message;
    result.diagnostics.push_back({Severity::warning, failure.place, failure.message, "unfinished"});
  } else {
    check.verdict = engine::Verdict::violated;
    check.violations.push_back({.kind = failure.kind,
                                .message = failure.message,
                                .place = failure.place,
                                .remarks = std::move(failure.remarks)});
  }
  return result;
}

}  // namespace hanrei::java
