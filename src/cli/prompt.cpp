#include <fmt/format.h>

#include <array>
#include <random>
#include <set>
#include <utility>

#include "cli/commands.hpp"
#include "cli/line_reader.hpp"
#include "cli/own_run.hpp"
#include "methods/stepping/walk.hpp"
#include "report/trace_file.hpp"
#include "report/trace_table.hpp"
#include "support/files.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

std::uint64_t number_in(std::string_view text, std::uint64_t least, std::uint64_t most, std::string_view what) {
  const auto number = parse_integer(normalize(text));
  if (!number || *number < 0 || std::cmp_less(*number, least) || std::cmp_greater(*number, most))
    throw InputError({}, fmt::format("{} cannot be {}", what, quoted_text(text)),
                     fmt::format("give {} to {}", least, most));
  return static_cast<std::uint64_t>(*number);
}

std::pair<std::string, std::string> first_word_and_rest(std::string_view text) {
  text = trim(text);
  const std::size_t end = std::min(text.find(' '), text.size());
  return {std::string(text.substr(0, end)), std::string(trim(text.substr(end)))};
}

class Prompt {
 public:
  explicit Prompt(Job& job)
      : job_(job),
        out_(job.console.out),
        style_{job.console.allows_colour && job.console.out_is_terminal, job.options.verbose},
        walk_(job.problem, job.budget) {}

  void save_to(const std::string& file) { save(file); }

  void converse() {
    const bool is_interactive = job_.console.in_is_terminal;
    if (is_interactive) out_ << "Type a step's number to take it, or 'help'. Tab completes.\n";
    if (walk_.start_count() > 1) out_ << counted(walk_.start_count(), "initial state") << "; 'reset N' picks one.\n";
    show_state("");
    show_steps("");
    LineReader reader(job_.console, [this](const std::string& typed) { return completions(typed); });
    for (int number = 1; !has_quit_; ++number) {
      const auto line = reader.read(fmt::format("{}> ", walk_.parts_in(walk_.length())));
      if (!line) return;
      try {
        obey(std::string(trim(*line)));
      } catch (const InputError& error) {
        // A script must not go on from a state that it does not expect.
        if (!is_interactive) throw InputError({"<stdin>", number}, error.what());
        write_diagnostics(error.faults(), style_, out_);
      }
    }
  }

 private:
  struct Verb {
    std::string_view name;
    std::string_view arguments;
    std::string_view help;
    void (Prompt::*act)(const std::string&);
  };

  static const std::array<Verb, 12> verbs;

  void obey(const std::string& line) {
    const auto [word, rest] = first_word_and_rest(line);
    if (const auto* verb = std::ranges::find(verbs, word, &Verb::name); verb != verbs.end()) {
      (this->*verb->act)(rest);
    } else if (line.empty()) {
      show_steps("");
    } else if (parse_integer(normalize(line)) || !choices_named(line).empty()) {
      take(line);
    } else {
      print(line);
    }
  }

  [[nodiscard]] std::vector<std::size_t> choices_named(const std::string& name) const {
    std::vector<std::size_t> choices;
    for (std::size_t choice = 0; choice < walk_.choice_count(); ++choice) {
      if (normalize(walk_.name_of(choice)) == normalize(name)) choices.push_back(choice);
    }
    return choices;
  }

  [[nodiscard]] std::vector<std::string> step_names() const {
    std::set<std::string> names;
    for (std::size_t choice = 0; choice < walk_.choice_count(); ++choice) names.insert(walk_.name_of(choice));
    return {names.begin(), names.end()};
  }

