#include "bridges/conformance/conformance.hpp"
#include "cli/commands.hpp"
#include "methods/replaying/recheck.hpp"
#include "report/trace_file.hpp"

namespace hanrei::cli {

void run_replay(Job& job) {
  const Options& options = job.options;
  const methods::SavedRuns saved = report::read_trace_file(options.saved_runs);
  if (saved.runs.empty())
    throw InputError({options.saved_runs}, "there is no run in this trace",
                     "what wrote it had no counterexample or test case to save");

  engine::Request request = options.request;
  for (const std::string& definition : saved.definitions) {
    const auto name_of = [](const std::string& text) { return text.substr(0, text.find('=')); };
    if (std::ranges::count(options.request.definitions, name_of(definition), name_of) == 0)
      request.definitions.push_back(definition);
  }
  if (!request.expression) request.expression = saved.expression;
  if (request.arguments.empty()) request.arguments = saved.arguments;
  for (const engine::NamedValue& setting : saved.settings) {
    if (!options.request.setting(setting.name)) request.settings.push_back(setting);
  }
  if (std::ranges::count(saved.runs, engine::Kind::reachability, &methods::SavedRun::fault) > 0)
    request.conditions = saved.avoided;
  if (request.setting("--code")) job.notation = &conformance::notation();
  job.load(request);
  engine::SearchOptions search = options.search;
  search.fair |= saved.fair;
  methods::RoomyModel model = methods::plain_model_of(*job.problem.models);
  std::vector<engine::Check> checks;
  checks.reserve(saved.runs.size());
  for (const methods::SavedRun& run : saved.runs)
    checks.push_back(recheck(job.problem, model, run, search, job.budget));
  job.result.checks = std::move(checks);
}

}  // namespace hanrei::cli
