#include "cli/commands.hpp"

namespace hanrei::cli {

void run_lint(Job& job) {
  job.notation->lint(job.options.request, job.budget, job.result.diagnostics);
  job.load_for_report();
}

}  // namespace hanrei::cli
