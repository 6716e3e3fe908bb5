#include "notations/tables/tables.hpp"

#include <algorithm>

#include "guarded/reduction/reduced_model.hpp"
#include "notations/tables/conflicts/row_check.hpp"
#include "notations/tables/conflicts/watched_site.hpp"
#include "notations/tables/containers/containers.hpp"
#include "notations/tables/design/build.hpp"
#include "notations/tables/export/csp.hpp"
#include "notations/tables/export/dot.hpp"
#include "notations/tables/export/promela.hpp"
#include "notations/tables/loading.hpp"
#include "notations/tables/semantics/folded_model.hpp"
#include "notations/tables/semantics/lowering.hpp"
#include "notations/tables/semantics/original_tables.hpp"
#include "notations/tables/symmetry/symmetric_model.hpp"

namespace hanrei::tables {
namespace {

using engine::Goal;
using engine::Request;

System load_system(const Request& request, const Budget& budget, Diagnostics& diagnostics) {
  Design design = build_design(load_document(request, budget, diagnostics), request.definitions, budget, diagnostics);
  return flatten(std::make_shared<const Design>(std::move(design)), budget);
}

std::vector<Goal> selected_goals(std::span<const Goal> goals, const Request& request) {
  std::vector<Goal> selected;
  for (const std::size_t number : select_goals(goals, request.properties)) selected.push_back(goals[number]);
  return selected;
}

std::shared_ptr<const TableModel> folded(std::shared_ptr<const TableModel> plain,
                                         std::span<const engine::PredicateId> watched, FoldScope scope,
                                         const Budget& budget) {
  std::vector<Expr> conditions;
  for (const engine::PredicateId predicate : watched)
    conditions.push_back(plain->system().design->properties.condition(predicate));
  try {
    if (auto folding = fold(*plain, conditions, scope, budget))
      return std::make_shared<const FoldedModel>(plain, std::move(*folding), budget);
  } catch (const TooManyCombinations&) {  // NOLINT(bugprone-empty-catch): the plain model has the same verdicts
  }
  return plain;
}

std::shared_ptr<const engine::Model> reduced(const std::shared_ptr<const TableModel>& plain,
                                             const engine::Demands& demands, bool may_renumber, const Budget& budget) {
  // Folding takes away the cycles on which only the environment moves.
  const auto base = demands.cycles ? plain : folded(plain, demands.watched, FoldScope::all, budget);
  // With one machine there is no order to choose, and merging its steps would only make traces longer.
  auto model = guarded::reduce(base, base->program(), demands, {.of_interleaving = base->process_count() > 1}, budget);
  return may_renumber && !demands.cycles ? with_symmetry(base, std::move(model), demands.watched, budget) : model;
}

Reducer reducer_for(const Request& request, bool may_renumber, const Budget& budget) {
  return [reduces = request.reduce, may_renumber, &budget](const auto& plain, const engine::Demands& demands) {
    return reduces ? reduced(plain, demands, may_renumber, budget) : plain;
  };
}

class Models final : public engine::ModelSource {
 public:
  Models(std::shared_ptr<const TableModel> plain, RowChecks rows, const Request& request, const Budget& budget)
      : plain_(std::move(plain)),
        rows_(std::move(rows)),
        reduce_(reducer_for(request, true, budget)),
        reduce_monitored_(reducer_for(request, false, budget)) {}

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& demands) override {
    const auto monitored = rows_.model_watching(demands.watched);
    return monitored ? reduce_monitored_(monitored, demands) : reduce_(plain_, demands);
  }

 private:
  std::shared_ptr<const TableModel> plain_;
  RowChecks rows_;
  Reducer reduce_;
  Reducer reduce_monitored_;
};

class Tables final : public engine::Notation {
 public:
  [[nodiscard]] std::string_view name() const override { return "tables"; }

  [[nodiscard]] std::string_view inputs() const override { return ".xlsx, .md, .csv, .tsv, or a folder of CSV files"; }

  [[nodiscard]] bool claims(const std::filesystem::path& path) const override {
    std::error_code ignored;
    return has_table_extension(path) || std::filesystem::is_directory(path, ignored);
  }

  [[nodiscard]] std::vector<std::filesystem::path> files(const Request& request) const override {
    return table_files(request.paths);
  }

  engine::Problem load(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    Document document = load_document(request, budget, diagnostics);
    Design design = build_design(document, request.definitions, budget, diagnostics);
    std::vector<engine::PredicateId> conditions = add_conditions(request.conditions, design);
    System system = flatten(std::make_shared<const Design>(std::move(design)), budget);
    lint_system(system, budget, diagnostics);
    const auto plain = std::make_shared<const TableModel>(std::move(system), budget);
    RowChecks rows(plain->system(), budget);
    std::vector<Goal> goals = selected_goals(rows.goals(), request);
    const Reducer reduce = reducer_for(request, false, budget);
    return {std::make_unique<Models>(plain, std::move(rows), request, budget), std::move(goals),
            original_of(std::move(document.drawn), plain), std::move(conditions),
            [plain, reduce, &budget] { return conflict_sites_of(plain, reduce, budget); }};
  }

  void lint(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    lint_system(load_system(request, budget, diagnostics), budget, diagnostics);
  }

  std::string translate(const Request& request, std::string_view target, const Budget& budget,
                        Diagnostics& diagnostics) const override {
    if (target == "dot")
      return to_dot(
          build_design(load_document(request, budget, diagnostics), request.definitions, budget, diagnostics));
    if (target == "csp") {
      const TableModel model(load_system(request, budget, diagnostics), budget);
      static_cast<void>(model.initial_states());  // a fault at start-up is bad input
      return to_csp(model.system(), selected_goals(RowChecks(model.system(), budget).goals(), request), budget,
                    diagnostics);
    }
    System system = load_system(request, budget, diagnostics);
    const std::vector<Goal> goals = selected_goals(system.design->properties.goals, request);
    std::vector<engine::PredicateId> watched;
    for (const Goal& goal : goals) {
      if (goal.form == Goal::Form::always || goal.form == Goal::Form::reachable) watched.push_back(goal.predicate);
    }
    auto model = std::make_shared<const TableModel>(std::move(system), budget);
    if (request.reduce) model = folded(model, watched, FoldScope::memoryless, budget);
    return to_promela(*model, goals, budget, diagnostics);
  }
};

}  // namespace

const engine::Notation& notation() {
  static const Tables tables;
  return tables;
}

}  // namespace hanrei::tables
