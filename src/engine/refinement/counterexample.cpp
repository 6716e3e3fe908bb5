#include "engine/refinement/counterexample.hpp"

#include <fmt/format.h>

#include <set>
#include <stdexcept>

#include "engine/replay.hpp"
#include "support/text.hpp"

namespace hanrei::engine {
namespace {

class Retracing {
 public:
  Retracing(const Refinement& refinement, const Process& implementation, Specification* specification,
            const NarrowedPairs* narrowed)
      : refinement_(refinement),
        narrowed_(narrowed),
        process_(implementation),
        model_(*implementation.model),
        specification_(specification) {}

  Violation explain(const Pairs& pairs, const Finding& finding, const Budget& budget) {
    replayed_.run.start = pairs.implementation_of(finding.path.front());
    insist(replayed_.run.start == model_.initial_states().front());
    for (std::size_t i = 1; i < finding.path.size(); ++i) {
      const State& pair = finding.path[i];
      const State target = pairs.implementation_of(pair);
      const std::uint32_t node = specification_ == nullptr ? 0 : pairs.node_of(pair.data());
      const Event event = take([&](const Step& step) {
        return step.target == target && after(event_of(step)) == node && is_searched(finding.path[i - 1], step, pair);
      });
      if (!is_internal(event)) trace_.push_back(event);
      node_ = node;
      budget.check_memory();
    }
    Violation violation = finding.cause.form == Cause::Form::lasso      ? divergence(pairs, finding.loop)
                          : finding.cause.form == Cause::Form::deadlock ? deadlock()
                          : finding.cause.fault == Pairs::refusal       ? refusal()
                                                                        : forbidden(finding.cause);
    violation.trace = describe_run(model_, replayed_, budget);
    violation.trace->is_shortest = finding.is_shortest;
    if (finding.cause.fault == Pairs::forbidden_event) violation.trace->steps.back().fails = true;
    return violation;
  }

 private:
  using Form = Refinement::Form;

  static void insist(bool condition) {
    if (!condition) throw std::logic_error("a counterexample to a refinement did not replay");
  }

  [[nodiscard]] Event event_of(const Step& step) const { return process_.events[static_cast<std::size_t>(step.label)]; }

  [[nodiscard]] bool is_searched(StateView source, const Step& step, StateView target) const {
    return narrowed_ == nullptr || narrowed_->leads(source, step.label, target);
  }

  std::uint32_t after(Event event) {
    return specification_ == nullptr || is_internal(event) ? node_ : specification_->after(node_, event);
  }

  Event take(const std::function<bool(const Step&)>& matches) {
    std::vector<Step> found;
    model_.for_each_step(last_state(replayed_.run), [&](const Step& step) {
      if (found.empty() && !step.fault && matches(step)) found.push_back(step);
    });
    insist(!found.empty());
    return event_of(replayed_.run.steps.emplace_back(std::move(found[0])));
  }

  [[nodiscard]] std::set<Event> offered() const {
    std::set<Event> events;
    model_.for_each_step(last_state(replayed_.run), [&](const Step& step) { events.insert(event_of(step)); });
    return events;
  }

  template <typename Events>
  [[nodiscard]] std::string braced(const Events& events) const {
    std::vector<std::string> names;
    names.reserve(events.size());
    for (const Event event : events) names.push_back(refinement_.implementation->name_of(event));
    return "{" + listed(names) + "}";
  }

  [[nodiscard]] std::string when() const {
    constexpr std::size_t most_shown = 24;
    if (trace_.empty()) return "at the start";
    std::vector<std::string> names;
    if (trace_.size() > most_shown) names.emplace_back("...");
    for (const Event event : std::span(trace_).last(std::min(trace_.size(), most_shown)))
      names.push_back(refinement_.implementation->name_of(event));
    return fmt::format("after <{}>", fmt::join(names, ", "));
  }

  [[nodiscard]] Violation saying(Kind kind, const std::string& text) const { return {kind, when() + ", " + text}; }

