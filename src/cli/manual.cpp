#include <fmt/format.h>

#include "cli/commands.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string entry_of(const OptionHelp& option) {
  const std::string value = option.choices.empty() ? option.value : fmt::format("{}", fmt::join(option.choices, "|"));
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", roff(fmt::format("{}", fmt::join(option.names, ", "))),
                     option.names.empty() || value.empty() ? "" : " ", roff(value), roff(option.description));
}

}  // namespace

void run_manual(Job& job) {
  std::ostream& out = job.console.out;
  const std::vector<CommandHelp> commands = describe_commands();
  std::vector<OptionHelp> shared = commands.front().options;
  for (const CommandHelp& command : commands) {
    if (is_one_of(command.name, {"new", "doctor", "completion", "manual"})) continue;
    std::erase_if(shared, [&](const OptionHelp& option) { return std::ranges::count(command.options, option) == 0; });
  }
  out << ".TH HANREI 1 \"\" \"hanrei " HANREI_VERSION "\"\n.nh\n.ad l\n.SH NAME\nhanrei \\- a model checker\n"
      << ".SH SYNOPSIS\n.B hanrei\n.I COMMAND\n.RI [ OPTION ...]\n.IR FILE ...\n.SH DESCRIPTION\n"
      << roff(program_description) << "\n.SH OPTIONS\nEvery command that reads a model takes these.\n";
  for (const OptionHelp& option : shared) out << entry_of(option);
  out << ".SH COMMANDS\n";
  for (const CommandHelp& command : commands) {
    out << ".SS " << command.name << '\n' << roff(command.description) << ".\n";
    for (const OptionHelp& option : command.options) {
      if (std::ranges::count(shared, option) == 0) out << entry_of(option);
    }
  }
  out << ".SH EXIT STATUS\n" << roff(exit_statuses) << "\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n";
}

}  // namespace hanrei::cli
