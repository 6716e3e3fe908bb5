#include "notations/tables/loading.hpp"

#include <algorithm>

#include "notations/tables/containers/containers.hpp"
#include "notations/tables/design/parser.hpp"
#include "notations/tables/lint/lint.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {

Document load_document(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) {
  std::vector<Sheet> sheets;
  for (const auto& file : table_files(request.paths)) {
    std::ranges::move(read_sheets(file, {request.encoding, budget, diagnostics}), std::back_inserter(sheets));
  }
  Document document = read_document(std::move(sheets), budget, diagnostics);
  if (document.machines.empty() && document.rules.empty()) {
    throw InputError({request.paths.front()}, "no state-transition table or decision table was found",
                     "a state table needs states on one axis, events on the other, and cells that name the next state; "
                     "a decision table needs bands headed Condition and Action, or rows of Y and N over rows of X");
  }
  return document;
}

std::vector<engine::PredicateId> add_conditions(std::span<const std::string> texts, Design& design) {
  std::vector<engine::PredicateId> predicates;
  for (const std::string& text : texts) {
    try {
      design.properties.conditions.push_back(
          Parser({design, *design.symbols}, {normalize(text), {}}).state_condition());
    } catch (const InputError& error) {
      engine::fail_in_expression(text, error);
    }
    predicates.push_back(engine::PredicateId{static_cast<std::uint32_t>(design.properties.conditions.size())});
  }
  return predicates;
}

void lint_system(const System& system, const Budget& budget, Diagnostics& diagnostics) {
  lint_flow(system, budget, diagnostics);
  lint_cells(*system.design, budget, diagnostics);
  lint_rules(*system.design, budget, diagnostics);
}

}  // namespace hanrei::tables
