#include "notations/csp/csp.hpp"

#include "notations/csp/assertions.hpp"
#include "notations/csp/stepping.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

// An assertion goes by its text or by its number.
std::vector<engine::Goal> chosen_goals(const std::vector<engine::Goal>& all, std::vector<std::string> names) {
  for (std::string& name : names) {
    const std::int64_t number = parse_integer(name).value_or(0);
    if (number >= 1 && number <= std::ssize(all)) name = all[number - 1].name;
  }
  std::vector<engine::Goal> goals;
  for (const std::size_t number : select_goals(all, names)) goals.push_back(all[number]);
  return goals;
}

class Csp final : public engine::Notation {
 public:
  [[nodiscard]] std::string_view name() const override { return "csp"; }
  [[nodiscard]] std::string_view inputs() const override { return "CSPm as .csp, .cspm or .fdr2"; }

  [[nodiscard]] bool claims(const std::filesystem::path& path) const override {
    return is_one_of(extension_of(path), {".csp", ".cspm", ".fdr", ".fdr2", ".fdr3", ".fdr4"});
  }

  [[nodiscard]] std::vector<std::filesystem::path> files(const engine::Request& request) const override {
    return files_of(request);
  }

  engine::Problem load(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    const auto loaded =
        std::make_shared<Loaded>(request, std::span(&request.process, request.process.empty() ? 0 : 1), budget);
    std::vector<engine::Goal> goals = chosen_goals(goals_of(loaded), request.properties);
    if (goals.empty() && request.process.empty() && !request.only_evaluates)
      diagnostics.push_back({Severity::warning, {request.paths.front()}, "the script asserts nothing", "no-assertion"});
    engine::Problem problem{.goals = std::move(goals), .original = original_of(loaded, request, budget)};
    for (std::uint32_t i = 0; i < request.conditions.size(); ++i) problem.conditions.push_back(engine::PredicateId{i});
    problem.models = models_of(loaded, request);
    return problem;
  }

  void lint(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    for (const engine::Goal& goal :
         goals_of(std::make_shared<Loaded>(request, std::span<const std::string>(), budget))) {
      if (goal.form == engine::Goal::Form::unsupported)
        diagnostics.push_back({Severity::warning, goal.place, goal.reason, "unsupported"});
    }
  }

  std::string translate(const engine::Request& /*request*/, std::string_view target, const Budget& /*budget*/,
                        Diagnostics& /*diagnostics*/) const override {
    throw InputError({}, "CSPm cannot be exported to " + quoted_text(target));
  }
};

}  // namespace

const engine::Notation& notation() {
  static const Csp csp;
  return csp;
}

}  // namespace hanrei::csp
