#pragma once

#include <ostream>

#include "cli/options.hpp"

namespace hanrei::cli {

struct Console {
  std::ostream& out;
  std::ostream& errors;
  bool out_is_terminal = false;
  bool errors_is_terminal = false;
};

// What a command works with. It fills in `result`, which keeps the warnings so far if the command throws.
struct Job {
  const Options& options;
  const engine::Notation& notation;
  const Budget& budget;
  const Console& console;
  engine::Result& result;
};

void run_check(const Job& job);
void run_lint(const Job& job);
void run_export(const Job& job);

// The whole program. It returns the exit status.
int run(std::span<const std::string> arguments, const Console& console, const std::atomic<bool>* interrupted);

}  // namespace hanrei::cli
