#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "cli/ranks.hpp"

namespace {

std::atomic<bool> interrupted = false;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables): for the handler

// The first signal asks for the figures so far; a second one ends the process at once.
void catch_once(int signal) {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

int main(int argc, char** argv) {
  catch_once(SIGINT);
  catch_once(SIGTERM);
  // A file past `ulimit -f` is then a full disk, which is reported, and not the end of the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  std::ios::sync_with_stdio(false);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  std::unique_ptr<hanrei::engine::Cluster> cluster;
  try {
    cluster = hanrei::cli::join_ranks();
  } catch (const hanrei::InputError& error) {
    hanrei::report::write_diagnostics(error.faults(), {}, std::cerr);
    return static_cast<int>(hanrei::engine::Verdict::error);
  }
  const hanrei::cli::Console console{
      std::cin, std::cout, std::cerr, isatty(STDIN_FILENO) != 0, isatty(STDOUT_FILENO) != 0, isatty(STDERR_FILENO) != 0,
      // To a rank, mpirun looks like a terminal even when it writes to a file.
      !cluster && std::getenv("NO_COLOR") == nullptr,  // NOLINT(concurrency-mt-unsafe): nothing sets a variable
      cluster.get()};
  return hanrei::cli::run(arguments, console, &interrupted);
}
