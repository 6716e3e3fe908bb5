#include "methods/replaying/retrace.hpp"

#include <fmt/format.h>

#include <deque>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>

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
  Retracer(const engine::Model& model, const engine::Trace& trace, const Budget& budget, Listed listed)
      : model_(model), trace_(trace), budget_(budget), listed_(listed) {}

  std::vector<Retraced> run() {
    std::vector<const Node*> level;
    for (engine::State& state : model_.initial_states()) {
      Node& node = nodes_.emplace_back(Node{{.target = std::move(state)}, {}, nodes_.size()});
      node.note(difference_in(model_.describe_state(node.step.target), trace_.initial));
      level.push_back(&node);
    }
    if (level.empty()) throw InputError({}, "the model has no initial state");
    level = closest(std::move(level));
    for (const TraceStep& saved : trace_.steps) {
      std::vector<const Node*> next;
      std::vector<const Node*> failures;
      for (const Node* node : level) extend(*node, saved, next, failures);
      if (next.empty() && failures.empty() && saved.fails && listed_ == Listed::eventful_lines) {
        for (const Node* node : level) run_past(*node, saved.description.actor, next, failures);
      }
      // A failure that the trace does not have counts only if nothing gets past it.
      if (!failures.empty() && (next.empty() || saved.fails)) return runs_to(closest(std::move(failures)), nullptr);
      if (next.empty()) return runs_to(level, &saved);
      level = closest(std::move(next));
    }
    return runs_to(level, nullptr);
  }

 private:
  static constexpr std::size_t most_alternatives = 64;

  struct Node {
    Step step;  // a part of one
    std::optional<std::uint32_t> holder;
    std::size_t number = 0;
    const Node* parent = nullptr;
    std::size_t done = 0;
    std::size_t differences = 0;
    std::size_t displacements = 0;  // steps that stand elsewhere in the text: all may, so this only breaks ties
    std::string difference;
    const Node* passed_failure = nullptr;

    void note(std::string found) {
      differences += found.empty() ? 0 : 1;
      difference = std::move(found);
    }
  };

  static std::vector<const Node*> closest(std::vector<const Node*> nodes) {
    std::ranges::sort(
        nodes, {}, [](const Node* node) { return std::tuple(node->differences, node->displacements, node->number); });
    const std::size_t least = nodes.front()->differences;
    std::vector<const Node*> kept;
    for (const Node* node : nodes) {
      const auto is_same = [&](const Node* other) {
        return !node->step.fault && other->holder == node->holder && other->step.target == node->step.target;
      };
      if (node->differences == least && kept.size() < most_alternatives && std::ranges::none_of(kept, is_same))
        kept.push_back(node);
    }
    return kept;
  }

  void extend(const Node& from, const TraceStep& saved, std::vector<const Node*>& next,
              std::vector<const Node*>& failures) {
    const std::size_t first = nodes_.size();
    for (auto& [step, holder] : stretches_from(model_, from.step.target, from.holder, budget_)) {
      budget_.check();
      const engine::StepDescription now = model_.describe_step(step, {});
      if (now.actor != saved.description.actor || now.event != saved.description.event) continue;
      if (holder && model_.stretches_from(step.target, holder).empty()) holder.reset();
      const TraceStep shown = describe_run(model_, {{from.step.target, {step}}, {}}, budget_).steps.front();
      const bool has_moved =
          now.place.line != saved.description.place.line || now.place.column != saved.description.place.column;
      Node& node = nodes_.emplace_back(Node{std::move(step), holder, nodes_.size(), &from, from.done + 1,
                                            from.differences, from.displacements + (has_moved ? 1 : 0)});
      node.note(difference_in(shown, saved));
      (node.step.fault ? failures : next).push_back(&node);
    }
    for (Node& node : nodes_ | std::views::drop(first)) {
      node.passed_failure = from.passed_failure;
      for (const Node* failure : failures) {
        if (node.passed_failure == nullptr && failure->parent == &from && passes_over(node.step, failure->step))
          node.passed_failure = failure;
      }
    }
  }

  // The line that failed was in the step that is under way, or in the actor's next one, so both are taken.
  void run_past(const Node& start, const std::string& actor, std::vector<const Node*>& next,
                std::vector<const Node*>& failures) {
    const bool has_just_moved = start.parent != nullptr && model_.describe_step(start.step, {}).actor == actor;
    for (std::vector open{std::pair(&start, false)}; !open.empty();) {
      const auto [from, is_in_next] = open.back();
      open.pop_back();
      const std::size_t known = nodes_.size();
      for (auto& [step, holder] : is_in_next && !from->holder
                                      ? std::vector<engine::Stretch>{}
                                      : stretches_from(model_, from->step.target, from->holder, budget_)) {
        if (model_.describe_step(step, {}).actor != actor) continue;
        const Node& node =
            nodes_.emplace_back(Node{std::move(step), holder, nodes_.size(), from, start.done + 1, start.differences});
        if (node.step.fault) {
          failures.push_back(&node);
        } else {
          open.emplace_back(&node, is_in_next || !from->holder);
        }
      }
      if (nodes_.size() == known && (from != &start || has_just_moved)) next.push_back(from);
    }
  }

  std::vector<Retraced> runs_to(std::span<const Node* const> lasts, const TraceStep* refused) const {
    std::vector<Retraced> runs;
    for (const Node* last : lasts) {
      runs.push_back(run_to(*last));
      if (last->passed_failure != nullptr) runs.back().passed_failure = run_to(*last->passed_failure).run;
      if (refused != nullptr) runs.back().departure = departure_from(*last, refused->description);
    }
    return runs;
  }

  // An atomic sequence that is not done is left out.
  static Retraced run_to(const Node& last) {
    std::vector<const Node*> path{&last};
    while (path.back()->parent != nullptr) path.push_back(path.back()->parent);
    Retraced retraced{{path.back()->step.target, {}}};
    std::vector<Step> parts;
    for (const Node* node : path | std::views::reverse) {
      if (!retraced.difference && !node->difference.empty()) retraced.difference = {node->done, node->difference};
      if (node->parent == nullptr) continue;
      parts.push_back(node->step);
      if (node->holder) continue;
      retraced.run.steps.push_back(joined(std::exchange(parts, {})));
      retraced.ends.push_back(node->done);
    }
    return retraced;
  }

  [[nodiscard]] Difference departure_from(const Node& node, const engine::StepDescription& wanted) const {
    std::vector<std::string> instead;
    for (const engine::Stretch& stretch : model_.stretches_from(node.step.target, node.holder)) {
      const engine::StepDescription now = model_.describe_step(stretch.step, {});
      if (now.actor == wanted.actor && std::ranges::count(instead, quoted_text(now.event)) == 0)
        instead.push_back(quoted_text(now.event));
    }
    return {node.done + 1, fmt::format("{} cannot take {}{}", wanted.actor, quoted_text(wanted.event),
                                       instead.empty() ? "" : ", only " + listed(instead, 6))};
  }

  const engine::Model& model_;
  const engine::Trace& trace_;
  const Budget& budget_;
  Listed listed_;
  std::deque<Node> nodes_;
};

}  // namespace

std::vector<Retraced> retrace(const engine::Model& plain, const engine::Trace& trace, const Budget& budget,
                              Listed listed) {
  return Retracer(plain, trace, budget, listed).run();
}

}  // namespace hanrei::methods
