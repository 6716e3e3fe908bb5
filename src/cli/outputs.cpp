#include <unistd.h>

#include "cli/commands.hpp"
#include "report/html.hpp"
#include "report/junit.hpp"
#include "report/trace_file.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

namespace fs = std::filesystem;

std::string title_of(const engine::Request& request) {
  std::vector<std::string> names;
  names.reserve(request.paths.size());
  for (const fs::path& path : request.paths)
    names.push_back((path.has_filename() ? path : path.parent_path()).filename());
  return listed(names, 3);
}

methods::SavedRuns counterexamples_of(const engine::Result& result, const Options& options) {
  methods::SavedRuns saved = saved_runs_for(options);
  for (const engine::Check& check : result.checks) {
    for (const engine::Violation& violation : check.violations) {
      saved.runs.push_back({check.name, violation.kind, violation.message, violation.trace.value_or(engine::Trace{}),
                            violation.trace.has_value()});
    }
  }
  return saved;
}

}  // namespace

methods::SavedRuns saved_runs_for(const Options& options) {
  const engine::Request& request = options.request;
  return {.definitions = request.definitions,
          .fair = options.search.fair,
          .avoided = options.avoided,
          .expression = request.expression,
          .arguments = request.arguments,
          .settings = request.settings,
          .passed = options.passed,
          .process = request.process,
          .reduces = request.reduce,
          .is_of_proofs = options.command == Command::prove || options.saved.is_of_proofs};
}

void Job::load_for_report() {
  if (options.report.empty()) return;
  try {
    Diagnostics told;
    problem.original = notation->load(options.request, budget, told).original;
  } catch (const InputError&) {
    // Not all that can be read can be run. The findings then stand alone.
    problem.original.reset();
  }
}

bool writes_to_console(const Options& options) {
  if (!options.output.empty() && options.output != "-") return false;
  if (options.json) throw InputError({}, "--json needs standard output for itself", "name a file with -o");
  return true;
}

void check_outputs(Job& job) {
  const Options& options = job.options;
  std::vector<fs::path> outputs{options.output == "-" ? "" : options.output, options.report, options.junit,
                                options.trace};
  std::erase(outputs, fs::path());
  if (job.notation != nullptr && (!outputs.empty() || options.command == Command::prompt))
    job.inputs = job.notation->files(options.request);
  if (!options.saved_runs.empty()) job.inputs.emplace_back(options.saved_runs);
  std::vector<fs::path> seen;
  for (const fs::path& output : outputs) {
    refuse_to_overwrite(output, job.inputs);
    std::error_code ignored;
    const fs::path whole = fs::weakly_canonical(fs::absolute(output, ignored), ignored);
    if (fs::is_other(output, ignored)) continue;
    if (output == options.output && options.output_may_be_folder &&
        (fs::is_directory(whole, ignored) || !output.has_filename()))
      continue;
    if (job.notation != nullptr && !fs::is_directory(whole, ignored) && job.notation->claims(output)) {
      if (output != options.output)
        throw InputError({output}, "this is the name of a design", "name the output first, as in --report out.html");
      const auto is_its_folder = [&](const fs::path& input) {
        return fs::equivalent(input, whole.parent_path(), ignored);
      };
      if (std::ranges::any_of(options.request.paths, is_its_folder))
        throw InputError({output}, "in this folder, the output would be read as part of the design",
                         "choose another folder");
    }
    if (std::ranges::count(seen, whole) > 0) throw InputError({output}, "two outputs have this path", "choose another");
    if (fs::is_directory(whole, ignored)) throw InputError({output}, "this is a folder", "name a file");
    if (access(whole.parent_path().c_str(), W_OK) != 0)
      throw InputError({output}, "cannot write the file: its folder is missing, or may not be written to");
    seen.push_back(whole);
  }
}

void write_outputs(const Job& job) {
  const Options& options = job.options;
  const std::string title = title_of(options.request);
  if (!options.trace.empty() && options.command != Command::prompt && job.result.verdict() != engine::Verdict::error)
    write_file(options.trace, report::to_trace_file(counterexamples_of(job.result, options)));
  if (!options.junit.empty()) write_file(options.junit, report::to_junit(job.result, title));
  if (options.report.empty()) return;
  const engine::Original* original = job.problem.original.get();
  write_file(options.report,
             report::to_html(job.result, original != nullptr ? original->listing() : engine::Listing{},
                             original != nullptr ? original->diagrams() : std::vector<engine::Diagram>{}, title));
}

}  // namespace hanrei::cli
