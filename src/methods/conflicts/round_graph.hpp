#pragma once

#include "engine/conflict_site.hpp"
#include "engine/search.hpp"
#include "engine/state_graph.hpp"
#include "methods/conflicts/orders.hpp"

namespace hanrei::methods {

// The state graph of a watched site, with the orders that its rounds can take. Nothing in it depends on how the
// threads of the search were scheduled.
class RoundGraph {
 public:
  using Node = engine::Node;
  using Path = std::vector<Node>;  // from an initial state

  // The nearest state from which rounds can take just these orders, with just these outcomes.
  struct Start {
    Node node;
    Orders::Id orders;
  };

  struct Fault {
    Node node;  // the nearest that shows the cause
    engine::Cause cause;
  };

  RoundGraph(const engine::ConflictSite::Watched& site, engine::Workshop& workshop, engine::Keys keys);

  [[nodiscard]] const Orders& orders() const { return orders_; }
  [[nodiscard]] std::span<const Start> starts() const { return starts_; }
  [[nodiscard]] Orders::Id all_orders() const { return all_orders_; }
  [[nodiscard]] std::span<const Fault> faults() const { return faults_; }
  [[nodiscard]] const engine::Round& round(Stage stage) const { return rounds_[stage]; }
  [[nodiscard]] std::span<const engine::Round> rounds() const { return rounds_; }
  [[nodiscard]] Stage stage_of(Node node) const { return stages_[node]; }
  [[nodiscard]] const std::vector<engine::Consequence>& outcome(std::uint32_t number) const {
    return outcomes_[number];
  }
  [[nodiscard]] std::vector<engine::Consequence> outcome_at(Node node) const { return site_.outcome(state_of(node)); }

  [[nodiscard]] Path path_to(Node node) const;
  // A shortest one through a round that takes the order and has the outcome.
  [[nodiscard]] Path path_through(const Start& start, const Order& order, std::uint32_t outcome) const;
  // Where the last round of a path starts, and the stages that it has gone through.
  [[nodiscard]] std::pair<Start, Order> last_round(const Path& path);
  [[nodiscard]] engine::Trace trace_of(const Path& path) const;
  [[nodiscard]] engine::Violation violation_of(const Fault& fault) const;

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  [[nodiscard]] engine::State state_of(Node node) const { return workshop_.expanders.front().state_of(keys_[node]); }
  void number_nodes();
  void read_states();
  void find_faults();
  void find_orders();
  [[nodiscard]] bool is_same_round(Node source, Node target) const;
  [[nodiscard]] bool is_followed(Node source, Node target) const;
  Orders::Id orders_from(Node start);

  const engine::ConflictSite::Watched& site_;
  engine::Workshop& workshop_;
  engine::Keys keys_;
  engine::StateGraph graph_;
  std::vector<Node> nearest_first_;
  // By node.
  std::vector<Node> parents_;
  std::vector<Stage> stages_;
  std::vector<bool> has_ended_;
  std::vector<std::uint8_t> fails_;
  std::vector<std::uint32_t> outcome_numbers_;  // none unless a round ends there, or gets no further
  std::vector<Orders::Id> futures_;

  std::vector<engine::Round> rounds_;
  mutable std::unordered_map<std::uint64_t, bool> follows_;  // by two stages
  std::vector<std::vector<engine::Consequence>> outcomes_;
  std::vector<Fault> faults_;
  Orders orders_;
  std::vector<Start> starts_;
  Orders::Id all_orders_ = Orders::nothing;
};

// Searches the site's model, and hands its graph to `use` unless a limit or an obstacle stops the search.
engine::SearchOutcome explore_rounds(const engine::ConflictSite& site, const engine::SearchOptions& options,
                                     const Budget& budget, const std::function<void(RoundGraph&)>& use);

}  // namespace hanrei::methods
