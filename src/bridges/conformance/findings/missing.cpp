#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/findings/blame.hpp"
#include "bridges/conformance/findings/conclusion.hpp"
#include "engine/verify.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

struct Absence {
  std::uint32_t state;
  const Trial* trial;
  Move move;
};

// Code that never makes a call which would be refused or ignored lacks nothing.
std::vector<Absence> absences_in(const Comparison& comparison) {
  const Monitor& monitor = comparison.monitor;
  std::vector<Absence> absences;
  for (const std::uint32_t state : monitor.reach().states) {
    comparison.budget.check();
    std::set<const tables::Alternative*> seen;
    for (const Trial& trial : monitor.trials()) {
      const std::vector<Move> moves =
          monitor.specification().moves(state, comparison.binding.actions[trial.action], trial.inputs);
      // Where the specification leaves a choice, any of the ways will do.
      const auto suffices = [&](const Move& move) {
        return move.form != Move::Form::step || (move.reply != nullptr && !move.reply->thrown.empty()) ||
               monitor.reach().steps.contains({state, move.rule});
      };
      if (std::ranges::none_of(moves, suffices) && seen.insert(moves.front().rule).second)
        absences.push_back({state, &trial, moves.front()});
    }
  }
  return absences;
}

// Keeps the model that the search ends with, which knows the run that it described.
class Remembering final : public engine::ModelSource {
 public:
  explicit Remembering(engine::ModelSource& models) : models_(models) {}

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& demands) override {
    return last = models_.model_for(demands);
  }
  void enlarge(const engine::Outgrown& outgrown) override { models_.enlarge(outgrown); }

  std::shared_ptr<const engine::Model> last;

 private:
  engine::ModelSource& models_;
};

}  // namespace

std::vector<engine::Violation> find_missing(Comparison& comparison, engine::ModelSource& models, bool wants_all) {
  std::vector<engine::Violation> violations;
  for (std::vector<Absence> absences = absences_in(comparison);
       !absences.empty() && (wants_all || violations.empty());) {
    comparison.sought.clear();
    for (const Absence& absence : absences) comparison.sought.insert(absence.state);
    Remembering source(models);
    const std::vector<engine::Goal> goals{{.form = engine::Goal::Form::reachable, .predicate = JoinedModel::is_sought}};
    engine::Result found = verify(source, goals, {}, comparison.budget);
    if (found.limit) throw LimitReached(*found.limit);
    auto& witness = found.checks.front().witness;
    if (!witness) throw std::logic_error("a state of the specification cannot be reached again");
    const auto& model = dynamic_cast<const JoinedModel&>(source.last->plain());
    const engine::State state = model.last_described();
    const Absence absence = *std::ranges::find(absences, model.specification_in(state), &Absence::state);
    const Action& action = comparison.binding.actions[absence.trial->action];
    violations.push_back(
        {.kind = engine::Kind::conformance,
         .message = fmt::format("missing: {} allows {}{}, but no run of the code does it", absence.move.name(),
                                quoted_text(action.name),
                                comparison.monitor.specification().when(absence.state, action, absence.trial->inputs)),
         .place = absence.move.place,
         .trace = std::move(witness),
         .remarks = {blame_absence(model, state, absence.trial->action)}});
    std::erase_if(absences, [&](const Absence& other) { return other.move.rule == absence.move.rule; });
  }
  return violations;
}

}  // namespace hanrei::conformance