  [[nodiscard]] std::vector<std::string> completions(const std::string& typed) const {
    std::vector<std::string> lines;
    lines.reserve(verbs.size());
    for (const Verb& verb : verbs) lines.push_back(fmt::format("{}{}", verb.name, verb.arguments.empty() ? "" : " "));
    for (const std::string& name : step_names()) lines.push_back((typed.starts_with("take ") ? "take " : "") + name);
    if (typed.starts_with("print ")) {
      const std::string before = typed.substr(0, typed.find_last_of(" (!") + 1);
      for (const engine::NamedValue& named : walk_.values()) lines.push_back(before + named.name);
    } else if (const auto [word, start] = first_word_and_rest(typed); word == "load" && typed != word) {
      const std::filesystem::path folder = std::filesystem::path(start).parent_path();
      std::error_code ignored;
      for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored))
        lines.push_back("load " + (folder / entry.path().filename()).string() +
                        (entry.is_directory(ignored) ? "/" : ""));
    }
    std::erase_if(lines, [&](const std::string& line) {
      return !line.starts_with(typed) || (line == typed && line.ends_with(' '));
    });
    return lines;
  }

  void show_steps(const std::string& extent) {
    constexpr std::size_t most_shown = 30;
    const std::size_t count = walk_.choice_count();
    const std::size_t shown = extent == "all" || style_.everything ? count : std::min(count, most_shown);
    std::vector<std::vector<engine::TraceStep>> choices;
    choices.reserve(shown);
    for (std::size_t choice = 0; choice < shown; ++choice) choices.push_back(walk_.preview(choice));
    out_ << '\n';
    if (count == 0) out_ << "  No step can be taken; 'back' undoes one.\n";
    write_choices(choices, style_, out_);
    if (shown < count) out_ << fmt::format("  and {} more; 'steps all' shows them\n", with_commas(count - shown));
  }

  void show_state(const std::string& /*unused*/) { report::write_values("  state:", walk_.values(), out_); }
  void show_trace(const std::string& /*unused*/) { write_trace(walk_.trace(), style_, out_); }
  void print(const std::string& expression) { out_ << printable(walk_.evaluate(expression)) << '\n'; }
  void quit(const std::string& /*unused*/) { has_quit_ = true; }

  // The steps from this one on, what is wrong after them, and what can follow.
  void show_progress(std::size_t first) {
    write_steps(walk_.trace(first), walk_.parts_in(first), style_, out_);
    if (first == walk_.length()) show_state("");
    for (const engine::Check& check : walk_.faults()) write_fault(check, check.violations.front(), style_, out_);
    show_steps("");
  }

  void take(const std::string& step) {
    if (walk_.choice_count() == 0) throw InputError({}, "no step can be taken", "go 'back'");
    std::vector<std::size_t> choices = choices_named(step);
    if (parse_integer(normalize(step))) choices = {number_in(step, 1, walk_.choice_count(), "the step") - 1};
    if (choices.empty())
      throw InputError({}, "no step is called " + quoted_text(step), did_you_mean(step, step_names()));
    if (choices.size() > 1) {
      throw InputError({}, fmt::format("{} are called {}", counted(choices.size(), "step"), quoted_text(step)),
                       "give the number of one");
    }
    walk_.take(choices.front());
    show_progress(walk_.length() - 1);
  }

  void back(const std::string& steps) {
    if (walk_.length() == 0) throw InputError({}, "this is the start");
    walk_.go_back(steps.empty() ? 1 : number_in(steps, 1, walk_.length(), "the number of steps"));
    show_progress(walk_.length());
  }

  void reset(const std::string& start) {
    walk_.start(start.empty() ? 0 : number_in(start, 1, walk_.start_count(), "the initial state") - 1);
    show_progress(0);
  }

  void wander(const std::string& arguments) {
    const auto [steps, given_seed] = first_word_and_rest(arguments);
    const std::uint64_t count = steps.empty() ? 10 : number_in(steps, 1, 1'000'000, "the number of steps");
    const std::uint64_t seed = given_seed.empty()
                                   ? std::random_device()() % 1'000'000
                                   : number_in(given_seed, 0, std::numeric_limits<std::int64_t>::max(), "the seed");
    const std::size_t first = walk_.length();
    out_ << fmt::format("  from here, 'random {} {}' gives these steps\n", count, seed);
    walk_.wander(count, seed);
    show_progress(first);
  }

  void load(const std::string& arguments) {
    const std::size_t gap = arguments.rfind(' ');
    const bool is_numbered = gap != std::string::npos && parse_integer(arguments.substr(gap + 1));
    const std::string file = is_numbered ? arguments.substr(0, gap) : arguments;
    const std::vector<methods::SavedRun> runs = report::read_trace_file(file).runs;
    if (runs.empty()) throw InputError({file}, "there is no run in this trace");
    const std::size_t number = is_numbered ? number_in(arguments.substr(gap + 1), 1, runs.size(), "the run") : 1;
    const auto departure = walk_.follow(runs[number - 1].trace);
    out_ << fmt::format("  run {} of {}: {}{}\n", number, runs.size(), printable(runs[number - 1].name),
                        departure ? "; " + printable(*departure) : "");
    show_progress(0);
  }

  void save(const std::string& file) {
    if (file.empty()) throw InputError({}, "'save' needs the name of a file");
    refuse_to_overwrite(file, job_.inputs);
    methods::SavedRun run{"walk", {}, {}, walk_.trace()};
    if (const std::vector<engine::Check> faults = walk_.faults(); !faults.empty())
      run = {faults[0].name, faults[0].violations[0].kind, faults[0].violations[0].message, walk_.trace()};
    methods::SavedRuns saved = saved_runs_for(job_.options);
    saved.runs.push_back(std::move(run));
    write_file(file, report::to_trace_file(saved));
  }

  void help(const std::string& /*unused*/) {
    for (const Verb& verb : verbs)
      out_ << fmt::format("  {:22}{}\n", fmt::format("{} {}", verb.name, verb.arguments), verb.help);
  }

  Job& job_;
  std::ostream& out_;
  report::TerminalStyle style_;
  methods::Walk walk_;
  bool has_quit_ = false;
};

