#include <fmt/format.h>

#include <algorithm>

#include "cli/applicability.hpp"
#include "cli/commands.hpp"
#include "cli/notations.hpp"
#include "cli/ranks.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

void execute(Job& job) {
  switch (job.options.command) {
    case Command::check: run_check(job); break;
    case Command::lint: run_lint(job); break;
    case Command::translate: run_export(job); break;
    case Command::prompt: run_prompt(job); break;
    case Command::replay: run_replay(job); break;
    case Command::tests: run_tests(job); break;
    case Command::conflicts: run_conflicts(job); break;
    case Command::conform:
    case Command::suggest: run_conform(job); break;
    case Command::prove: run_prove(job); break;
    case Command::mutate: run_mutate(job); break;
    case Command::strengthen: run_strengthen(job); break;
    case Command::extract: run_extract(job); break;
    case Command::start: run_new(job); break;
    case Command::doctor: run_doctor(job); break;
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

void carry_out(Options& options, const Console& console, engine::Result& result) {
  const Budget budget(options.limits);
  Job job{options, budget, console, result};
  const auto prepare = [&] {
    if (!options.request.paths.empty()) {
      if (options.command == Command::replay) adopt_saved_options(options);
      job.notation = &notation_for(options);
      refuse_what_does_not_apply(options, *job.notation);
    }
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
                           command == Command::conflicts || command == Command::conform ||
                           (result.summary && command != Command::prompt);
  const bool to_errors = !has_verdict || result.verdict() == engine::Verdict::error;
  const report::TerminalStyle style{
      console.allows_colour && (to_errors ? console.errors_is_terminal : console.out_is_terminal),
      options.verbose || command == Command::lint};
  std::ostream& out = to_errors ? console.errors : console.out;
  Diagnostics shown = result.diagnostics;
  if ((to_errors || command == Command::replay) && !options.verbose)
    std::erase_if(shown, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::note; });
  report::write_diagnostics(shown, style, out);
  report::write_exhibits(result, style, out);
  report::write_checks(result, style, out);
  if (result.value) console.out << printable(*result.value) << '\n';
  if (!to_errors || result.limit || result.suite || result.summary) report::write_summary(result, style, out);
}

int status_once_written(int status, const Console& console) {
  if (console.out.flush()) return status;
  console.errors << "error: cannot write to standard output\n";
  return static_cast<int>(engine::Verdict::error);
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
  engine::Cluster* const cluster = console.cluster;
  const bool speaks = cluster == nullptr || cluster->leads();
  if (const auto* help = std::get_if<Help>(&parsed)) {
    if (cluster != nullptr) part_from_ranks(*cluster, result);
    if (speaks) console.out << help->text;
    return status_once_written(0, console);
  }
  auto& options = std::get<Options>(parsed);
  options.limits.interrupted = interrupted;
  if (is_understood && cluster != nullptr) fit_to_rank(options, *cluster);
  if (is_understood && cluster != nullptr && !ranks_share_search(options))
    result.diagnostics.push_back(
        {Severity::warning, {}, "ranks share only 'check' without --hunt, so the first does this alone", "not-shared"});
  if (is_understood && (speaks || ranks_share_search(options))) carry_out(options, console, result);
  if (cluster != nullptr) part_from_ranks(*cluster, result);
  // mpirun gives the status of the first rank that has one.
  if (!speaks) return 0;
  print(result, options, console);
  return status_once_written(static_cast<int>(result.verdict()), console);
}

}  // namespace hanrei::cli
