#include "bridges/conformance/conformance.hpp"
#include "cli/commands.hpp"
#include "notations/eventb/project/project.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::cli {

void run_export(Job& job) {
  const Options& options = job.options;
  const bool to_console = writes_to_console(options);
  const std::string target = lower_ascii(options.format);
  const bool is_eventb_text = target == "eventb" && (to_console || eventb::is_text_path(options.output));
  if (const auto files = is_eventb_text ? std::nullopt
                                        : job.notation->translate_to_folder(options.request, target, job.budget,
                                                                            job.result.diagnostics)) {
    if (to_console) throw InputError({}, "--to " + target + " writes several files", "name a folder with -o");
    write_folder(options.output, *files, job.inputs);
    return;
  }
  const bool draws_code = target == "dot" && job.notation->name() == "java";
  const std::string text = draws_code
                               ? conformance::draw_code(options.request, job.budget, job.result.diagnostics)
                               : job.notation->translate(options.request, target, job.budget, job.result.diagnostics);
  if (to_console) {
    job.console.out << text;
  } else {
    write_file(options.output, text);
  }
}

}  // namespace hanrei::cli
