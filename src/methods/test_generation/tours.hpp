#pragma once

#include <set>

#include "methods/test_generation/move_graph.hpp"

namespace hanrei::methods {

// Plans few paths that between them cover the targets. Each goes on to the nearest open target while it is short enough
// for a person to carry out.
class TourPlanner {
 public:
  TourPlanner(const MoveGraph& graph, Targets& targets, bool counts_pairs, const Budget& budget);

  // Closes all targets that the graph, as it now is, can cover. After LimitReached, only paths() may be called.
  void plan();
  // Without those that only repeat others.
  [[nodiscard]] std::vector<MoveGraph::Path> paths() const;

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Tour {
    MoveGraph::Path path;
    std::vector<ArrowNumber> previous;  // by actor
    std::set<std::uint32_t> covers;
  };

  // A node, with the previous arrow of the actor if that may yet matter.
  struct Visit {
    MoveGraph::Edge arrival;
    ArrowNumber previous;
    std::uint32_t parent;
    std::uint32_t earlier;  // visit to the same node
  };

  // The last step of a shortest path to a target.
  struct Sighting {
    std::uint32_t target;
    std::uint32_t from;
    MoveGraph::Edge edge;
  };

  std::vector<Sighting> survey();
  void set_wanted(std::uint32_t target, bool is_wanted);
  void add_tour(MoveGraph::Path stretch);
  void visit(MoveGraph::Edge arrival, ArrowNumber previous, std::uint32_t parent);
  template <typename Meet>
  void search(std::size_t most_steps, std::size_t most_visits, const Meet& meet);
  template <typename Meet>
  bool look_from(std::uint32_t at, const Meet& meet);
  void expand(std::uint32_t at);
  void forget_visits();
  static MoveGraph::Path path_to(std::span<const Visit> visits, std::uint32_t visit, MoveGraph::Edge last);
  void take(MoveGraph::Edge edge, Tour& tour);

  const MoveGraph& graph_;
  Targets& targets_;
  bool counts_pairs_;
  const Budget& budget_;
  std::uint32_t actor_ = 0;  // a search follows its previous arrow; pairs that others cover on the way are a gift
  std::vector<std::uint8_t> is_wanted_;      // open, and within this actor's reach
  std::vector<std::uint32_t> wanted_after_;  // by arrow, the pairs that it starts
  std::vector<std::uint8_t> is_spent_;       // by node: no edge of it is wanted, unless as the second of a pair
  std::vector<Visit> visits_;
  std::vector<std::uint32_t> latest_;  // by node
  std::vector<Tour> tours_;
};

}  // namespace hanrei::methods
