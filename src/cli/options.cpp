#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

#include "support/host.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

constexpr unsigned most_threads = 1024;

std::uint64_t parse_size(const std::string& text) {
  double amount = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
  const std::string written = lower_ascii(trim(end));
  std::string_view unit = written;
  remove_suffix(unit, {"ib", "b"});
  const std::size_t power = unit.empty()      ? 0
                            : unit.size() > 1 ? std::string::npos
                                              : std::string_view(" kmgt").find(unit);
  const double bytes = power == std::string::npos ? 0 : std::ldexp(amount, static_cast<int>(10 * power));
  if (!std::isfinite(bytes) || bytes < mebibyte || bytes > 1e18) {
    throw InputError({}, "--memory cannot be " + quoted_text(text), "write a size with its unit, such as 500M or 2G");
  }
  return static_cast<std::uint64_t>(bytes);
}

Seconds parse_seconds(const std::string& text) {
  double seconds = 0;
  const std::string_view unit = std::from_chars(text.data(), text.data() + text.size(), seconds).ptr;
  if (!is_one_of(unit, {"", "s"}) || !std::isfinite(seconds) || seconds <= 0) {
    throw InputError({}, "--time-limit cannot be " + quoted_text(text), "write a number of seconds above zero");
  }
  return Seconds(seconds);
}

void add_common_options(CLI::App& command, Options& options) {
  command
      .add_option("FILE", options.request.paths, "A Promela model, a workbook, Markdown, or CSV files or their folder")
      ->required()
      ->type_name("");
  command.add_flag("--json", options.json, "Write one JSON object, and nothing else, to standard output");
  command.add_flag("-v,--verbose", options.verbose, "Leave nothing out of long lists and traces");
  command.add_option("--notation", options.notation, "The notation, where the extension does not tell it")
      ->type_name("NAME");
  command
      .add_option("--encoding", options.request.encoding, "The encoding of text input, such as cp932 (default: utf-8)")
      ->type_name("NAME");
  command.add_option("-D", options.request.definitions, "Set a constant or macro")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command
      .add_option_function<std::string>(
          "--memory", [&](const std::string& text) { options.limits.memory = parse_size(text); },
          "Stop at this much memory, such as 2G (default: what is free)")
      ->type_name("SIZE");
  command
      .add_option_function<std::string>(
          "--time-limit", [&](const std::string& text) { options.limits.time = parse_seconds(text); },
          "Stop after this long (default: no limit)")
      ->type_name("SECONDS");
}

void add_model_options(CLI::App& command, Options& options) {
  command
      .add_option("--property", options.request.properties,
                  "Only this property; 'safety' is the built-in checks (default: all)")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_flag("!--no-reduction", options.request.reduce, "Keep the plain state space");
}

void add_search_options(CLI::App& command, Options& options) {
  using engine::CompilePolicy;
  command.add_flag("--keep-going", options.search.keep_going, "Search on past a violation, and list the distinct ones");
  command.add_flag("--fair", options.search.fair, "Count only runs that are weakly fair to every process");
  command.add_option("--threads", options.search.threads, "(default: every usable core)")
      ->type_name("N")
      ->check(CLI::Range(1U, most_threads));
  command
      .add_option_function<std::string>(
          "--compile",
          [&](const std::string& when) {
            options.search.compile = when == "never"    ? CompilePolicy::never
                                     : when == "always" ? CompilePolicy::always
                                                        : CompilePolicy::automatic;
          },
          "Compile the model to machine code (default: auto, once the search lasts)")
      ->type_name("WHEN")
      ->check(CLI::IsMember({"auto", "never", "always"}));
}

[[noreturn]] void refuse_extras(const CLI::App& command, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::App* subcommand : command.get_subcommands({})) known.push_back(subcommand->get_name());
  if (!known.empty() && !word.starts_with('-'))
    throw InputError({}, "unknown command " + quoted_text(word), did_you_mean(word, known));
  for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
  throw InputError({}, "unknown option " + quoted_text(word),
                   near_miss(word, known) ? did_you_mean(word, known) : "see --help");
}

}  // namespace

std::variant<Options, Help> parse_options(std::span<const std::string> arguments) {
  Options options;
  options.search.threads = 0;
  CLI::App app("hanrei checks a design exhaustively, and shows how it can go wrong.", "hanrei");
  app.footer("Exit status: 0 holds, 1 violated, 2 error, 3 inconclusive.");
  app.set_version_flag("--version", "hanrei " HANREI_VERSION);
  app.allow_extras()->require_subcommand(0, 1);
  const auto add_command = [&](Command command, const std::string& name, const std::string& job) -> CLI::App& {
    CLI::App& subcommand = *app.add_subcommand(name, job)->callback([&options, command] { options.command = command; });
    add_common_options(subcommand, options);
    return subcommand;
  };
  CLI::App& check = add_command(Command::check, "check", "Verify a design");
  add_model_options(check, options);
  add_search_options(check, options);
  add_command(Command::lint, "lint", "Read a design and report static findings, without a search");
  CLI::App& translate = add_command(Command::translate, "export", "Translate a design");
  add_model_options(translate, options);
  translate.add_option("--to", options.target, "promela or dot for tables, hoa for Promela")
      ->type_name("FORMAT")
      ->required();
  translate.add_option("-o,--output", options.output, "Where to write it (default: standard output)")
      ->type_name("PATH");

  // Options may stand before the command too.
  std::vector<std::string> words(arguments.begin(), arguments.end());
  const auto command =
      std::ranges::find_if(words, [](const std::string& word) { return is_one_of(word, {"check", "lint", "export"}); });
  if (command != words.end() && words.front().starts_with('-')) std::rotate(words.begin(), command, command + 1);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    return Help{text.str()};
  } catch (const CLI::ParseError& error) {
    throw InputError({}, error.what(), "see --help");
  }
  const auto chosen = app.get_subcommands();
  for (const std::string& extra : app.remaining(true)) {
    if (extra != "--") refuse_extras(chosen.empty() ? app : *chosen.front(), extra);
  }
  if (chosen.empty()) throw InputError({}, "no command was given", "try 'hanrei check design.xlsx', or --help");
  if (options.search.threads == 0) options.search.threads = std::min(usable_cores(), most_threads);
  return options;
}

}  // namespace hanrei::cli
