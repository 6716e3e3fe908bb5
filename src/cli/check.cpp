#include "cli/commands.hpp"
#include "engine/verify.hpp"
#include "methods/narrowing/narrowing.hpp"
#include "report/progress_line.hpp"
#include "support/text.hpp"

namespace hanrei::cli {

void run_check(Job& job) {
  const Options& options = job.options;
  if (options.passed.size() > methods::most_passed_conditions)
    throw InputError({}, "--through can be given at most " + counted(methods::most_passed_conditions, "time"));
  engine::Request request = options.request;
  request.conditions = options.avoided;
  std::ranges::copy(options.passed, std::back_inserter(request.conditions));
  job.load(request);
  const engine::Problem& problem = job.problem;

  report::ProgressLine line(job.console.errors);
  engine::SearchOptions search = options.search;
  if (job.console.errors_is_terminal) search.progress = [&](const engine::Statistics& now) { line.update(now); };
  if (request.conditions.empty()) {
    job.adopt(verify(*problem.models, problem.goals, search, job.budget));
    return;
  }
  if (problem.conditions.size() != request.conditions.size())
    throw InputError({}, "--avoid and --through need conditions on states, which this notation does not have");
  const auto middle = problem.conditions.begin() + std::ssize(options.avoided);
  const methods::Narrowing narrowing{{problem.conditions.begin(), middle}, {middle, problem.conditions.end()}};
  job.adopt(verify_narrowed(*problem.models, problem.goals, narrowing, search, job.budget));
  for (const std::string& text : options.avoided) job.result.assumptions.push_back("never " + single_line(text));
  for (const std::string& text : options.passed) job.result.assumptions.push_back("only after " + single_line(text));
}

}  // namespace hanrei::cli
