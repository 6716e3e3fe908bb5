#include <fmt/format.h>

#include <set>

#include "engine/refinement/bisimulation.hpp"
#include "engine/refinement/compression.hpp"
#include "notations/csp/machines/compiler.hpp"
#include "support/text.hpp"

namespace hanrei::csp {
namespace {

std::string function_of(Value applied, const Evaluator& evaluator) {
  const std::string& name = evaluator.program.definitions[evaluator.store.items(applied)[0].number()].name;
  return name.substr(name.rfind(':') + 1);
}

bool keeps_meaning(const std::string& function) {
  return !is_one_of(function, {"chase", "prioritise", "prioritisepo", "deter", "trace_watchdog", "failure_watchdog"});
}

}  // namespace

// A process that recurs through its own compression meets it while it is open.
bool Compiler::is_idle(Value applied) const {
  return (!reduces_ || open_.contains(applied)) && keeps_meaning(function_of(applied, evaluator));
}

std::shared_ptr<const engine::Lts> Compiler::tabulated(Value applied) {
  constexpr std::size_t deepest = 1000;
  if (const auto known = compressed_.find(applied); known != compressed_.end()) return known->second;
  if (is_idle(applied)) return nullptr;
  const std::string function = function_of(applied, evaluator);
  const Values arguments = evaluator.store.items(applied).subspan(1);
  if (is_one_of(function, {"deter", "trace_watchdog", "failure_watchdog"}))
    throw engine::Unanswerable{evaluator.program.sources.place(origin_), function + " is not supported"};
  if (open_.size() == deepest || !open_.insert(applied).second) evaluator.fail("a process recurs through " + function);
  const std::shared_ptr<void> closer(nullptr, [&](void* /*nothing*/) { open_.erase(applied); });
  for (;;) {
    const std::shared_ptr<const engine::Process> operand = process(arguments[0], origin_);
    try {
      auto table = std::make_shared<const engine::Lts>(transformed(function, arguments, operand));
      processes_.erase(arguments[0]);
      return compressed_[applied] = std::move(table);
    } catch (const engine::Obstacle& obstacle) {
      if (!is_outgrowth(obstacle.fault)) {
        const auto [kind, message, place] = narrator.fault(obstacle.fault);
        throw InputError(place.value_or(Place{}), message);
      }
      enlarge(obstacle.fault);
    }
  }
}

engine::Lts Compiler::transformed(const std::string& function, Values arguments,
                                  const std::shared_ptr<const engine::Process>& operand) {
  using engine::Equivalence;
  engine::Unfolding unfolding(operand, budget_);
  if (function == "chase") return chased(unfolding, budget_);
  if (!keeps_meaning(function)) return prioritised(unfolding, ranking(function, arguments), budget_);
  engine::Lts whole = unfolding.whole();
  if (function == "explicate") return whole;
  // Priority can tell apart what failures and divergences cannot, and these three keep only those.
  if (function == "diamond" && !has_priorities_) return without_diamonds(whole, budget_);
  if (is_one_of(function, {"normal", "model_compress"}) && !has_priorities_) return normalised(whole, budget_);
  return minimised(whole,
                   function == "sbisim"            ? Equivalence::strong
                   : function == "tau_loop_factor" ? Equivalence::tau_loops
                   : function == "wbisim"          ? Equivalence::weak
                                                   : Equivalence::delay,
                   budget_);
}

// Tau and termination rank with the highest.
std::function<bool(Event, Event)> Compiler::ranking(const std::string& function, Values arguments) {
  if (function == "prioritise") {
    std::vector<Value> levels;
    for (const Value level : evaluator.list(arguments[1])) levels.push_back(evaluator.force(level));
    if (levels.empty()) evaluator.fail("prioritise needs one set of events or more");
    return [this, levels](Event higher, Event lower) {
      const auto level_of = [&](Event event) {
        return std::ranges::find_if(levels, [&](Value level) { return events.is_in(event, level); });
      };
      return level_of(lower) != levels.end() &&
             (higher <= engine::tick ? levels.begin() : level_of(higher)) < level_of(lower);
    };
  }
  std::multimap<Event, Event> below;
  for (const Value pair : evaluator.sets.members(arguments[2])) {
    const Values ends = evaluator.store.items(evaluator.checked(pair, Kind::tuple));
    below.emplace(events.number_of(ends[0]), events.number_of(ends[1]));
  }
  std::set<std::pair<Event, Event>> order;
  for (std::vector<std::pair<Event, Event>> open(below.begin(), below.end()); !open.empty();) {
    const auto [higher, lower] = open.back();
    open.pop_back();
    if (higher == lower || events.is_in(lower, arguments[3]) || !events.is_in(lower, arguments[1]) ||
        !events.is_in(higher, arguments[1]))
      evaluator.fail(
          "the order of prioritisepo must be among its events, without a cycle, and with nothing above a maximal "
          "event");
    if (!order.emplace(higher, lower).second) continue;
    for (auto [next, end] = below.equal_range(lower); next != end; ++next) open.emplace_back(higher, next->second);
  }
  return [this, order, arguments](Event higher, Event lower) {
    return higher > engine::tick ? order.contains({higher, lower})
                                 : events.is_in(lower, arguments[1]) && !events.is_in(lower, arguments[3]);
  };
}

}  // namespace hanrei::csp
