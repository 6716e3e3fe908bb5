#include <cassert>

#include "cli/commands.hpp"
#include "cli/ranks.hpp"
#include "engine/large/checkpoint.hpp"
#include "engine/verify.hpp"
#include "methods/narrowing/narrowing.hpp"
#include "report/progress_line.hpp"
#include "support/text.hpp"

namespace hanrei::cli {

void Job::verify_problem() const {
  const std::size_t conditions = options.avoided.size() + options.passed.size();
  if (options.passed.size() > methods::most_passed_conditions)
    throw InputError({}, "--through can be given at most " + counted(methods::most_passed_conditions, "time"));
  assert(problem.conditions.size() == conditions);
  report::ProgressLine line(console.errors);
  engine::SearchOptions search = options.search;
  if (console.errors_is_terminal) search.progress = [&](const engine::Statistics& now) { line.update(now); };
  search.cluster = ranks_share_search(options) ? console.cluster : nullptr;
  const engine::Word identity = search.cluster != nullptr || !options.checkpoint.empty() ? identity_of(*this) : 0;
  if (search.cluster != nullptr) search.cluster->agree(identity, "command", budget);
  std::optional<engine::Checkpoint> checkpoint;
  if (!options.checkpoint.empty())
    search.checkpoint =
        &checkpoint.emplace(options.checkpoint, search.cluster == nullptr ? 0 : search.cluster->rank(), identity);
  if (conditions == 0) {
    adopt(verify(*problem.models, problem.goals, search, budget));
  } else {
    const auto middle = problem.conditions.begin() + std::ssize(options.avoided);
    const methods::Narrowing narrowing{{problem.conditions.begin(), middle}, {middle, problem.conditions.end()}};
    adopt(verify_narrowed(*problem.models, problem.goals, narrowing, search, budget));
  }
  if (checkpoint && checkpoint->restored_states > 0)
    result.diagnostics.push_back({Severity::note,
                                  {},
                                  "resumed from the checkpoint, past " + counted(checkpoint->restored_states, "state"),
                                  "resumed"});
  result.assumptions = problem.assumptions;
  for (const std::string& text : options.avoided) result.assumptions.push_back("never " + single_line(text));
  for (const std::string& text : options.passed) result.assumptions.push_back("only after " + single_line(text));
  if (problem.conclude) problem.conclude(result);
}

void run_check(Job& job) {
  const Options& options = job.options;
  engine::Request request = options.request;
  request.conditions = options.avoided;
  std::ranges::copy(options.passed, std::back_inserter(request.conditions));
  job.load(request);
  job.verify_problem();
}

}  // namespace hanrei::cli
