#include "cli/commands.hpp"
#include "notations/eventb/project/listing.hpp"
#include "notations/eventb/proof/proving.hpp"

namespace hanrei::cli {

eventb::Project Job::read_eventb() {
  eventb::Project project = eventb::read_project(options.request.paths, options.request.encoding);
  problem.original = eventb::source_of(project);
  return project;
}

void run_prove(Job& job) {
  eventb::Prover prover(job.budget, job.options.search.threads);
  job.adopt(prove_project(job.read_eventb(), job.options.request, prover));
}

}  // namespace hanrei::cli
