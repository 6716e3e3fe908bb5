#include "methods/conflicts/conflicts.hpp"

#include "cli/commands.hpp"
#include "report/progress_line.hpp"

namespace hanrei::cli {

void run_conflicts(Job& job) {
  job.load(job.options.request);
  // How the tables were read is for `check` and `lint` to tell; here it would bury what was inferred.
  if (!job.options.verbose)
    std::erase_if(job.result.diagnostics, [](const Diagnostic& note) { return note.code == "reading"; });
  report::ProgressLine line(job.console.errors);
  engine::SearchOptions search = job.options.search;
  if (job.console.errors_is_terminal) search.progress = [&](const engine::Statistics& now) { line.update(now); };
  job.adopt(methods::check_conflicts(job.problem, search, job.budget));
}

}  // namespace hanrei::cli
