#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/applicability.hpp"
#include "cli/declarations.hpp"
#include "cli/notations.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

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
  if (CLI::Option* known = command.get_option_no_throw(setting.name)) {
    if (!contains(known->get_description(), setting.help))
      known->description(known->get_description() + ". " + setting.help);
    return;
  }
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
      if (!applies(setting, command.get_name(), *notation)) continue;
      add_setting(command, options, setting);
      command.get_option(setting.name)->group("Options of some notations");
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
  std::vector<std::string> inputs;
  for (const engine::Notation* notation : all_notations()) {
    if (applies(command.get_name(), *notation)) inputs.push_back(title_of(*notation));
  }
  command.add_option("FILE", options.request.paths, "Files or a folder: " + listed(inputs))->required()->type_name("");
  add_json_flag(command, options);
  command.add_flag("-v,--verbose", options.verbose, "Leave nothing out of long lists and traces");
  add_choice(
      command, "--notation", {"tables", "promela", "csp", "java", "vdm", "eventb"},
      [&](const std::string& name) { options.notation = name; }, "The notation, where the extension does not tell it");
  command
      .add_option("--encoding", options.request.encoding, "The encoding of text input, such as cp932 (default: utf-8)")
      ->type_name("NAME");
  if (!is_one_of(command.get_name(), {"prove", "extract"}))
    add_list(command, "-D", options.request.definitions, "NAME=VALUE", "Set a constant, a macro or a system property");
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
  command.add_flag_callback("--no-reduction", [&] { options.request.reduce = false; }, "Keep the plain state space");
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
  if (command.get_name() == "conform") return;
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

void add_trace_option(CLI::App& command, Options& options, const std::string& what = "the counterexamples") {
  command.add_option("--trace", options.trace, "Also save " + what + ", for 'replay'")->type_name("FILE.json");
}

void add_verdict_options(CLI::App& command, Options& options) {
  if (command.get_name() != "conflicts")
    command.add_flag("--fair", options.search.fair, "Count only runs that are weakly fair to every process");
  add_report_options(command, options);
  add_trace_option(command, options);
  add_engine_options(command, options);
}

void add_narrowing_options(CLI::App& command, Options& options) {
  command.add_flag("--keep-going", options.search.keep_going,
                   "Search on past a violation, and list one for each cause");
  add_list(command, "--avoid", options.avoided, "CONDITION",
           "Search only runs on which this is never true, or for CSPm, without these events");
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
                  "CSPm: the process (default: MAIN, or that of the first assertion)")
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
  add_report_options(command, options);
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
      {"--root", "CLASS", "Java: an aggregate or a service to make a machine of (default: all that are found)"});
}

void add_extract_options(CLI::App& command, Options& options) {
  command
      .add_option("-o,--output", options.output,
                  "A folder for Rodin, with the text beside it, or a .eventb file (default: standard output)")
      ->type_name("PATH");
  add_report_options(command, options);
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

}  // namespace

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
  add_expression_option(check, options, "VDM: evaluate it under every schedule and loose choice");
  add_narrowing_options(check, options);
  add_verdict_options(check, options);
  check.add_option("--checkpoint", options.checkpoint, "Save the search here as it goes, and go on from what is here")
      ->type_name("FOLDER");
  check
      .add_flag_callback(
          "--hunt", [&] { options.search.hunt = usual_hunt; },
          "Look for a fault without storing the states, for a minute or --time-limit; it never says 'holds'")
      ->excludes("--checkpoint");

  add_report_options(add_reader(Command::lint, "lint", "Read a design and report static findings, without a search"),
                     options);

  CLI::App& prompt = add_reader(Command::prompt, "run", "Step through a design at a prompt, or evaluate an expression");
  add_process_option(prompt, options);
  add_expression_option(prompt, options, "Only give its value; for a design, in the initial state");
  add_report_options(prompt, options);
  add_trace_option(prompt, options, "the run that was made at the prompt");

  CLI::App& replay =
      add_reader(Command::replay, "replay", "Take saved runs again, and see whether their faults are gone");
  add_expression_option(replay, options, "In place of the saved one");
  add_list(replay, "--property", options.request.properties, "NAME", "Only the runs of this name (default: all)");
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
  add_trace_option(prove, options, "which obligations are refuted");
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
  add_choice(
      translate, "--to", {"promela", "csp", "dot", "hoa", "java", "eventb"},
      [&](const std::string& format) { options.format = format; },
      "The format: promela and csp for tables, hoa for Promela, java for VDM++, eventb for Event-B, dot for a diagram")
      ->required();
  add_process_option(translate, options);
  add_expression_option(translate, options, "VDM++: also write a class Main that evaluates it");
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

}  // namespace hanrei::cli
