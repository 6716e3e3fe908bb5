#include <fmt/format.h>

#include "cli/commands.hpp"
#include "methods/conflicts/conflict_tests.hpp"
#include "report/test_sheets.hpp"
#include "report/trace_file.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

std::string format_of_tests(const Options& options) {
  const bool to_console = writes_to_console(options);
  std::string format = options.format;
  if (format.empty()) format = to_console ? "md" : extension_of(options.output);
  if (format.starts_with('.')) format.erase(0, 1);
  if (!is_one_of(format, {"xlsx", "csv", "md", "json"}))
    throw InputError({options.output}, "cannot tell the format from the file's name",
                     "end it in .xlsx, .csv, .md or .json");
  if (format == "xlsx" && to_console) throw InputError({}, "a workbook needs a file", "name one with -o");
  return format;
}

void write_suite(const methods::TestSuite& suite, const std::string& format, const Job& job) {
  const Options& options = job.options;
  if (format == "xlsx") {
    write_workbook(test_sheets(suite, options.language), options.output);
    return;
  }
  const std::string text = format == "json"  ? report::to_trace_file(suite, saved_runs_for(options))
                           : format == "csv" ? to_csv(test_sheets(suite, options.language))
                                             : to_markdown(test_sheets(suite, options.language));
  if (writes_to_console(options)) {
    job.console.out << text;
  } else {
    write_file(options.output, text);
  }
}

// The report marks each target in the user's text.
engine::Exhibit coverage_of(const methods::TestSuite& suite) {
  engine::Exhibit exhibit{"targets", "What the tests cover", {"target", "first test"}, {}, true};
  exhibit.rows.reserve(suite.targets.size());
  for (const auto& [text, place] : suite.targets)
    exhibit.rows.push_back({{text, "none"}, place, engine::Tone::doubtful});
  for (const methods::TestCase& test : suite.cases) {
    for (const std::size_t number : test.covers) {
      engine::Exhibit::Row& row = exhibit.rows[number];
      if (std::exchange(row.tone, engine::Tone::good) != engine::Tone::good) row.cells.back() = test.name;
    }
  }
  return exhibit;
}

}  // namespace

void run_tests(Job& job) {
  const std::string format = format_of_tests(job.options);
  job.load(job.options.request);
  const methods::TestSuite suite =
      job.options.criterion == methods::Criterion::orders
          ? methods::generate_conflict_tests(job.problem, job.options.search, job.budget, job.result.diagnostics)
          : generate_tests(job.problem, job.options.criterion, job.options.search, job.budget);
  write_suite(suite, format, job);

  engine::Result& result = job.result;
  for (const std::size_t number : suite.uncovered) {
    const auto& [text, place] = suite.targets[number];
    result.diagnostics.push_back(
        {Severity::warning, place,
         fmt::format("{}: {}", suite.limit ? "no test was found for" : "no test can cover", text), "uncovered"});
  }
  std::size_t steps = 0;
  for (const methods::TestCase& test : suite.cases) steps += test.trace.steps.size();
  result.suite = {std::string(name_of(suite.criterion)), suite.cases.size(), steps, suite.targets.size(),
                  suite.targets.size() - suite.uncovered.size()};
  result.limit = suite.limit;
  if (!job.options.report.empty()) result.exhibits.push_back(coverage_of(suite));
}

}  // namespace hanrei::cli
