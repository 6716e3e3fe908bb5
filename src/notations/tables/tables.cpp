#include "notations/tables/tables.hpp"

#include <algorithm>

#include "notations/tables/containers/containers.hpp"
#include "notations/tables/design/build.hpp"
#include "notations/tables/export/dot.hpp"
#include "notations/tables/export/promela.hpp"
#include "notations/tables/lint/lint.hpp"
#include "notations/tables/semantics/folded_model.hpp"
#include "notations/tables/semantics/lowering.hpp"

namespace hanrei::tables {
namespace {

using engine::Goal;
using engine::Request;

Document load_document(const Request& request, const Budget& budget, Diagnostics& diagnostics) {
  std::vector<Sheet> sheets;
  for (const auto& file : table_files(request.paths)) {
    std::ranges::move(read_sheets(file, {request.encoding, budget, diagnostics}), std::back_inserter(sheets));
  }
  Document document = read_document(std::move(sheets), budget, diagnostics);
  if (document.machines.empty()) {
    throw InputError({request.paths.front()}, "no state-transition table was found",
                     "a table needs states on one axis, events on the other, and cells that name the next state");
  }
  return document;
}

System load_system(const Request& request, const Budget& budget, Diagnostics& diagnostics) {
  Design design = build_design(load_document(request, budget, diagnostics), request.definitions, budget, diagnostics);
  return flatten(std::make_shared<const Design>(std::move(design)), budget);
}

// With the numbers that their predicates have in a TableModel.
std::vector<Property> selected_properties(const Design& design, const Request& request) {
  std::vector<Goal> goals;
  goals.reserve(design.properties.size());
  for (const Property& property : design.properties) goals.push_back(property.goal);
  std::vector<Property> selected;
  for (const std::size_t number : select_goals(goals, request.properties)) {
    selected.push_back(design.properties[number]);
    selected.back().goal.predicate = static_cast<engine::PredicateId>(selected.size());
  }
  return selected;
}

std::shared_ptr<const TableModel> model_of(System system, std::span<const Property> properties,
                                           std::optional<FoldScope> scope, const Budget& budget) {
  std::vector<Expr> conditions;
  for (const Property& property : properties) conditions.push_back(property.condition);
  auto plain = std::make_shared<const TableModel>(std::move(system), conditions, budget);
  try {
    auto folding = scope ? fold(*plain, conditions, *scope, budget) : std::nullopt;
    if (folding) return std::make_shared<const FoldedModel>(plain, std::move(*folding), conditions, budget);
  } catch (const TooManyCombinations&) {  // NOLINT(bugprone-empty-catch): the plain model has the same verdicts
  }
  return plain;
}

void lint_system(const System& system, const Budget& budget, Diagnostics& diagnostics) {
  lint_flow(system, budget, diagnostics);
  lint_cells(*system.design, budget, diagnostics);
}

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
    System system = load_system(request, budget, diagnostics);
    lint_system(system, budget, diagnostics);
    const std::vector<Property> properties = selected_properties(*system.design, request);
    engine::Problem problem{
        model_of(std::move(system), properties, request.reduce ? std::optional(FoldScope::all) : std::nullopt, budget),
        {}};
    for (const Property& property : properties) problem.goals.push_back(property.goal);
    return problem;
  }

  void lint(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    lint_system(load_system(request, budget, diagnostics), budget, diagnostics);
  }

  std::string translate(const Request& request, std::string_view target, const Budget& budget,
                        Diagnostics& diagnostics) const override {
    if (target == "dot") {
      const Document document = load_document(request, budget, diagnostics);
      return to_dot(document, build_design(document, request.definitions, budget, diagnostics));
    }
    if (target != "promela")
      throw InputError({}, "tables cannot be exported to " + std::string(target), "use --to promela or --to dot");
    System system = load_system(request, budget, diagnostics);
    const std::vector<Property> properties = selected_properties(*system.design, request);
    const auto scope = request.reduce ? std::optional(FoldScope::memoryless) : std::nullopt;
    return to_promela(*model_of(std::move(system), properties, scope, budget), properties, budget, diagnostics);
  }
};

}  // namespace

const engine::Notation& notation() {
  static const Tables tables;
  return tables;
}

}  // namespace hanrei::tables
