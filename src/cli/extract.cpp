#include "bridges/extraction/extraction.hpp"
#include "cli/commands.hpp"
#include "support/files.hpp"

namespace hanrei::cli {

void run_extract(Job& job) {
  const Options& options = job.options;
  const bool to_console = writes_to_console(options);
  const extraction::Extraction found = extraction::extract(options.request, job.budget, job.result.diagnostics);
  const std::string text = to_text(found.project);
  if (to_console) {
    job.console.out << text;
    return;
  }
  if (eventb::is_text_path(options.output)) {
    write_file(options.output, text);
  } else {
    std::vector<TextFile> files = to_rodin_files(found.project);
    files.push_back({"model.eventb", text});
    write_folder(options.output, files, job.inputs);
  }
  job.adopt(result_of(found));
}

}  // namespace hanrei::cli
