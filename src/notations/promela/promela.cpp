#include "notations/promela/promela.hpp"

#include <fmt/format.h>

#include "engine/temporal/translation.hpp"
#include "notations/promela/semantics/original_text.hpp"
#include "notations/promela/semantics/unreached.hpp"
#include "notations/promela/sizing/models.hpp"
#include "notations/promela/syntax/parser.hpp"
#include "notations/promela/text/preprocessor.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using engine::Goal;
using engine::Request;

std::shared_ptr<const System> load_system(const Request& request, const Budget& budget, Diagnostics& diagnostics) {
  return build_system(read_spec(request, budget, diagnostics), budget);
}

std::vector<Goal> selected_goals(const System& system, const Request& request) {
  std::vector<Goal> goals;
  for (const std::size_t number : select_goals(system.goals, request.properties)) goals.push_back(system.goals[number]);
  if (request.properties.empty())
    std::erase_if(goals, [&](const Goal& goal) { return system.only_on_request.contains(goal.name); });
  return goals;
}

// The automaton of the runs that violate a goal. An atom that is a variable has its name.
std::string hoa_of(const System& system, const Goal& goal, const Budget& budget) {
  if (goal.form == Goal::Form::unsupported) throw InputError(goal.place, goal.reason);
  const auto automaton = goal.claim ? simplified(*goal.claim, budget) : translate(!goal.formula, budget);
  if (!automaton) throw InputError(goal.place, "the formula is past the limits of the translator");
  std::vector<std::string> names;
  for (const engine::PredicateId atom : automaton->atoms) {
    const Term& term = system.predicates[static_cast<std::size_t>(atom)];
    const bool is_variable = term.form == Term::Form::variable && system.spec->variables[term.subject].length == 1;
    names.push_back(is_variable ? system.spec->variables[term.subject].name_of(0)
                                : fmt::format("condition {}", names.size() + 1));
  }
  return to_hoa(*automaton, goal.name, names);
}

class Promela final : public engine::Notation {
 public:
  [[nodiscard]] std::string_view name() const override { return "promela"; }

  [[nodiscard]] std::string_view inputs() const override {
    return "Promela as .pml, .pm, .prom, .prm, .pr, .promela or .spin";
  }

  [[nodiscard]] bool claims(const std::filesystem::path& path) const override {
    return is_one_of(extension_of(path), {".pml", ".pm", ".prom", ".prm", ".pr", ".promela", ".spin"});
  }

  [[nodiscard]] std::vector<std::filesystem::path> files(const Request& request) const override {
    Sources sources;
    Diagnostics ignored;
    preprocess(request, sources, Budget(), ignored);
    std::vector<std::filesystem::path> paths;
    for (const Sources::File& file : sources.files()) paths.emplace_back(file.name);
    return paths;
  }

  engine::Problem load(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    const auto system = load_system(request, budget, diagnostics);
    std::vector<Goal> goals = selected_goals(*system, request);
    return {models_of(system, request.reduce, budget), std::move(goals), original_of(system, request),
            system->conditions};
  }

  void lint(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    const auto system = load_system(request, budget, diagnostics);
    std::ranges::move(describe_unreached(*system, {}), std::back_inserter(diagnostics));
    for (const Goal& goal : system->goals) {
      if (goal.form == Goal::Form::unsupported)
        diagnostics.push_back({Severity::warning, goal.place, goal.reason, "unsupported"});
    }
  }

  std::string translate(const Request& request, std::string_view /*target*/, const Budget& budget,
                        Diagnostics& diagnostics) const override {
    const auto system = load_system(request, budget, diagnostics);
    std::string text;
    for (const Goal& goal : selected_goals(*system, request))
      text += goal.form == Goal::Form::safety ? "" : hoa_of(*system, goal, budget);
    if (text.empty()) throw InputError({request.paths.front()}, "there is no formula or claim to export");
    return text;
  }
};

}  // namespace

const engine::Notation& notation() {
  static const Promela promela;
  return promela;
}

}  // namespace hanrei::promela
