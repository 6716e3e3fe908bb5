#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

#include "cli/notations.hpp"
#include "support/host.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

constexpr unsigned most_threads = 1024;
constexpr Seconds usual_hunt{60};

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

// Its value is one of a few words, which the type's name lists for --help, the manual and completion.
CLI::Option* add_choice(CLI::App& command, const std::string& name, const std::vector<std::string>& words,
                        const std::function<void(const std::string&)>& choose, const std::string& help) {
  const auto check_and_choose = [=](const std::string& word) {
    if (std::ranges::count(words, lower_ascii(word)) == 0)
      throw InputError({}, name + " cannot be " + quoted_text(word), did_you_mean(word, words));
    choose(lower_ascii(word));
  };
  return command.add_option_function<std::string>(name, check_and_choose, help)
      ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

void add_list(CLI::App& command, const std::string& name, std::vector<std::string>& list, const std::string& value,
              const std::string& help) {
  command.add_option(name, list, help)->type_name(value)->allow_extra_args(false);
}

void add_json_flag(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Write one JSON object, and nothing else, to standard output");
}

void add_setting(CLI::App& command, Options& options, const engine::Setting& setting) {
  if (command.get_option_no_throw(setting.name) != nullptr) return;
  const auto set = [&options, name = setting.name](const std::string& value) {
    options.request.settings.push_back({name, value});
  };
  if (setting.value.empty()) {
    command.add_flag_callback(setting.name, [set] { set(""); }, setting.help);
  } else if (contains(setting.value, "|")) {
    const std::vector<std::string_view> words = split(setting.value, '|');
    add_choice(command, setting.name, {words.begin(), words.end()}, set, setting.help);
  } else {
    command.add_option(setting.name)->description(setting.help)->type_name(setting.value)->take_all()->each(set);
  }
}

void add_notations_settings(CLI::App& command, Options& options) {
  for (const engine::Notation* notation : all_notations()) {
    for (const engine::Setting& setting : notation->settings()) {
      if (setting.commands.empty() || std::ranges::count(setting.commands, command.get_name()) > 0)
        add_setting(command, options, setting);
    }
  }
}

void add_expression_option(CLI::App& command, Options& options, const std::string& help) {
  command
      .add_option_function<std::string>(
          "-e", [&](const std::string& text) { options.request.expression = text; }, help)
      ->type_name("EXPRESSION");
}

void add_common_options(CLI::App& command, Options& options) {
  command
      .add_option("FILE", options.request.paths,
                  "A Promela model, a CSPm script, a workbook, Markdown, or CSV files or their folder")
      ->required()
      ->type_name("");
  add_json_flag(command, options);
  command.add_flag("-v,--verbose", options.verbose, "Leave nothing out of long lists and traces");
  command.add_option("--notation", options.notation, "The notation, where the extension does not tell it")
      ->type_name("NAME");
  command
      .add_option("--encoding", options.request.encoding, "The encoding of text input, such as cp932 (default: utf-8)")
      ->type_name("NAME");
  add_list(command, "-D", options.request.definitions, "NAME=VALUE", "Set a constant or macro");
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
  add_notations_settings(command, options);
}

void add_reduction_flag(CLI::App& command, Options& options) {
  command.add_flag("!--no-reduction", options.request.reduce, "Keep the plain state space");
}

void add_model_options(CLI::App& command, Options& options) {
  add_list(command, "--property", options.request.properties, "NAME",
           "Only this property; 'safety' is the built-in checks (default: all)");
  add_reduction_flag(command, options);
}

void add_threads_option(CLI::App& command, Options& options) {
  command
      .add_option_function<std::string>(
          "--threads",
          [&](const std::string& text) {
            const std::int64_t threads = parse_integer(text).value_or(0);
            if (threads < 1 || threads > most_threads)
              throw InputError({}, "--threads cannot be " + quoted_text(text),
                               fmt::format("give 1 to {}", most_threads));
            options.search.threads = static_cast<unsigned>(threads);
          },
          "How many to search with (default: every usable core)")
      ->type_name("N");
}

void add_engine_options(CLI::App& command, Options& options) {
  using engine::CompilePolicy;
  add_threads_option(command, options);
  add_choice(
      command, "--compile", {"auto", "never", "always"},
      [&](const std::string& when) {
        options.search.compile = when == "never"    ? CompilePolicy::never
                                 : when == "always" ? CompilePolicy::always
                                                    : CompilePolicy::automatic;
      },
      "When to compile the model to machine code (default: auto, once the search lasts)");
}

void add_report_options(CLI::App& command, Options& options) {
  command.add_option("--report", options.report, "Also write a report, as one page of HTML")->type_name("FILE.html");
  command.add_option("--junit", options.junit, "Also write the verdicts for a build server")->type_name("FILE.xml");
}

void add_verdict_options(CLI::App& command, Options& options) {
  command.add_flag("--fair", options.search.fair, "Count only runs that are weakly fair to every process");
  add_report_options(command, options);
  command.add_option("--trace", options.trace, "Also save the counterexamples, for 'replay'")->type_name("FILE.json");
  add_engine_options(command, options);
}

void add_narrowing_options(CLI::App& command, Options& options) {
  command.add_flag("--keep-going", options.search.keep_going,
                   "Search on past a violation, and list one for each cause");
  add_list(command, "--avoid", options.avoided, "CONDITION", "Search only runs on which this is never true");
  add_list(command, "--through", options.passed, "CONDITION", "Count only what happens once this has been true");
}

void add_language_option(CLI::App& command, Options& options) {
  add_choice(
      command, "--language", {"en", "ja"},
      [&](const std::string& code) {
        options.language = code == "ja" ? report::Language::japanese : report::Language::english;
      },
      "Of the headings (default: en)");
}

void add_output_option(CLI::App& command, Options& options) {
  command.add_option("-o,--output", options.output, "Where to write it (default: standard output)")->type_name("PATH");
}

void add_process_option(CLI::App& command, Options& options) {
  command
      .add_option("--process", options.request.process,
                  "Of a CSPm script (default: MAIN, or that of the first assertion)")
      ->type_name("EXPRESSION");
}

void add_tests_options(CLI::App& command, Options& options) {
  using methods::Criterion;
  add_process_option(command, options);
  add_choice(
      command, "--cover", {"states", "transitions", "pairs", "0-switch", "1-switch"},
      [&](const std::string& what) {
        options.criterion = what == "states"                         ? Criterion::states
                            : is_one_of(what, {"pairs", "1-switch"}) ? Criterion::pairs
                                                                     : Criterion::transitions;
      },
      "What of each machine to cover; 0-switch is transitions (the default), and 1-switch pairs of them");
  command
      .add_flag_callback(
          "--conflicts", [&] { options.criterion = Criterion::orders; },
          "Cover each order in which the events of a conflict can happen")
      ->excludes("--cover");
  add_output_option(command, options);
  add_choice(
      command, "--to", {"xlsx", "csv", "md", "json"}, [&](const std::string& format) { options.format = format; },
      "The format (default: by the extension, or md)");
  add_language_option(command, options);
  add_reduction_flag(command, options);
  add_engine_options(command, options);
}

void add_prover_options(CLI::App& command, Options& options, std::string_view usual_time) {
  add_setting(
      command, options,
      {"--solver-time", "SECONDS", fmt::format("For each solver on each obligation (default: {})", usual_time)});
  add_threads_option(command, options);
  add_report_options(command, options);
}

void add_root_option(CLI::App& command, Options& options) {
  add_setting(
      command, options,
      {"--root", "CLASS", "Of Java: an aggregate or a service to make a machine of (default: all that are found)"});
}

void add_extract_options(CLI::App& command, Options& options) {
  command
      .add_option("-o,--output", options.output,
                  "A folder for Rodin, with the text beside it, or a .eventb file (default: standard output)")
      ->type_name("PATH");
  add_root_option(command, options);
}

void add_strengthen_options(CLI::App& command, Options& options) {
  add_root_option(command, options);
  command
      .add_option("-o,--output", options.output,
                  "Write a copy with the new invariants: a folder for Rodin, or a .eventb file; for Java, a patch")
      ->type_name("PATH");
  add_setting(command, options, {"--jml", "", "Java: let the patch add JML, and not checkInvariants()"});
  add_setting(command, options, {"--interactive", "", "Accept or reject each proposal"});
  add_setting(command, options,
              {"--slice", "VARIABLES", "Analyse only an abstraction over these, separated by commas"});
  add_setting(command, options, {"--most", "N", "Propose at most this many invariants (default: 20)"});
  add_setting(command, options, {"--effort", "SECONDS", "Stop looking for more after this long (default: 40)"});
  add_threads_option(command, options);
  add_report_options(command, options);
}

void declare_commands(CLI::App& app, Options& options) {
  const auto add_command = [&](Command command, const std::string& name, const std::string& job) -> CLI::App& {
    return *app.add_subcommand(name, job)->callback([&options, command] { options.command = command; });
  };
  const auto add_reader = [&](Command command, const std::string& name, const std::string& job) -> CLI::App& {
    CLI::App& subcommand = add_command(command, name, job);
    if (command == Command::replay) add_process_option(subcommand, options);
    if (command == Command::replay)
      subcommand.add_option("TRACE", options.saved_runs, "From --trace, 'tests' or the prompt")
          ->required()
          ->type_name("");
    add_common_options(subcommand, options);
    return subcommand;
  };
  CLI::App& check = add_reader(Command::check, "check", "Verify a design");
  add_model_options(check, options);
  add_expression_option(check, options, "Of VDM: evaluate it under every schedule and loose choice");
  add_narrowing_options(check, options);
  add_verdict_options(check, options);
  check.add_option("--checkpoint", options.checkpoint, "Save the search here as it goes, and go on from what is here")
      ->type_name("FOLDER");
  check
      .add_flag_callback(
          "--hunt", [&] { options.search.hunt = usual_hunt; },
          "Look for a fault without storing the states, for a minute or --time-limit; it never says 'holds'")
      ->excludes("--checkpoint");

  add_reader(Command::lint, "lint", "Read a design and report static findings, without a search");

  CLI::App& prompt = add_reader(Command::prompt, "run", "Step through a design at a prompt, or evaluate an expression");
  add_process_option(prompt, options);
  add_expression_option(prompt, options, "Only give its value; for a design, in the initial state");
  add_report_options(prompt, options);

  CLI::App& replay =
      add_reader(Command::replay, "replay", "Take saved runs again, and see whether their faults are gone");
  add_expression_option(replay, options, "In place of the saved one");
  add_verdict_options(replay, options);
  add_tests_options(add_reader(Command::tests, "tests", "Write test cases that cover a design"), options);

  CLI::App& conflicts = add_reader(Command::conflicts, "conflicts",
                                   "Find where controllers compete, and try every order of their events");
  add_reduction_flag(conflicts, options);
  add_verdict_options(conflicts, options);

  CLI::App& prove = add_reader(Command::prove, "prove", "Discharge the proof obligations of Event-B");
  add_list(prove, "--property", options.request.properties, "NAME",
           "Only the obligations with this name, event, label or kind (default: all)");
  add_prover_options(prove, options, "2");
  add_prover_options(
      add_reader(Command::mutate, "mutate", "Score the invariants of an Event-B machine against mutants"), options,
      "0.5");
  add_strengthen_options(add_reader(Command::strengthen, "strengthen",
                                    "Propose stronger invariants for an Event-B machine, or for Java classes"),
                         options);

  add_extract_options(add_reader(Command::extract, "extract", "Derive Event-B machines from Java domain code"),
                      options);

  CLI::App& conform =
      add_reader(Command::conform, "conform", "Compare a decision table or a state table with Java code");
  conform.add_flag("--suggest")->description("Only draft the Actions table from the code");
  conform.callback(
      [&options, &conform] { options.command = conform.count("--suggest") > 0 ? Command::suggest : Command::conform; });
  add_model_options(conform, options);
  add_narrowing_options(conform, options);
  conform
      .add_option("-o,--output", options.output, "Write the counterexample as a JUnit test; with --suggest, the draft")
      ->type_name("FILE");
  add_verdict_options(conform, options);

  CLI::App& translate = add_reader(Command::translate, "export", "Translate a design");
  add_model_options(translate, options);
  translate
      .add_option("--to", options.format,
                  "The format: hoa for Promela, java for VDM++, eventb for Event-B; the others for tables")
      ->type_name("promela|csp|dot|hoa|java|eventb")
      ->required();
  add_expression_option(translate, options, "Of VDM++: also write a class Main that evaluates it");
  add_output_option(translate, options);

  CLI::App& start = add_command(Command::start, "new", "Write a small design to start from");
  start.add_option("FILE", options.output, "A new .xlsx or .md file")->required()->type_name("");
  add_language_option(start, options);
  add_json_flag(start, options);

  add_json_flag(
      add_command(Command::doctor, "doctor", "Say which optional programs were found, and how to get the rest"),
      options);

  CLI::App& completion =
      add_command(Command::completion, "completion", "Print what a shell needs to complete hanrei's arguments");
  add_choice(
      completion, "SHELL", {"bash", "zsh", "fish"}, [&](const std::string& shell) { options.format = shell; },
      "For instance, put this in ~/.bashrc: eval \"$(hanrei completion bash)\"")
      ->required();
  add_command(Command::manual, "manual", "Print the manual page, for 'man -l -'");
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
    // Before any file, "--" only ends the options.
    if (options.request.paths.empty() && !options.request.arguments.empty()) return parse(arguments, false);
    throw InputError({}, error.what(), "see --help");
  }
  const auto chosen = app.get_subcommands();
  for (const std::string& extra : app.remaining(true)) {
    if (extra != "--") refuse_extras(chosen.empty() ? app : *chosen.front(), extra);
  }
  if (chosen.empty()) throw InputError({}, "no command was given", "try 'hanrei check design.xlsx', or --help");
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
