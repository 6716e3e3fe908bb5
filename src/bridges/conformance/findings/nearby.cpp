#include "bridges/conformance/findings/nearby.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/code/flow.hpp"

namespace hanrei::conformance {
namespace {

constexpr std::size_t most_steps_nearby = 6000;

std::vector<engine::Step> steps_in(const JoinedModel& model, engine::StateView state) {
  std::vector<engine::Step> steps;
  model.for_each_step(state, [&](const engine::Step& step) { steps.push_back(step); });
  return steps;
}

}  // namespace

engine::Remark remark_at(const Point& point, const std::string& text) {
  const std::string line = source_line(*point.first, point.second);
  return {point.first->place(point.second), line.empty() ? text : fmt::format("{}: {}", text, line)};
}

bool wander(const JoinedModel& model, std::deque<engine::State> open,
            const std::function<bool(const engine::State&, const engine::Step&, const Events&)>& visit) {
  std::set<engine::State> seen(open.begin(), open.end());
  for (std::size_t taken = 0; !open.empty() && taken < most_steps_nearby; open.pop_front()) {
    model.comparison().budget.check();
    for (const engine::Step& step : steps_in(model, open.front())) {
      if (step.fault && is_outgrowth(*step.fault)) return false;
      if (++taken > most_steps_nearby) break;
      if (!step.fault && visit(open.front(), step, model.events_of(step, open.front())) &&
          seen.insert(step.target).second)
        open.push_back(step.target);
    }
  }
  return true;
}

std::deque<engine::State> states_of(const JoinedModel& model, const Story& story) {
  const auto are_alike = [](const Event& a, const Event& b) {
    return a.form == b.form && a.subject == b.subject && a.position == b.position &&
           std::ranges::equal(a.arguments, b.arguments, {}, &JavaValue::show, &JavaValue::show);
  };
  std::deque states{model.initial_states().front()};
  std::size_t begin = 0;
  for (const std::size_t end : story.ends) {
    const std::vector<engine::Step> steps = steps_in(model, states.front());
    const auto same = std::ranges::find_if(steps, [&](const engine::Step& step) {
      return !step.fault && std::ranges::equal(model.events_of(step, states.front()),
                                               std::span(story.events).subspan(begin, end - begin), are_alike);
    });
    if (same == steps.end()) break;
    states.push_front(same->target);
    begin = end;
  }
  return states;
}

bool leads_to(const CodeBase& code, const Point& start, const Aim& aim, const std::set<Point>& stops) {
  std::set<Point> seen{start};
  for (std::vector open{start}; !open.empty();) {
    const auto [method, at] = open.back();
    open.pop_back();
    if (stops.contains({method, at}) && method == start.first) continue;
    if (aim(*method, at)) return true;
    std::vector<Point> next;
    for (const std::size_t successor : successors_of(*method, at)) next.emplace_back(method, successor);
    const Op op = method->instructions[at].op;
    const Method* called = is_call(op)               ? code.method(method->operand_of(at))
                           : op == Op::invokedynamic ? code.lambda_in(*method, at)
                                                     : nullptr;
    for (const Method* body : called == nullptr ? std::vector<const Method*>{} : code.bodies_of(*called))
      next.emplace_back(body, 0);
    std::ranges::copy_if(next, std::back_inserter(open), [&](const Point& point) { return seen.insert(point).second; });
  }
  return false;
}

std::vector<std::size_t> other_edges(const Weave& weave, std::size_t edge) {
  const Site& own = weave.sites[edge];
  std::size_t first = edge;
  while (first > 0 && weave.sites[first - 1].method == own.method) --first;
  std::vector<std::size_t> others;
  for (std::size_t i = first; i < weave.sites.size() && weave.sites[i].method == own.method; ++i) {
    if (i != edge && weave.sites[i].form == Site::Form::edge && weave.sites[i].instruction == own.instruction)
      others.push_back(i);
  }
  return others;
}

}  // namespace hanrei::conformance
