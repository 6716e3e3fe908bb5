#include "methods/replaying/retrace.hpp"

#include <fmt/format.h>

#include <deque>
#include <map>
#include <unordered_map>

#include "methods/roomy_model.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::methods {
namespace {

using engine::NamedValue;
using engine::Step;
using engine::TraceStep;
using Difference = Retraced::Difference;

// A name that only one side has is no difference: variables may have come and gone since.
std::string difference_in(std::span<const NamedValue> now, std::span<const NamedValue> saved) {
  std::unordered_map<std::string_view, std::string_view> was;
  for (const auto& [name, value] : saved) was.emplace(name, value);
  for (const auto& [name, value] : now) {
    if (const auto old = was.find(name); old != was.end() && old->second != value)
      return fmt::format("{} is {}, not {}", name, value, old->second);
  }
  return {};
}

std::string difference_in(const TraceStep& now, const TraceStep& saved) {
  if (now.fails != saved.fails) return now.fails ? "the step fails" : "the step no longer fails";
  if (std::string text = difference_in(now.description.inputs, saved.description.inputs); !text.empty()) return text;
  std::map<std::string_view, std::string_view> expected;
  for (const engine::Change& change : saved.changes) {
    if (change.is_of_value()) expected.emplace(change.name, change.to);
  }
  for (const engine::Change& change : now.changes) {
    if (!change.is_of_value()) continue;
    const auto old = expected.extract(change.name);
    if (old.empty()) return fmt::format("{} becomes {}, where it did not change", change.name, change.to);
    if (old.mapped() != change.to) return fmt::format("{} becomes {}, not {}", change.name, change.to, old.mapped());
  }
  if (!expected.empty()) return fmt::format("{} does not become {}", expected.begin()->first, expected.begin()->second);
  if (now.description.outputs == saved.description.outputs) return {};
  return fmt::format("it puts out {}, not {}", quoted_text(listed(now.description.outputs)),
                     quoted_text(listed(saved.description.outputs)));
}

class Retracer {
 public:
  Retracer(const engine::Model& model, const engine::Trace& trace, const Budget& budget)
      : model_(model), trace_(trace), budget_(budget) {}

  std::vector<Retraced> run() {
    for (engine::State& state : model_.initial_states()) {
      Node node{{.target = std::move(state)}, nodes_.size()};
      node.note({0, difference_in(model_.describe_state(node.step.target), trace_.initial)});
      waiting_[0].push_back(&nodes_.emplace_back(std::move(node)));
    }
    if (waiting_.empty()) throw InputError({}, "the model has no initial state");
    for (;;) {
      const std::vector<const Node*> level = closest(std::move(waiting_.extract(waiting_.begin()).mapped()));
      const bool is_last = level.front()->done == trace_.steps.size();
      for (const Node* node : is_last ? std::span<const Node* const>() : level) extend(*node);
      if (!waiting_.empty()) continue;
      // A failure on the way counts only if nothing gets further.
      std::erase_if(failures_,
                    [&](const Node* failure) { return failure->done < level.front()->done + (is_last ? 0 : 1); });
      std::vector<Retraced> runs;
      for (const Node* failure : closest(failures_)) runs.push_back(run_to(*failure));
      if (!runs.empty() && (!is_last || trace_.steps.back().fails)) return runs;
      runs.clear();
      for (const Node* node : level) {
        runs.push_back(run_to(*node));
        if (!is_last) runs.back().departure = departure_from(*node);
      }
      return runs;
    }
  }

 private:
  static constexpr std::size_t most_alternatives = 64;

  struct Node {
    Step step;
    std::size_t number = 0;
    const Node* parent = nullptr;
    std::size_t done = 0;
    std::size_t differences = 0;
    std::size_t displacements = 0;         // steps that stand elsewhere in the text: all may, so this only breaks ties
    std::optional<Difference> difference;  // the first within this step

    void note(Difference found) {
      if (found.text.empty()) return;
      ++differences;
      if (!difference) difference = std::move(found);
    }
  };

