#include <algorithm>

#include "bridges/conformance/conformance.hpp"
#include "cli/commands.hpp"
#include "report/grid.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

void suggest_actions(Job& job) {
  engine::Exhibit draft = conformance::suggest(job.options.request, job.budget, job.result.diagnostics);
  report::Grid grid{draft.title, {draft.columns}};
  for (const engine::Exhibit::Row& row : draft.rows) grid.rows.push_back(row.cells);
  const std::string extension = extension_of(job.options.output);
  if (job.options.json) job.result.exhibits.push_back(std::move(draft));
  if (extension == ".xlsx") {
    report::write_workbook({&grid, 1}, job.options.output);
  } else if (!job.options.output.empty() && job.options.output != "-") {
    write_file(job.options.output, extension == ".csv" ? report::to_csv({&grid, 1}) : report::to_markdown({&grid, 1}));
  } else if (!job.options.json) {
    job.console.out << report::to_markdown({&grid, 1});
  }
}

// Java wants a class to be named like its file.
void check_test_name(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  std::string_view rest = stem;
  while (const std::size_t length = word_character_length(rest)) rest.remove_prefix(length);
  if (file.extension() != ".java" || stem.empty() || !rest.empty() || is_digit(stem.front()))
    throw InputError({file}, "-o names the JUnit test that is written for a counterexample",
                     "give it the name of a class, as in -o OrderTest.java");
}

}  // namespace

void run_conform(Job& job) {
  const Options& options = job.options;
  if (options.command == Command::suggest) {
    suggest_actions(job);
    return;
  }
  engine::Request request = options.request;
  request.conditions = options.avoided;
  std::ranges::copy(options.passed, std::back_inserter(request.conditions));
  if (options.search.keep_going) request.settings.push_back({std::string(conformance::keep_going_setting), ""});
  if (!options.output.empty()) {
    check_test_name(options.output);
    request.settings.push_back({std::string(conformance::unit_test_setting), options.output});
  }
  job.load(request);
  job.verify_problem();
}

}  // namespace hanrei::cli
