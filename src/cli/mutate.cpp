#include "cli/commands.hpp"
#include "notations/eventb/mutation/scoring.hpp"

namespace hanrei::cli {

void run_mutate(Job& job) {
  eventb::Prover prover(job.budget, job.options.search.threads);
  job.adopt(score_invariants(job.read_eventb(), job.options.request, prover, job.budget));
}

}  // namespace hanrei::cli
