#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/refinement/list_table.hpp"
#include "support/budget.hpp"

namespace hanrei::methods {

// An order is the stages that a round goes through. Stage 0 is before any round.
using Stage = std::uint32_t;
using Order = std::vector<Stage>;

// Sets of orders, each with what it can end in, as tries that share equal parts. Seven controllers have billions of
// orders, but few enough stages.
class Orders {
 public:
  using Id = std::uint32_t;

  struct Node {
    Stage stage = 0;
    bool fails = false;
    std::vector<std::uint32_t> outcomes;  // sorted; of the order that ends here
    std::vector<Id> next;                 // sorted by stage
  };

  static constexpr Id nothing = 0;

  explicit Orders(const Budget& budget) : budget_(budget) { add({}); }

  [[nodiscard]] const Node& operator[](Id id) const { return nodes_[id]; }
  Id add(Node node);
  // Both must be at the same stage, or be nothing.
  Id united(Id a, Id b);
  // The orders of `later`, after one more stage.
  Id preceded(Stage stage, Id later);

  // Where the rest of an order leads from a node.
  [[nodiscard]] Id follow(Id from, std::span<const Stage> rest) const;
  // Each node below the root once, with an order that ends there.
  void for_each_node(Id root, const std::function<void(Id, const Order&)>& visit) const;
  // Every order.
  void for_each_order(Id root, Order& prefix, const std::function<void(Id, const Order&)>& visit) const;
  // For each node below the root, how many orders end there. The numbers saturate.
  [[nodiscard]] std::map<Id, std::uint64_t> counts(Id root) const;

 private:
  const Budget& budget_;
  engine::ListTable<std::uint32_t> ids_;
  std::deque<Node> nodes_;  // each comes after those that follow it
  engine::ListTable<Id> united_pairs_;
  std::vector<Id> unions_;  // by pair
  std::vector<std::uint32_t> key_;
};

inline std::uint64_t saturated_sum(std::uint64_t a, std::uint64_t b) { return a + b < a ? ~std::uint64_t{0} : a + b; }

}  // namespace hanrei::methods
