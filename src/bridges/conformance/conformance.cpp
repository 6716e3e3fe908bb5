#include "bridges/conformance/conformance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/code/flow.hpp"
#include "bridges/conformance/findings/blame.hpp"
#include "bridges/conformance/findings/conclusion.hpp"
#include "bridges/conformance/unit_tests/unit_test.hpp"
#include "notations/java/model/models.hpp"
#include "notations/tables/design/parser.hpp"
#include "notations/tables/loading.hpp"
#include "notations/tables/semantics/original_tables.hpp"
#include "notations/tables/tables.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

using engine::Request;
using engine::Verdict;

java::Inputs code_inputs(const Request& request) {
  const std::vector<std::string> paths = request.values_of("--code");
  if (paths.empty())
    throw InputError({}, "there is no code to compare with", "name its folder, files or jar with --code");
  for (const std::string& path : paths) {
    if (std::error_code absent; !std::filesystem::exists(path, absent))
      throw InputError({path}, "there is no such file or folder");
  }
  java::Inputs inputs = java::inputs_of(request);
  inputs.paths.assign(paths.begin(), paths.end());
  inputs.definitions.clear();  // they are the specification's
  inputs.needs_main = !inputs.main_class.empty();
  return inputs;
}

std::shared_ptr<const CodeBase> load_code(const java::Inputs& inputs, const Budget& budget, Diagnostics& diagnostics) {
  try {
    return std::make_shared<const CodeBase>(java::load_program(inputs, budget, diagnostics));
  } catch (const java::DamagedClass& damage) {
    throw InputError({inputs.paths.front()}, fmt::format("a class is damaged: {}", damage.what()), "compile it again");
  }
}

WeaveOptions weave_options(const Request& request) {
  constexpr std::int64_t most_callers = 6;
  const auto given = request.setting("--callers");
  const std::int64_t callers = parse_integer(given.value_or("1")).value_or(0);
  if (callers < 1 || callers > most_callers)
    throw InputError({}, "--callers cannot be " + quoted_text(given.value_or("")),
                     fmt::format("give 1 to {}", most_callers));
  if (given && request.setting("--main"))
    throw InputError({}, "--callers is for the generated driver, and --main runs the program's own threads",
                     "leave one of them out");
  return {request.setting("--main") ? 0 : static_cast<unsigned>(callers), request.reduce,
          request.values_of("--opaque")};
}

class JoinedModels final : public engine::ModelSource {
 public:
  // A race is no fault here: both of its orders are compared with the specification.
  JoinedModels(std::shared_ptr<Comparison> comparison, bool reduces)
      : comparison_(std::move(comparison)),
        code_(comparison_->weave.program, {.reduce = reduces, .check_races = false, .host = &comparison_->monitor},
              comparison_->budget) {}

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& demands) override {
    return std::make_shared<const JoinedModel>(
        code_.model_for({.cycles = demands.cycles,
                         .fair = demands.fair,
                         .every_step = demands.every_step && demands.watched.empty()}),
        *comparison_);
  }
  void enlarge(const engine::Outgrown& outgrown) override { code_.enlarge(outgrown); }

  [[nodiscard]] Comparison& comparison() const { return *comparison_; }
  [[nodiscard]] const java::JavaModels& code() const { return code_; }

 private:
  std::shared_ptr<Comparison> comparison_;
  java::JavaModels code_;
};

class TablesAndCode final : public engine::Original {
 public:
  TablesAndCode(std::vector<tables::DrawnTable> tables, std::shared_ptr<const Comparison> comparison)
      : tables_(std::move(tables)), comparison_(std::move(comparison)) {}

  [[nodiscard]] engine::Listing listing() const override {
    engine::Listing listing = tables::listing_of(tables_);
    for (const java::SourceFile& source : comparison_->weave.program->sources)
      listing.files.push_back({source.path, source.text});
    return listing;
  }

  [[nodiscard]] std::vector<engine::Diagram> diagrams() const override { return {}; }

  [[nodiscard]] std::string evaluate(const std::string& expression, const engine::Model& model,
                                     engine::StateView state) const override {
    const tables::Design& design = comparison_->binding.design();
    const tables::Term term = tables::Parser({design, *design.symbols}, {normalize(expression), {}}).state_term();
    const auto value = comparison_->monitor.specification().value_of(
        term.value, dynamic_cast<const JoinedModel&>(model).specification_in(state));
    if (!value) throw InputError({}, "it has no value in this state: an index is out of range, or arithmetic fails");
    return tables::show(term, *value);
  }

 private:
  std::vector<tables::DrawnTable> tables_;
  std::shared_ptr<const Comparison> comparison_;
};

void write_unit_test(const Comparison& comparison, const engine::Check& check, const std::filesystem::path& file,
                     Diagnostics& diagnostics) {
  std::optional<Diagnostic> obstacle;
  for (const engine::Violation& violation : check.violations) {
    const auto story = comparison.stories.find(violation.message);
    const auto lack = comparison.lacks.find(violation.message);
    std::string text;
    try {
      if (story == comparison.stories.end() && lack == comparison.lacks.end())
        throw InputError({}, "no JUnit test was written: the fault is not in what a call of an action does");
      text = lack != comparison.lacks.end() ? unit_test_of(comparison, lack->second, violation.message, file.stem())
                                            : unit_test_of(comparison, story->second, file.stem());
    } catch (const InputError& error) {
      obstacle = {Severity::warning, {file}, error.what(), "unit-test"};
      continue;
    }
    write_file(file, text);
    return;
  }
  if (obstacle) diagnostics.push_back(*obstacle);
}

