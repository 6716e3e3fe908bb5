#include "cli/commands.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::cli {

void run_export(const Job& job) {
  const Options& options = job.options;
  const bool to_console = options.output.empty() || options.output == "-";
  if (to_console && options.json)
    throw InputError({}, "--json needs standard output for itself", "name a file with -o");
  refuse_to_overwrite(options.output, job.notation.files(options.request));
  const std::string text =
      job.notation.translate(options.request, lower_ascii(options.target), job.budget, job.result.diagnostics);
  if (to_console) {
    job.console.out << text;
  } else {
    write_file(options.output, text);
  }
}

}  // namespace hanrei::cli
