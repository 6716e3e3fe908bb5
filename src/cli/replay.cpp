#include <fmt/format.h>

#include "cli/commands.hpp"
#include "methods/replaying/recheck.hpp"
#include "report/trace_file.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

using Runs = std::vector<const methods::SavedRun*>;

Runs chosen_runs(const Options& options) {
  if (options.saved.runs.empty())
    throw InputError({options.saved_runs}, "there is no run in this trace",
                     "what wrote it had no counterexample or test case to save");
  std::vector<engine::Goal> names;
  names.reserve(options.saved.runs.size());
  for (const methods::SavedRun& run : options.saved.runs) names.push_back({.name = run.name});
  Runs runs;
  for (const std::size_t number : select_goals(names, options.request.properties))
    runs.push_back(&options.saved.runs[number]);
  return runs;
}

// What the command that found these faults now says of their checks.
engine::Result searched_again(Job& job, const Runs& faults, bool selects) {
  const auto is_race = [](const methods::SavedRun* run) { return run->has_run && run->fault == engine::Kind::race; };
  const bool is_of_conflicts = std::ranges::any_of(faults, is_race);
  Options options = job.options;
  const bool is_of_code = job.notation->name() == "conformance";
  options.search.keep_going = is_of_code;  // so that the same rule comes up, if it still can
  options.request.properties.clear();
  for (const methods::SavedRun* run : selects && !is_of_conflicts ? faults : Runs{})
    options.request.properties.push_back(run->name);
  engine::Result result;
  Job again{options, job.budget, job.console, result, job.notation};
  if (options.saved.is_of_proofs) {
    run_prove(again);
  } else if (is_of_conflicts) {
    run_conflicts(again);
  } else if (is_of_code) {
    run_conform(again);
  } else {
    run_check(again);
  }
  if (!job.problem.original) job.problem.original = again.problem.original;
  return result;
}

engine::Check verdict_on(const methods::SavedRun& fault, const engine::Result& now) {
  const auto found = std::ranges::find(now.checks, fault.name, &engine::Check::name);
  if (found == now.checks.end())
    return {.name = fault.name,
            .reason = now.limit ? describe(*now.limit)
                                : "the model has no check called " + quoted_text(fault.name) + " any more"};
  engine::Check check = *found;
  if (check.verdict == engine::Verdict::holds) check.reason = "the fault is gone";
  if (check.violations.empty()) return check;
  const auto same = std::ranges::find(check.violations, fault.message, &engine::Violation::message);
  check.reason = same != check.violations.end() ? "the fault is still there" : "the check still fails, in another way";
  check.violations = {same != check.violations.end() ? *same : found->violations.front()};
  return check;
}

engine::Result current_verdicts(Job& job, const Runs& faults) {
  try {
    return searched_again(job, faults, true);
  } catch (const InputError&) {
    // One of the checks may be gone. Any other error comes again.
    return searched_again(job, faults, false);
  }
}

}  // namespace

void adopt_saved_options(Options& options) {
  const methods::SavedRuns& saved = options.saved = report::read_trace_file(options.saved_runs);
  const engine::Request given = options.request;
  engine::Request& request = options.request;
  for (const std::string& definition : saved.definitions) {
    const auto name_of = [](const std::string& text) { return text.substr(0, text.find('=')); };
    if (std::ranges::count(given.definitions, name_of(definition), name_of) == 0)
      request.definitions.push_back(definition);
  }
  if (!request.expression) request.expression = saved.expression;
  if (request.arguments.empty()) request.arguments = saved.arguments;
  if (request.process.empty()) request.process = saved.process;
  for (const engine::NamedValue& setting : saved.settings) {
    if (!given.setting(setting.name)) request.settings.push_back(setting);
  }
  request.reduce = saved.reduces;
  options.search.fair |= saved.fair;
  options.avoided = saved.avoided;
  options.passed = saved.passed;
}

void run_replay(Job& job) {
  const Options& options = job.options;
  if (options.saved.is_of_proofs && job.notation->name() != "eventb")
    throw InputError({options.saved_runs}, "this trace is of 'prove'", "name the Event-B machine after it");
  const Runs runs = chosen_runs(options);
  Runs others;
  std::ranges::copy_if(runs, std::back_inserter(others), [](const auto* run) { return !is_shown_by_its_run(*run); });
  std::optional<methods::RoomyModel> model;
  if (others.size() < runs.size()) {
    engine::Request request = options.request;
    request.properties.clear();
    const auto is_trap = [](const auto* run) { return run->fault == engine::Kind::reachability; };
    if (std::ranges::any_of(runs, is_trap)) request.conditions = options.avoided;
    if (job.notation->name() == "csp") request.reduce &= options.avoided.empty() && options.passed.empty();
    job.load(request);
    model.emplace(methods::plain_model_of(*job.problem.models));
  }
  const engine::Result now = others.empty() ? engine::Result{} : current_verdicts(job, others);
  const bool is_program = job.notation->name() == "java" || options.request.setting("--via-java");
  const auto listed = is_program ? methods::Listed::eventful_lines : methods::Listed::every_step;
  std::vector<engine::Check> checks;
  checks.reserve(runs.size());
  for (const methods::SavedRun* run : runs)
    checks.push_back(model && is_shown_by_its_run(*run)
                         ? recheck(job.problem, *model, *run, options.search, job.budget, listed)
                         : verdict_on(*run, now));
  // This command cannot leave runs out, so it proposes nothing to avoid.
  for (engine::Check& check : checks) {
    for (engine::Violation& violation : check.violations) violation.exclusion.clear();
  }
  job.result.checks = std::move(checks);
  if (others.empty()) return;
  std::ranges::copy_if(now.diagnostics, std::back_inserter(job.result.diagnostics),
                       [](const Diagnostic& found) { return found.severity == Severity::error; });
  job.result.assumptions = now.assumptions;
  job.result.summary = {"passed",
                        fmt::format("{} replayed, and {} looked for again", counted(runs.size() - others.size(), "run"),
                                    counted(others.size(), "fault"))};
}

}  // namespace hanrei::cli
