#include "cli/commands.hpp"
#include "engine/verify.hpp"
#include "report/progress_line.hpp"

namespace hanrei::cli {

void run_check(const Job& job) {
  const engine::Problem problem = job.notation.load(job.options.request, job.budget, job.result.diagnostics);
  report::ProgressLine line(job.console.errors);
  engine::SearchOptions search = job.options.search;
  if (job.console.errors_is_terminal) search.progress = [&](const engine::Statistics& now) { line.update(now); };
  engine::Result result = verify(*problem.models, problem.goals, search, job.budget);
  std::ranges::move(result.diagnostics, std::back_inserter(job.result.diagnostics));
  result.diagnostics = std::move(job.result.diagnostics);
  job.result = std::move(result);
}

}  // namespace hanrei::cli
