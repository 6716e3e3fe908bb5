#include "bridges/conformance/conformance.hpp"
#include "cli/commands.hpp"
#include "notations/eventb/project/project.hpp"
#include "report/dot.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

std::string translation(Job& job, const std::string& target) {
  const engine::Request& request = job.options.request;
  if (target == "dot" && job.notation->name() == "java")
    return conformance::draw_code(request, job.budget, job.result.diagnostics);
  if (target != "dot" || !is_one_of(job.notation->name(), {"promela", "csp"}))
    return job.notation->translate(request, target, job.budget, job.result.diagnostics);
  job.load(request);
  const std::vector<engine::Diagram> diagrams = job.problem.original->diagrams();
  if (diagrams.empty())
    throw InputError({request.paths.front()}, "there is no process to draw",
                     job.notation->name() == "csp" ? "name one with --process" : "");
  return report::to_dot(diagrams);
}

}  // namespace

void run_export(Job& job) {
  const Options& options = job.options;
  const bool to_console = writes_to_console(options);
  const std::string& target = options.format;
  const bool is_eventb_text = target == "eventb" && (to_console || eventb::is_text_path(options.output));
  if (const auto files = is_eventb_text ? std::nullopt
                                        : job.notation->translate_to_folder(options.request, target, job.budget,
                                                                            job.result.diagnostics)) {
    if (to_console) throw InputError({}, "--to " + target + " writes several files", "name a folder with -o");
    write_folder(options.output, *files, job.inputs);
    return;
  }
  const std::string text = translation(job, target);
  if (to_console) {
    job.console.out << text;
  } else {
    write_file(options.output, text);
  }
}

}  // namespace hanrei::cli
