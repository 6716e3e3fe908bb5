#include "engine/temporal/lasso.hpp"

#include <stdexcept>
#include <unordered_map>

#include "engine/state_graph.hpp"

namespace hanrei::engine {
namespace {

// What a cycle must collect: the automaton's marks in the first word, and then a bit for each process.
using Tokens = std::vector<std::uint64_t>;

class CycleSearch {
 public:
  CycleSearch(Workshop& workshop, const Product& product, bool fair, Keys keys)
      : workshop_(workshop),
        model_(product.model()),
        processes_(fair ? model_.process_count() : 0),
        keys_(keys),
        graph_(workshop, keys),
        all_(1 + ((processes_ + 63) / 64)) {
    all_[0] = product.automaton().all_marks;
    for (std::size_t process = 0; process < processes_; ++process) add_process(all_, process);
    const auto suspects = nodes_behind_cycles(graph_.edges, workshop.pool, workshop.budget);
    components_ = find_components(graph_.edges, suspects, workshop.budget);
    collect_tokens();
  }

  [[nodiscard]] bool is_on_accepting_cycle(Node node) const {
    return is_on_cycle(node) && std::ranges::equal(all_, std::span(collected_).subspan(row_of(node), all_.size()));
  }

  // Goes to the nearest step with a missing token, again and again, and then home.
  std::vector<Edge> loop_from(Node start) {
    std::vector<Edge> loop;
    Tokens missing = all_;
    Node at = start;
    const auto is_whole = [&] { return std::ranges::all_of(missing, [](Word word) { return word == 0; }); };
    while (loop.empty() || at != start || !is_whole()) {
      const bool heads_home = is_whole();
      const auto has_missing = [&](const Tokens& tokens) {
        return !std::ranges::equal(tokens, missing, [](Word a, Word b) { return (a & b) == 0; });
      };
      const auto way = way_from(at, [&](const Hop& hop, const Tokens& tokens) {
        return heads_home ? hop.target == start : has_missing(tokens);
      });
      for (const Hop& hop : way) {
        for_each_hop(workshop_.expanders.front(), {&hop.source, 1}, [&](const Hop& other, const Tokens& tokens) {
          if (other.target != hop.target || other.label != hop.label) return;
          std::ranges::transform(missing, tokens, missing.begin(), [](Word a, Word b) { return a & ~b; });
        });
        loop.push_back({hop.label, workshop_.expanders.front().state_of(keys_[hop.target])});
        at = hop.target;
      }
    }
    return loop;
  }

 private:
  struct Hop {
    Node source;
    Node target;
    Label label;
  };

  static void add_process(Tokens& tokens, std::size_t process) {
    tokens[1 + (process / 64)] |= Word{1} << (process % 64);
  }

  [[nodiscard]] bool is_on_cycle(Node node) const {
    return components_.of_node[node] != Components::none && components_.has_cycle[components_.of_node[node]];
  }
  [[nodiscard]] std::size_t row_of(Node node) const { return rows_[components_.of_node[node]] * all_.size(); }

  // The processes that fairness asks nothing of here: they cannot move, or have just joined in a step.
  void find_excused(StateView state, const Successors& steps, std::size_t source, Tokens& excused) const {
    excused = all_;
    const auto is_enabled = [&](Label label) {
      if (label == Product::stutter) return;
      const std::uint32_t process = model_.processes_of(label).front();
      if (!model_.has_joined_in(state, process)) excused[1 + (process / 64)] &= ~(Word{1} << (process % 64));
    };
    for (std::size_t step = steps.begin_of(source); step < steps.end_of(source); ++step) is_enabled(steps.label(step));
    for (const FailedStep& failure : std::ranges::equal_range(steps.failures(), source, {}, &FailedStep::source)) {
      if (failure.is_fatal || failure.fault == excluded_step) is_enabled(failure.label);
    }
  }

