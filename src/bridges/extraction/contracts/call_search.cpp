#include "bridges/extraction/contracts/call_search.hpp"

#include <fmt/format.h>

#include "engine/verify.hpp"
#include "notations/java/model/models.hpp"
#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

constexpr Seconds longest_search{15};
constexpr std::string_view broken_mark = "broken #";

// Notes what the driver tells. Only one thread searches.
class Logbook final : public java::Host {
 public:
  java::HostReply call(int op, std::int64_t number, const std::string* text, std::uint32_t /*thread*/,
                       std::uint32_t& /*word*/) const override {
    if (op == offers && text != nullptr) moves[number] = *text;
    if (op == walked && text != nullptr) walks[number] = *text;
    if (op == starts) started = number;
    if (op == returns) returned.insert(number);
    return {};
  }

  // The driver's choices are its only calls of getInt.
  [[nodiscard]] std::string calls_in(const engine::Trace& trace) const {
    std::vector<std::string> calls;
    for (const engine::TraceStep& step : trace.steps) {
      for (const auto& [name, value] : step.description.inputs) {
        if (name.starts_with("getInt")) calls.push_back(moves[parse_integer(value).value_or(-1)]);
      }
    }
    return fmt::format("{}", fmt::join(calls, "; "));
  }

  mutable std::map<std::int64_t, std::string> moves;
  mutable std::map<std::size_t, std::string> walks;  // that broke each invariant
  mutable std::optional<std::size_t> started;
  mutable std::set<std::size_t> returned;

 private:
  static constexpr int offers = 0;
  static constexpr int starts = 1;
  static constexpr int returns = 2;
  static constexpr int walked = 3;
};

std::vector<std::string> words_of(const CallPlan& plan) {
  std::vector<std::string> words{plan.subject,
                                 plan.checker,
                                 fmt::format("{}", fmt::join(plan.invariants, ",")),
                                 std::to_string(plan.calls),
                                 std::to_string(plan.walks),
                                 fmt::format("{}", fmt::join(plan.numbers, ",")),
                                 fmt::format("{}", fmt::join(plan.implementations, ","))};
  for (const Method* method : plan.operations)
    words.push_back(fmt::format("{}{}", method->member.name, method->member.descriptor));
  return words;
}

}  // namespace

CallOutcome search_calls(const java::Overlay& program, const CallPlan& plan, const Budget& budget) {
  const auto driven = std::make_shared<java::Overlay>(program);
  driven->main_class = "hanrei/Driver";
  driven->arguments = words_of(plan);
  Limits limits = budget.limits();
  limits.time = std::min(longest_search, limits.time.value_or(Seconds::max()) - budget.elapsed());
  const Budget share(limits);
  const Logbook logbook;
  engine::Result result;
  try {
    java::JavaModels models(driven, {.check_races = false, .host = &logbook}, share);
    const engine::Goal safety;
    result = verify(models, {&safety, 1}, {}, share);
    engine::Result remarked;
    models.conclusion()(remarked);
    result.diagnostics = std::move(remarked.diagnostics);
  } catch (const LimitReached& reached) {
    result.limit = reached.limit();
  }
  budget.check();

  CallOutcome outcome;
  for (const std::size_t number : logbook.returned) outcome.returned.insert(plan.operations.at(number));
  if (logbook.started) outcome.culprit = plan.operations.at(*logbook.started);
  if (result.statistics)
    std::tie(outcome.states, outcome.transitions) =
        std::pair(result.statistics->states, result.statistics->transitions);
  std::erase_if(result.diagnostics, [](const Diagnostic& remark) { return remark.code != "sampled"; });
  outcome.remarks = std::move(result.diagnostics);
  if (result.verdict() == engine::Verdict::violated) {
    const engine::Violation& violation = result.checks.at(0).violations.at(0);
    const std::size_t mark = violation.message.find(broken_mark);
    outcome.kind = CallOutcome::Kind::stuck;
    outcome.text = violation.message;
    if (mark == std::string::npos || !violation.trace) return outcome;
    outcome.kind = CallOutcome::Kind::refuted;
    outcome.invariant = std::stoul(violation.message.substr(mark + broken_mark.size()));
    outcome.text = plan.walks > 0 ? logbook.walks[outcome.invariant] : logbook.calls_in(*violation.trace);
  } else if (result.limit) {
    outcome.kind = CallOutcome::Kind::too_large;
    outcome.text = "the search took too much time or memory";
  } else if (result.verdict() != engine::Verdict::holds) {
    outcome.kind = CallOutcome::Kind::stuck;
    outcome.text = result.checks.at(0).reason;
  }
  return outcome;
}

}  // namespace hanrei::contracts
