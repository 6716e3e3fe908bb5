#pragma once

#include <span>
#include <variant>

#include "methods/replaying/saved_run.hpp"
#include "methods/test_generation/test_suite.hpp"
#include "report/wording.hpp"

namespace hanrei::cli {

inline constexpr std::string_view program_description =
    "hanrei checks a design exhaustively, and shows how it can go wrong.";
inline constexpr std::string_view exit_statuses = "0 holds, 1 violated, 2 error, 3 inconclusive.";

enum class Command : std::uint8_t {
  check,
  lint,
  translate,
  prompt,
  replay,
  tests,
  conflicts,
  conform,
  suggest,
  prove,
  mutate,
  strengthen,
  extract,
  start,
  doctor,
  completion,
  manual
};

struct Options {
  Command command = Command::check;
  std::string command_name;
  std::vector<std::string> given;  // the options on the command line, by name; "--" if arguments follow that
  engine::Request request;
  engine::SearchOptions search;
  Limits limits;
  std::string notation;
  std::vector<std::string> avoided;
  std::vector<std::string> passed;
  methods::Criterion criterion = methods::Criterion::transitions;
  report::Language language = report::Language::english;
  std::string format;
  std::vector<std::string> words;  // to be completed
  std::string saved_runs;
  methods::SavedRuns saved;  // what that file holds
  std::string output;
  std::string report;
  std::string junit;
  std::string trace;
  std::string checkpoint;
  bool output_may_be_folder = false;
  bool has_thread_count = false;
  bool json = false;
  bool verbose = false;
};

// The text that --help or --version asks for.
struct Help {
  std::string text;
};

// Throws InputError for bad usage.
std::variant<Options, Help> parse_options(std::span<const std::string> arguments);

// What parse_options() accepts, for the manual page and for completion.
struct OptionHelp {
  std::vector<std::string> names;  // none for an operand
  std::string value;               // empty for a flag
  std::vector<std::string> choices;
  std::string description;

  friend bool operator==(const OptionHelp&, const OptionHelp&) = default;
};

struct CommandHelp {
  std::string name;
  std::string description;
  std::vector<OptionHelp> options;
};

std::vector<CommandHelp> describe_commands();

}  // namespace hanrei::cli
