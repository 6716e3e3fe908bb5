#include <fmt/format.h>

#include <array>

#include "cli/commands.hpp"
#include "notations/csp/csp.hpp"
#include "notations/promela/promela.hpp"
#include "notations/tables/tables.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

const engine::Notation& notation_for(const Options& options) {
  const std::array notations{&tables::notation(), &promela::notation(), &csp::notation()};
  const auto& paths = options.request.paths;
  for (const auto& path : paths) {
    if (std::error_code error; !std::filesystem::exists(path, error)) {
      throw InputError({path}, error ? "cannot read the file: " + error.message() : "there is no such file or folder");
    }
  }
  std::vector<std::string> names;
  std::vector<std::string_view> inputs;
  for (const engine::Notation* notation : notations) {
    const auto claims = [&](const auto& path) { return notation->claims(path); };
    if (options.notation.empty() ? std::ranges::all_of(paths, claims)
                                 : lower_ascii(options.notation) == notation->name())
      return *notation;
    names.emplace_back(notation->name());
    inputs.push_back(notation->inputs());
  }
  if (!options.notation.empty())
    throw InputError({}, "unknown notation " + quoted_text(options.notation), did_you_mean(options.notation, names));
  const auto is_unclaimed = [&](const auto& path) {
    return std::ranges::none_of(notations, [&](const auto* notation) { return notation->claims(path); });
  };
  const auto culprit = std::ranges::find_if(paths, is_unclaimed);
  throw InputError({culprit == paths.end() ? paths.back() : *culprit}, "cannot tell the notation from the file's name",
                   fmt::format("hanrei reads {}; save it as one of these, or use --notation", fmt::join(inputs, "; ")));
}

void execute(Job& job) {
  switch (job.options.command) {
    case Command::check: run_check(job); break;
    case Command::lint: run_lint(job); break;
    case Command::translate: run_export(job); break;
    case Command::prompt: run_prompt(job); break;
    case Command::replay: run_replay(job); break;
    case Command::tests: run_tests(job); break;
    case Command::conflicts: run_conflicts(job); break;
    case Command::start: run_new(job); break;
    case Command::completion: run_completion(job); break;
    case Command::manual: run_manual(job); break;
  }
}

// Whatever goes wrong becomes part of the result.
bool succeeds(engine::Result& result, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const InputError& error) {
    result.diagnostics.insert(result.diagnostics.end(), error.faults().begin(), error.faults().end());
  } catch (const LimitReached& reached) {
    result.limit = reached.limit();
  } catch (const std::bad_alloc&) {
    result.limit = Limit::memory;
  } catch (const std::exception& error) {
    result.diagnostics.push_back({Severity::error,
                                  {},
                                  fmt::format("a fault in hanrei itself, not in the design: {}", error.what()),
                                  "internal"});
  }
  return false;
}

void carry_out(const Options& options, const Console& console, engine::Result& result) {
  const Budget budget(options.limits);
  Job job{options, budget, console, result};
  const auto prepare = [&] {
    if (!options.request.paths.empty()) job.notation = &notation_for(options);
    check_outputs(job);
  };
  if (!succeeds(result, prepare)) return;
  succeeds(result, [&] { execute(job); });
  // Also after bad input, so that no report of an earlier run is left to pass for this one's.
  succeeds(result, [&] { write_outputs(job); });
}

void print(const engine::Result& result, const Options& options, const Console& console) {
  if (options.json) {
    report::write_json(result, console.out);
    return;
  }
  const Command command = options.command;
  const bool has_verdict = command == Command::check || command == Command::lint || command == Command::replay ||
                           command == Command::conflicts;
  const bool to_errors = !has_verdict || result.verdict() == engine::Verdict::error;
  const report::TerminalStyle style{
      console.allows_colour && (to_errors ? console.errors_is_terminal : console.out_is_terminal),
      options.verbose || command == Command::lint};
  std::ostream& out = to_errors ? console.errors : console.out;
  Diagnostics shown = result.diagnostics;
  if ((to_errors || command == Command::replay) && !options.verbose)
    std::erase_if(shown, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::note; });
  report::write_diagnostics(shown, style, out);
  report::write_checks(result, style, out);
  if (result.value) console.out << printable(*result.value) << '\n';
  if (!to_errors || result.limit || result.suite) report::write_summary(result, style, out);
}

}  // namespace

void Job::adopt(engine::Result found) const {
  std::ranges::move(found.diagnostics, std::back_inserter(result.diagnostics));
  found.diagnostics = std::move(result.diagnostics);
  result = std::move(found);
}

int run(std::span<const std::string> arguments, const Console& console, const std::atomic<bool>* interrupted) {
  std::variant<Options, Help> parsed = Options{.json = std::ranges::count(arguments, "--json") > 0};
  engine::Result result;
  const bool is_understood = succeeds(result, [&] { parsed = parse_options(arguments); });
  if (const auto* help = std::get_if<Help>(&parsed)) {
    console.out << help->text;
    return 0;
  }
  auto& options = std::get<Options>(parsed);
  options.limits.interrupted = interrupted;
  if (is_understood) carry_out(options, console, result);
  print(result, options, console);
  if (console.out.flush()) return static_cast<int>(result.verdict());
  console.errors << "error: cannot write to standard output\n";
  return static_cast<int>(engine::Verdict::error);
}

}  // namespace hanrei::cli
