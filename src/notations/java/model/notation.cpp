#include "notations/java/model/notation.hpp"

#include <fmt/format.h>

#include "notations/java/model/models.hpp"
#include "notations/java/model/single_run.hpp"
#include "notations/java/natives/natives.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

using engine::Goal;

class JavaSources final : public engine::Original {
 public:
  explicit JavaSources(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  [[nodiscard]] engine::Listing listing() const override {
    engine::Listing listing;
    listing.files.reserve(program_->sources.size());
    for (const SourceFile& source : program_->sources) listing.files.push_back({source.path, source.text});
    return listing;
  }
  [[nodiscard]] std::vector<engine::Diagram> diagrams() const override { return {}; }
  [[nodiscard]] std::string evaluate(const std::string& expression, const engine::Model& model,
                                     engine::StateView state) const override {
    return dynamic_cast<const JavaModel&>(model).evaluate(expression, state);
  }

 private:
  std::shared_ptr<const Program> program_;
};

std::vector<Goal> goals_of(const engine::Request& request, const Settings& settings, Conditions& conditions) {
  std::vector<Goal> goals{{.name = "safety",
                           .statement = fmt::format("no {}{}failed assertion or uncaught exception",
                                                    settings.check_deadlocks ? "deadlock, " : "",
                                                    settings.check_races ? "data race, " : "")}};
  for (const std::string_view kind : {"invariant", "ltl"}) {
    const std::vector<std::string> texts = request.values_of(fmt::format("--{}", kind));
    for (std::size_t i = 0; i < texts.size(); ++i) {
      Goal& goal =
          goals.emplace_back(Goal{.name = texts.size() == 1 ? std::string(kind) : fmt::format("{}{}", kind, i + 1),
                                  .statement = single_line(texts[i])});
      if (kind == "invariant") {
        goal.form = Goal::Form::always;
        goal.predicate = conditions.add_invariant(texts[i]);
      } else {
        goal.form = Goal::Form::temporal;
        goal.kind = engine::Kind::ltl;
        goal.formula = conditions.add_formula(texts[i]);
      }
    }
  }
  std::vector<Goal> chosen;
  for (const std::size_t number : select_goals(goals, request.properties)) chosen.push_back(goals[number]);
  return chosen;
}

class JavaNotation final : public engine::Notation {
 public:
  [[nodiscard]] std::string_view name() const override { return "java"; }
  [[nodiscard]] std::string_view inputs() const override {
    return "Java (.java, .class, .jar, .jpf, or a folder of them)";
  }
  [[nodiscard]] bool claims(const std::filesystem::path& path) const override { return is_java_input(path); }
  [[nodiscard]] std::vector<std::filesystem::path> files(const engine::Request& request) const override {
    return input_files(inputs_of(request));
  }
  [[nodiscard]] bool takes_arguments() const override { return true; }

  [[nodiscard]] std::vector<engine::Setting> settings() const override {
    return {
        {"--main", "CLASS", "Java: the class whose main method is run", {"check", "lint", "run", "replay"}},
        {"--classpath", "PATH", "Java: the jars and class folders that the program uses"},
        {"--entry",
         "CALL",
         "Java: call this method with every argument, as in 'Bank.fee(0..100 by 10)'",
         {"check", "lint", "run", "replay"}},
        {"--invariant", "CONDITION", "Java: a condition on static fields that must always hold", {"check", "replay"}},
        {"--ltl", "FORMULA", "Java: a temporal formula on static fields", {"check", "replay"}},
        {"--allow-races",
         "",
         "Java: search both orders of a data race, but do not report it",
         {"check", "run", "replay"}},
        {"--step", "", "Java: step through the program at a prompt", {"run"}}};
  }

  engine::Problem load(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    return problem_of(load_program(inputs_of(request), budget, diagnostics), request, budget);
  }

  void lint(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    Inputs inputs = inputs_of(request);
    inputs.needs_main = false;
    Runtime runtime(load_program(inputs, budget, diagnostics), {}, jdk_natives(), budget);
    for (const std::string& type : runtime.program->user_classes) {
      try {
        runtime.find(type);
      } catch (const Unsupported& unsupported) {
        diagnostics.push_back(
            {Severity::warning, {}, fmt::format("{}: {}", dotted(type), unsupported.what), "missing"});
      }
    }
  }

  std::string translate(const engine::Request& /*request*/, std::string_view target, const Budget& /*budget*/,
                        Diagnostics& /*diagnostics*/) const override {
    throw InputError({}, fmt::format("Java cannot be exported to {}", target));
  }

  std::optional<engine::Result> run(const engine::Request& request, const Budget& budget, engine::Terminal& terminal,
                                    std::shared_ptr<const engine::Original>& original,
                                    Diagnostics& diagnostics) const override {
    if (request.setting("--step")) return std::nullopt;
    const auto program = load_program(inputs_of(request), budget, diagnostics);
    original = std::make_shared<JavaSources>(program);
    return run_once(program, request.expression, budget, terminal);
  }
};

}  // namespace

engine::Problem problem_of(const std::shared_ptr<const Program>& program, const engine::Request& request,
                           const Budget& budget) {
  Settings settings = program->settings;
  settings.check_races &= !request.setting("--allow-races");
  auto models = std::make_unique<JavaModels>(
      program, MachineOptions{.reduce = request.reduce, .check_races = settings.check_races}, budget);
  engine::Problem problem;
  problem.goals = goals_of(request, settings, models->conditions());
  for (const std::string& text : request.conditions)
    problem.conditions.push_back(models->conditions().add_condition(text));
  problem.original = std::make_shared<JavaSources>(program);
  problem.conclude = models->conclusion();
  problem.models = std::move(models);
  return problem;
}

const engine::Notation& notation() {
  static const JavaNotation java;
  return java;
}

}  // namespace hanrei::java