const std::array<Prompt::Verb, 12> Prompt::verbs{{
    {"steps", "[all]", "list the steps that can be taken; so does an empty line", &Prompt::show_steps},
    {"take", "N|NAME", "take one; the number or name alone will do", &Prompt::take},
    {"back", "[N]", "undo steps", &Prompt::back},
    {"reset", "[N]", "go to the start, or to the Nth initial state", &Prompt::reset},
    {"random", "[N [SEED]]", "take up to N steps at random, until something goes wrong", &Prompt::wander},
    {"state", "", "show the values", &Prompt::show_state},
    {"print", "EXPRESSION", "evaluate it here; the expression alone will do", &Prompt::print},
    {"trace", "", "show the run so far", &Prompt::show_trace},
    {"load", "FILE [N]", "follow a saved trace, or its Nth run", &Prompt::load},
    {"save", "FILE", "save the run so far, for 'load' and 'hanrei replay'", &Prompt::save},
    {"help", "", "show this list", &Prompt::help},
    {"quit", "", "leave; so does Ctrl-D", &Prompt::quit},
}};

}  // namespace

void run_prompt(Job& job) {
  const Options& options = job.options;
  if (runs_in_its_own_way(job)) return;
  const auto& expression = options.request.expression;
  if (options.json && !expression) refuse_prompt_in_json();
  job.load(options.request);
  if (expression) {
    job.result.value = methods::Walk(job.problem, job.budget).evaluate(*expression);
    return;
  }
  std::erase_if(job.result.diagnostics, [](const Diagnostic& found) { return found.severity == Severity::note; });
  report::write_diagnostics(std::exchange(job.result.diagnostics, {}), {}, job.console.errors);
  Prompt prompt(job);
  prompt.converse();
  if (!options.trace.empty()) prompt.save_to(options.trace);
}

}  // namespace hanrei::cli