// The paper's procedure, after the search for extra and different behaviour.
void conclude_comparison(JoinedModels& models, const Request& request, engine::Result& result) {
  Comparison& comparison = models.comparison();
  const auto check = std::ranges::find(result.checks, "safety", &engine::Check::name);
  const bool is_whole = check != result.checks.end() && check->verdict == Verdict::holds && request.conditions.empty();
  describe_reach(comparison, is_whole, result);
  for (engine::Check& other : result.checks) {
    if (other.name == "safety" || other.verdict != Verdict::holds || !comparison.is_ambiguous) continue;
    other.verdict = Verdict::inconclusive;
    other.reason = "what is observed of the code leaves open which rule applies";
  }
  if (check != result.checks.end()) {
    if (is_whole) {
      check->verdict = Verdict::inconclusive;  // should a limit end this
      check->violations = find_missing(comparison, models, request.setting(keep_going_setting).has_value());
      check->verdict = check->violations.empty() ? Verdict::holds : Verdict::violated;
    }
    if (check->verdict == Verdict::holds && comparison.monitor.reach().actions.empty()) {
      check->verdict = Verdict::inconclusive;
      check->reason = "no run calls an action, so nothing was compared";
    }
    for (engine::Violation& violation : check->violations) {
      const auto story = comparison.stories.find(violation.message);
      if (story != comparison.stories.end()) violation.remarks = blame(comparison, models, story->second);
      if (violation.kind == engine::Kind::conformance)
        show_both_sides(comparison,
                        story == comparison.stories.end() ? nullptr : story->second.events.back().disagreement,
                        violation);
    }
    if (const auto file = request.setting(unit_test_setting))
      write_unit_test(comparison, *check, *file, result.diagnostics);
  }
  models.code().conclusion()(result);
}

class Conformance final : public engine::Notation {
 public:
  [[nodiscard]] std::string_view name() const override { return "conformance"; }
  [[nodiscard]] std::string_view inputs() const override { return "tables with --code"; }
  [[nodiscard]] bool claims(const std::filesystem::path& /*path*/) const override { return false; }
  [[nodiscard]] bool takes_arguments() const override { return true; }

  [[nodiscard]] std::vector<std::filesystem::path> files(const Request& request) const override {
    std::vector<std::filesystem::path> all = tables::notation().files(request);
    std::ranges::move(java::input_files(code_inputs(request)), std::back_inserter(all));
    return all;
  }

  [[nodiscard]] std::vector<engine::Setting> settings() const override {
    return {{"--code",
             "PATH",
             "With tables: the Java sources, classes or jar to compare them with",
             {"conform", "lint", "run", "replay", "export"}},
            {"--main",
             "CLASS",
             "With --code: run this program (default: a driver calls the actions in every order)",
             {"conform", "lint", "run", "replay"}},
            {"--classpath", "PATH", "Java: the jars and class folders that the program uses"},
            {"--callers",
             "N",
             "With --code: how many threads of the driver call at once (default: 1)",
             {"conform", "run", "replay"}},
            {"--opaque",
             "NAME",
             "With --code: a method, class or package that is not to be run",
             {"conform", "run", "replay"}}};
  }

  engine::Problem load(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    const WeaveOptions options = weave_options(request);
    tables::Document document = tables::load_document(request, budget, diagnostics);
    const auto comparison = std::make_shared<Comparison>(
        request, document, load_code(code_inputs(request), budget, diagnostics), options, budget, diagnostics);
    std::vector<engine::Goal> goals = comparison->binding.design().properties.goals;
    goals.front().statement = "no extra, different or missing behaviour, and no deadlock or uncaught exception";
    if (!comparison->binding.design().properties.conflicts.empty())
      throw InputError(goals.back().place, "conflicts are not checked on code",
                       "check them on the design alone, and leave the table out here");
    auto models = std::make_unique<JoinedModels>(comparison, request.reduce);
    engine::Problem problem{.original = std::make_shared<TablesAndCode>(std::move(document.drawn), comparison),
                            .conditions = comparison->binding.conditions};
    for (const std::size_t number : select_goals(goals, request.properties)) problem.goals.push_back(goals[number]);
    problem.conclude = [&own = *models, request](engine::Result& result) { conclude_comparison(own, request, result); };
    problem.models = std::move(models);
    return problem;
  }

  void lint(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    const Binding binding(request, tables::load_document(request, budget, diagnostics),
                          load_code(code_inputs(request), budget, diagnostics), budget, diagnostics);
  }

  std::string translate(const Request& request, std::string_view /*target*/, const Budget& budget,
                        Diagnostics& diagnostics) const override {
    const tables::Document document = tables::load_document(request, budget, diagnostics);
    const auto code = load_code(code_inputs(request), budget, diagnostics);
    std::map<const Method*, std::string> marks;
    for (const tables::Record& record : document[tables::Reserved::actions])
      marks[&method_named(*code, record.required("method"))] = record["action"].text;
    return control_flow_graphs(*code, marks);
  }
};

}  // namespace

const engine::Notation& notation() {
  static const Conformance conformance;
  return conformance;
}

engine::Exhibit suggest(const Request& request, const Budget& budget, Diagnostics& diagnostics) {
  const tables::Document document = tables::load_document(request, budget, diagnostics);
  return suggest_actions(document, *load_code(code_inputs(request), budget, diagnostics));
}

std::string draw_code(const Request& request, const Budget& budget, Diagnostics& diagnostics) {
  java::Inputs inputs = java::inputs_of(request);
  inputs.needs_main = false;
  return control_flow_graphs(*load_code(inputs, budget, diagnostics), {});
}

}  // namespace hanrei::conformance
