#pragma once

#include <istream>
#include <ostream>

#include "cli/options.hpp"
#include "methods/replaying/saved_run.hpp"
#include "report/terminal.hpp"

namespace hanrei::eventb {
struct Project;
}

namespace hanrei::cli {

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& errors;
  bool in_is_terminal = false;
  bool out_is_terminal = false;
  bool errors_is_terminal = false;
  bool allows_colour = true;
  engine::Cluster* cluster = nullptr;  // if the program was started as several ranks
};

// What a command works with. It fills in `result`, which keeps the warnings so far if the command throws.
struct Job {
  const Options& options;
  const Budget& budget;
  const Console& console;
  engine::Result& result;
  const engine::Notation* notation = nullptr;  // null for a command that reads no model
  std::vector<std::filesystem::path> inputs;   // every file that is read, if anything may be written
  engine::Problem problem;

  void load(const engine::Request& request) { problem = notation->load(request, budget, result.diagnostics); }
  // Searches the problem, narrowed by --avoid and --through, whose conditions it must have.
  void verify_problem() const;
  // The report will show its source.
  eventb::Project read_eventb();
  // For a command that has not needed the model, so that the report can show the user's text.
  void load_for_report();
  // Keeps the diagnostics so far.
  void adopt(engine::Result found) const;
};

void run_check(Job& job);
void run_lint(Job& job);
void run_export(Job& job);
void run_prompt(Job& job);
void run_replay(Job& job);
void run_tests(Job& job);
void run_conflicts(Job& job);
void run_conform(Job& job);
void run_prove(Job& job);
void run_mutate(Job& job);
void run_strengthen(Job& job);
void run_extract(Job& job);
void run_new(Job& job);
void run_doctor(Job& job);
void run_completion(Job& job);
void run_manual(Job& job);

// Reads the trace file, and takes from it what the command line does not say otherwise.
void adopt_saved_options(Options& options);
// Refuses outputs that would overwrite an input or each other, or that have no folder, before any work is done.
void check_outputs(Job& job);
// Those of --report, --junit and --trace.
void write_outputs(const Job& job);
// With all that `replay` needs to load the same model, but no runs yet.
methods::SavedRuns saved_runs_for(const Options& options);
// Whether -o asks for standard output. Throws InputError if --json needs that.
bool writes_to_console(const Options& options);

// The whole program. It returns the exit status.
int run(std::span<const std::string> arguments, const Console& console, const std::atomic<bool>* interrupted);

}  // namespace hanrei::cli
