#pragma once

#include "engine/result.hpp"

namespace hanrei::methods {

// A run in the user's words, which outlive a change to the model as its states and labels do not.
struct SavedRun {
  std::string name;                   // of the check, if it is a counterexample
  std::optional<engine::Kind> fault;  // none for a run that is only to be repeated, such as a test case
  std::string message;
  engine::Trace trace;
  bool has_run = true;  // not if the fault is that no run exists, or a proof found it
};

struct SavedRuns {
  std::vector<std::string> definitions;  // NAME=VALUE
  bool fair = false;
  std::vector<SavedRun> runs;
  std::vector<std::string> avoided;       // by the search that found them
  std::optional<std::string> expression;  // these three are those of the Request
  std::vector<std::string> arguments;
  std::vector<engine::NamedValue> settings;
  std::vector<std::string> passed;
  std::string process;
  bool reduces = true;
  bool is_of_proofs = false;
};

}  // namespace hanrei::methods
