#include "cli/commands.hpp"

namespace hanrei::cli {

void run_lint(Job& job) { job.notation->lint(job.options.request, job.budget, job.result.diagnostics); }

}  // namespace hanrei::cli
