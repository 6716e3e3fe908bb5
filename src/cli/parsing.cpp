#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/applicability.hpp"
#include "cli/declarations.hpp"
#include "support/host.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

[[noreturn]] void refuse_extras(const CLI::App& command, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::App* subcommand : command.get_subcommands({})) known.push_back(subcommand->get_name());
  if (!known.empty() && !word.starts_with('-'))
    throw InputError({}, "unknown command " + quoted_text(word), did_you_mean(word, known));
  const std::string name = word.starts_with("--") ? word.substr(0, word.find('=')) : word.substr(0, 2);
  std::vector<std::string> takers;
  for (const CommandHelp& other : describe_commands()) {
    const auto has_name = [&](const OptionHelp& option) { return std::ranges::count(option.names, name) > 0; };
    if (std::ranges::any_of(other.options, has_name)) takers.push_back(other.name);
  }
  if (known.empty() && !takers.empty()) refuse(name, "'" + command.get_name() + "'", takers);
  if (known.empty() && !word.starts_with('-'))
    throw InputError({}, fmt::format("'{}' has no use for {}", command.get_name(), quoted_text(word)), "see --help");
  for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
  throw InputError({}, "unknown option " + quoted_text(word),
                   near_miss(word, known) ? did_you_mean(word, known) : "see --help");
}

// One of these is a better thing to tell than the error that follows from it.
void refuse_strange_options(const CLI::App& app) {
  for (const CLI::App* command : app.get_subcommands()) {
    for (const std::string& extra : app.remaining(true)) {
      if (extra.starts_with('-') && extra != "--") refuse_extras(*command, extra);
    }
  }
}

std::variant<Options, Help> parse(std::span<const std::string> arguments, bool dashes_end_files) {
  Options options;
  options.search.threads = 0;
  CLI::App app(std::string(program_description), "hanrei");
  app.footer(fmt::format("Exit status: {}", exit_statuses));
  app.set_version_flag("--version", "hanrei " HANREI_VERSION);
  app.allow_extras()->require_subcommand(0, 1);
  declare_commands(app, options);

  std::vector<std::string> words(arguments.begin(), arguments.end());
  if (words.size() > 3 && words[0] == "completion" && words[2] == "--") {  // these may be anything, even empty
    options.words.assign(words.begin() + 3, words.end());
    words.resize(2);
  }
  // Options may stand before the command too.
  const auto commands = app.get_subcommands({});
  const auto command = std::ranges::find_first_of(words, commands, {}, {}, &CLI::App::get_name);
  if (command != words.end() && words.front().starts_with('-')) std::rotate(words.begin(), command, command + 1);
  if (const auto dashes = std::ranges::find(words, "--"); dashes_end_files && dashes != words.end()) {
    options.request.arguments.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    return Help{text.str()};
  } catch (const CLI::ParseError& error) {
    refuse_strange_options(app);
    // Before any file, "--" only ends the options.
    if (options.request.paths.empty() && !options.request.arguments.empty()) return parse(arguments, false);
    throw InputError({}, error.what(), "see --help");
  }
  const auto chosen = app.get_subcommands();
  for (const std::string& extra : app.remaining(true)) {
    if (extra != "--") refuse_extras(chosen.empty() ? app : *chosen.front(), extra);
  }
  if (chosen.empty()) throw InputError({}, "no command was given", "try 'hanrei check design.xlsx', or --help");
  options.command_name = chosen.front()->get_name();
  for (const CLI::Option* option : chosen.front()->get_options()) {
    if (option->count() > 0 && !option->get_positional()) options.given.push_back(option->get_name());
  }
  if (!options.request.arguments.empty()) options.given.emplace_back("--");
  options.request.only_evaluates = options.command == Command::prompt && options.request.expression;
  options.output_may_be_folder |= options.command == Command::strengthen || options.command == Command::translate ||
                                  options.command == Command::extract;
  // The rest of the time is for shortening what it finds.
  if (options.search.hunt) options.search.hunt = 0.9 * options.limits.time.value_or(usual_hunt / 0.9);
  options.has_thread_count = options.search.threads != 0;
  if (options.search.threads == 0) options.search.threads = std::min(usable_cores(), most_threads);
  return options;
}

}  // namespace

std::variant<Options, Help> parse_options(std::span<const std::string> arguments) { return parse(arguments, true); }

std::vector<CommandHelp> describe_commands() {
  Options unused;
  CLI::App app;
  declare_commands(app, unused);
  std::vector<CommandHelp> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    CommandHelp& help = commands.emplace_back(CommandHelp{command->get_name(), command->get_description()});
    for (const CLI::Option* option : command->get_options()) {
      OptionHelp& entry = help.options.emplace_back(OptionHelp{.description = option->get_description()});
      for (const std::string& name : option->get_snames()) entry.names.push_back("-" + name);
      for (const std::string& name : option->get_lnames()) entry.names.push_back("--" + name);
      if (option->get_items_expected_max() > 0)
        entry.value = option->get_positional() ? option->get_name() : option->get_type_name();
      const std::string type = option->get_type_name();
      for (const std::string_view word : contains(type, "|") ? split(type, '|') : std::vector<std::string_view>{})
        entry.choices.emplace_back(word);
    }
  }
  return commands;
}

}  // namespace hanrei::cli