  static std::vector<const Node*> closest(std::vector<const Node*> nodes) {
    if (nodes.empty()) return nodes;
    std::ranges::sort(
        nodes, {}, [](const Node* node) { return std::tuple(node->differences, node->displacements, node->number); });
    const std::size_t least = nodes.front()->differences;
    std::vector<const Node*> kept;
    for (const Node* node : nodes) {
      const auto is_same = [&](const Node* other) {
        return !node->step.fault && other->step.target == node->step.target;
      };
      if (node->differences == least && kept.size() < most_alternatives && std::ranges::none_of(kept, is_same))
        kept.push_back(node);
    }
    return kept;
  }

  // An atomic sequence may go on after the trace has ended.
  [[nodiscard]] bool matches(const Step& step, std::size_t done) const {
    for (const Step& part : parts_of(step)) {
      if (done == trace_.steps.size()) break;
      const engine::StepDescription now = model_.describe_step(part, {});
      const engine::StepDescription& saved = trace_.steps[done++].description;
      if (now.actor != saved.actor || now.event != saved.event) return false;
    }
    return true;
  }

  void extend(const Node& from) {
    for (Step& step : steps_from(model_, from.step.target, budget_)) {
      budget_.check();
      if (!matches(step, from.done)) continue;
      const engine::Trace shown = describe_run(model_, {{from.step.target, {step}}, {}}, budget_);
      Node& node = nodes_.emplace_back(
          Node{std::move(step), nodes_.size(), &from, from.done, from.differences, from.displacements});
      for (const TraceStep& part : shown.steps) {
        if (node.done == trace_.steps.size()) break;
        node.note({node.done + 1, difference_in(part, trace_.steps[node.done])});
        const Place& place = trace_.steps[node.done++].description.place;
        node.displacements +=
            place.line != part.description.place.line || place.column != part.description.place.column ? 1 : 0;
      }
      (node.step.fault ? failures_ : waiting_[node.done]).push_back(&node);
    }
  }

  static Retraced run_to(const Node& last) {
    Retraced retraced;
    for (const Node* node = &last; node != nullptr; node = node->parent) {
      if (node->difference) retraced.difference = node->difference;
      if (node->parent == nullptr) {
        retraced.run.start = node->step.target;
      } else {
        retraced.run.steps.push_back(node->step);
        retraced.ends.push_back(node->done);
      }
    }
    std::ranges::reverse(retraced.run.steps);
    std::ranges::reverse(retraced.ends);
    return retraced;
  }

  // Within an atomic sequence, it is the first part that no step has.
  [[nodiscard]] Difference departure_from(const Node& node) const {
    std::size_t furthest = node.done;
    std::vector<std::string> instead;
    for (const Step& step : steps_from(model_, node.step.target, budget_)) {
      std::size_t at = node.done;
      for (const Step& part : parts_of(step)) {
        const engine::StepDescription now = model_.describe_step(part, {});
        if (now.actor != trace_.steps[at].description.actor) break;
        if (now.event == trace_.steps[at].description.event && at + 1 < trace_.steps.size()) {
          ++at;
          continue;
        }
        if (at > furthest) instead.clear();
        furthest = std::max(furthest, at);
        if (at == furthest && std::ranges::count(instead, quoted_text(now.event)) == 0)
          instead.push_back(quoted_text(now.event));
        break;
      }
    }
    const engine::StepDescription& wanted = trace_.steps[furthest].description;
    return {furthest + 1, fmt::format("{} cannot take {}{}", wanted.actor, quoted_text(wanted.event),
                                      instead.empty() ? "" : ", only " + listed(instead, 6))};
  }

  const engine::Model& model_;
  const engine::Trace& trace_;
  const Budget& budget_;
  std::deque<Node> nodes_;
  std::map<std::size_t, std::vector<const Node*>> waiting_;  // by the steps that are done
  std::vector<const Node*> failures_;
};

}  // namespace

std::vector<Retraced> retrace(const engine::Model& plain, const engine::Trace& trace, const Budget& budget) {
  return Retracer(plain, trace, budget).run();
}

}  // namespace hanrei::methods
