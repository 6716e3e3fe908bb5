#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "bridges/conformance/findings/conclusion.hpp"
#include "bridges/conformance/findings/nearby.hpp"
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
      // The driver's call lacks its step only if it never ends, as when it exits.
      if (comparison.weave.callers > 0 &&
          (moves.size() > 1 || !monitor.reach().begun.contains({state, moves.front().rule})))
        continue;
      if (std::ranges::none_of(moves, suffices) && seen.insert(moves.front().rule).second)
        absences.push_back({state, &trial, moves.front()});
    }
  }
  return absences;
}

Aim call_of(const Binding& binding, std::size_t action) {
  return [&binding, action](const Method& method, std::size_t at) {
    const Method* called = is_call(method.instructions[at].op) ? binding.code->method(method.operand_of(at)) : nullptr;
    return called != nullptr && binding.action_of(*called) == action;
  };
}

// The last branch among `edges` with a side that was never taken and that leads to the aim.
std::optional<Point> last_turning_away(const Comparison& comparison, const std::vector<std::size_t>& edges,
                                       const std::set<Point>& passed, const Aim& aim) {
  for (const std::size_t edge : edges | std::views::reverse) {
    for (const std::size_t other : other_edges(comparison.weave, edge)) {
      const Site& site = comparison.weave.sites[other];
      if (std::ranges::count(edges, other) == 0 &&
          leads_to(*comparison.binding.code, {site.method, site.target}, aim, passed))
        return Point{site.method, site.instruction};
    }
  }
  return std::nullopt;
}

// The branch that keeps the code from calling the action, for as long as the specification stays as it is in `state`.
engine::Remark blame_absence(const JoinedModel& model, engine::StateView state, std::size_t number) {
  const Binding& binding = model.comparison().binding;
  const Weave& weave = model.comparison().weave;
  const Action& action = binding.actions[number];
  const auto declaration = action.method->instructions.empty() ? action.place : action.method->place();
  if (weave.callers > 0) return {declaration, "the call never ends: it exits, or loops for ever"};
  const std::uint32_t staying = model.specification_in(state);
  std::vector<std::size_t> edges;
  std::set<Point> passed;
  std::optional<Point> call;
  const Aim calls_it = call_of(binding, number);
  const auto note = [&](std::span<const Event> events) {
    for (const Event& event : events) {
      if (event.form == Event::Form::completes && !event.is_inner && event.move.next != staying) return;
      if (event.form != Event::Form::site) continue;
      const Site& site = weave.sites[event.subject];
      if (site.form == Site::Form::edge) passed.emplace(site.method, site.instruction);
      if (site.form == Site::Form::edge && std::ranges::count(edges, event.subject) == 0)
        edges.push_back(event.subject);
      if (site.form == Site::Form::statement && calls_it(*site.method, site.instruction))
        call = {site.method, site.instruction};
    }
  };
  // The step that came to the state ran on a little after its action.
  const Events before = model.story_up_to(state).events;
  note({std::ranges::find(before | std::views::reverse, Event::Form::completes, &Event::form).base(), before.end()});
  wander(model, {{state.begin(), state.end()}},
         [&](const engine::State&, const engine::Step& step, const Events& events) {
           note(events);
           return model.specification_in(step.target) == staying;
         });
  if (const std::optional<Point> branch = last_turning_away(model.comparison(), edges, passed, calls_it))
    return remark_at(*branch, "this condition prevents it");
  if (call) return remark_at(*call, "the action is called here, but never as the rule asks");
  return {declaration, fmt::format("from that state, no branch leads to a call of {}", action.method->title())};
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
    comparison.lacks[violations.back().message] = {model.story_up_to(state), absence.state, absence.trial->action,
                                                   absence.move.rule};
    std::erase_if(absences, [&](const Absence& other) { return other.move.rule == absence.move.rule; });
  }
  return violations;
}

}  // namespace hanrei::conformance
