#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "cli/commands.hpp"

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
  std::ios::sync_with_stdio(false);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const hanrei::cli::Console console{
      std::cin,
      std::cout,
      std::cerr,
      isatty(STDIN_FILENO) != 0,
      isatty(STDOUT_FILENO) != 0,
      isatty(STDERR_FILENO) != 0,
      std::getenv("NO_COLOR") == nullptr};  // NOLINT(concurrency-mt-unsafe): there is one thread
  return hanrei::cli::run(arguments, console, &interrupted);
}