  // Visits the steps that stay within a component.
  template <typename Visit>
  void for_each_hop(Expander& expander, std::span<const Node> nodes, const Visit& visit) const {
    std::vector<Key> keys;
    for (const Node node : nodes) keys.push_back(keys_[node]);
    std::vector<Node> targets;
    Tokens excused(all_.size());
    Tokens tokens;
    expander.expand(keys, [&](std::size_t first, StateView sources) {
      const Successors& steps = expander.steps;
      const auto marks = Product::marks_of_steps(*expander.explorer);
      graph_.find_targets(expander, targets);
      for (std::size_t source = 0; source < steps.sources(); ++source) {
        const Node node = nodes[first + source];
        if (processes_ > 0)
          find_excused(sources.subspan(source * expander.words, expander.words), steps, source, excused);
        for (std::size_t step = steps.begin_of(source); step < steps.end_of(source); ++step) {
          if (targets[step] == StateGraph::outside || components_.of_node[targets[step]] != components_.of_node[node])
            continue;
          tokens = excused;
          tokens[0] = marks[step];
          if (processes_ > 0 && steps.label(step) != Product::stutter)
            add_process(tokens, model_.processes_of(steps.label(step)).front());
          visit(Hop{node, targets[step], steps.label(step)}, tokens);
        }
      }
    });
  }

  void collect_tokens() {
    std::uint32_t rows = 0;
    for (const bool has_cycle : components_.has_cycle) rows_.push_back(has_cycle ? rows++ : 0);
    collected_.resize(rows * all_.size());
    workshop_.share_out(rows == 0 ? Keys() : keys_, [&](Expander& expander, std::size_t first, Keys part) {
      std::vector<Node> nodes;
      for (auto node = static_cast<Node>(first); node < first + part.size(); ++node) {
        if (is_on_cycle(node)) nodes.push_back(node);
      }
      for_each_hop(expander, nodes, [&](const Hop& hop, const Tokens& tokens) {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
          const std::atomic_ref word(collected_[row_of(hop.source) + i]);
          if ((tokens[i] & ~word.load(std::memory_order_relaxed)) != 0) word.fetch_or(tokens[i]);
        }
      });
    });
  }

  // Breadth-first, in the order of the model's steps.
  std::vector<Hop> way_from(Node start, const std::function<bool(const Hop&, const Tokens&)>& is_wanted) const {
    std::unordered_map<Node, Hop> arrivals{{start, {}}};
    std::vector<Node> queue{start};
    std::optional<Hop> last;
    for (std::size_t next = 0; !last;) {
      workshop_.budget.check();
      if (next == queue.size()) throw std::logic_error("an accepting component has no accepting cycle");
      const auto some = std::span(queue).subspan(next, std::min<std::size_t>(queue.size() - next, 256));
      const std::vector<Node> batch(some.begin(), some.end());
      next += batch.size();
      for_each_hop(workshop_.expanders.front(), batch, [&](const Hop& hop, const Tokens& tokens) {
        if (!last && is_wanted(hop, tokens)) last = hop;
        if (arrivals.try_emplace(hop.target, hop).second) queue.push_back(hop.target);
      });
    }
    std::vector<Hop> way{*last};
    while (way.back().source != start) way.push_back(arrivals.at(way.back().source));
    std::ranges::reverse(way);
    return way;
  }

  Workshop& workshop_;
  const Model& model_;
  std::size_t processes_;
  Keys keys_;
  StateGraph graph_;
  Tokens all_;
  Components components_;
  std::vector<std::uint32_t> rows_;  // by component
  Tokens collected_;
};

}  // namespace

std::optional<GraphQuestion::Answer> LassoQuestion::ask(Workshop& workshop, const Candidates& candidates) const {
  if (candidates.keys.empty()) return std::nullopt;
  CycleSearch cycles(workshop, product_, fair_, candidates.keys);
  const auto start = candidates.nearest(workshop.expanders.front(), [&](std::size_t node) {
    return cycles.is_on_accepting_cycle(static_cast<Node>(node));
  });
  if (!start) return std::nullopt;
  return Answer{Cause::Form::lasso, *start, cycles.loop_from(static_cast<Node>(*start))};
}

}  // namespace hanrei::engine