  [[nodiscard]] Violation both_ways(Event event) const {
    return saying(Kind::nondeterminism,
                  "the process can both do and refuse " + refinement_.implementation->name_of(event));
  }

  Violation divergence(const Pairs& pairs, const std::vector<Edge>& loop) {
    const State entry = last_state(replayed_.run);
    replayed_.loop_start = replayed_.run.steps.size();
    std::set<Event> hidden;
    for (const Edge& edge : loop) {
      const State target = pairs.implementation_of(edge.target);
      const Event event = take([&](const Step& step) {
        return step.target == target && is_internal(event_of(step)) && is_searched(edge.target, step, edge.target);
      });
      if (event != tau) hidden.insert(event - hidden_bit);
    }
    insist(!loop.empty() && last_state(replayed_.run) == entry);
    return saying(Kind::livelock, "the process can diverge: it takes internal steps for ever" +
                                      (hidden.empty() ? "" : ", with the hidden events " + braced(hidden)));
  }

  Violation deadlock() {
    insist(offered().empty());
    return saying(Kind::deadlock, "the process can refuse everything, and has not terminated");
  }

  Violation refusal() {
    std::set<Event> events = offered();
    if (events.contains(tick)) events = {tick};
    const NormalGraph::Summary& summary = specification_->summary(node_);
    insist(std::ranges::none_of(events, is_internal) &&
           !specification_->allows(summary, [&](Event event) { return events.contains(event); }));
    NormalGraph::Events refused;
    for (const Arc arc : summary.afters) {
      if (!events.contains(arc.event)) refused.push_back(arc.event);
    }
    if (refinement_.form == Form::deterministic) return both_ways(refused.front());
    if (refinement_.form == Form::must_follow)
      return saying(Kind::refinement, "the process can refuse " + refinement_.implementation->name_of(refused.front()));
    std::vector<std::string> needs;
    needs.reserve(summary.acceptances.size());
    for (const NormalGraph::Events& acceptance : summary.acceptances) needs.push_back(braced(acceptance));
    if (needs.size() > 4) needs.insert(needs.erase(needs.begin() + 3, needs.end()), "...");
    const std::string offer = events.empty() ? "nothing" : "only " + braced(events);
    if (needs.empty())
      return saying(Kind::refinement,
                    fmt::format("the implementation can be stable, offering {}, but the specification cannot", offer));
    return saying(
        Kind::refinement,
        fmt::format("the implementation can offer {} and so refuse {}, but the specification offers all of {}", offer,
                    braced(refused), fmt::join(needs, " or of ")));
  }

  Violation forbidden(const Cause& cause) {
    if (cause.fault != Pairs::forbidden_event) {
      const auto [kind, message, place] = model_.describe_fault({.label = cause.label, .fault = cause.fault});
      throw InputError(place.value_or(Place{}), fmt::format("{} (reached {})", message, when()));
    }
    const Event event = take([&](const Step& step) { return step.label == cause.label; });
    insist(after(event) == Specification::forbidden);
    const std::string name = refinement_.implementation->name_of(event);
    if (refinement_.form == Form::deterministic) return both_ways(event);
    if (refinement_.form == Form::can_follow) return saying(Kind::refinement, "the process cannot do " + name);
    NormalGraph::Events allowed;
    for (const Arc arc : specification_->summary(node_).afters) allowed.push_back(arc.event);
    return saying(Kind::refinement, fmt::format("the implementation can do {}, but the specification allows {}", name,
                                                allowed.empty() ? "nothing" : "only " + braced(allowed)));
  }

  const Refinement& refinement_;
  const NarrowedPairs* narrowed_;
  const Process& process_;
  const Model& model_;
  Specification* specification_;
  Replayed replayed_;
  std::vector<Event> trace_;
  std::uint32_t node_ = 0;
};

}  // namespace

Violation counterexample(const Refinement& refinement, const Process& implementation, Specification* specification,
                         const Pairs& pairs, const NarrowedPairs* narrowed, const Finding& finding,
                         const Budget& budget) {
  return Retracing(refinement, implementation, specification, narrowed).explain(pairs, finding, budget);
}

}  // namespace hanrei::engine
