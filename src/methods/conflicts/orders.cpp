#include "methods/conflicts/orders.hpp"

#include <algorithm>
#include <array>

namespace hanrei::methods {

Orders::Id Orders::add(Node node) {
  key_ = {node.stage, node.fails ? 1U : 0U, static_cast<std::uint32_t>(node.outcomes.size())};
  key_.insert(key_.end(), node.outcomes.begin(), node.outcomes.end());
  key_.insert(key_.end(), node.next.begin(), node.next.end());
  const Id id = ids_.add(key_);
  if (id == nodes_.size()) {
    nodes_.push_back(std::move(node));
    if (id % 256 == 255) budget_.check();
  }
  return id;
}

Orders::Id Orders::united(Id a, Id b) {
  if (a > b) std::swap(a, b);
  if (a == nothing || a == b) return b;
  const std::uint32_t pair = united_pairs_.add(std::array{a, b});
  if (pair < unions_.size()) return unions_[pair];
  unions_.push_back(nothing);
  const Node& left = (*this)[a];
  const Node& right = (*this)[b];
  Node sum{left.stage, left.fails || right.fails, {}, left.next};
  std::ranges::set_union(left.outcomes, right.outcomes, std::back_inserter(sum.outcomes));
  const auto stage_of = [&](Id id) { return (*this)[id].stage; };
  for (const Id next : right.next) {
    const auto place = std::ranges::lower_bound(sum.next, stage_of(next), {}, stage_of);
    if (place != sum.next.end() && stage_of(*place) == stage_of(next)) {
      *place = united(*place, next);
    } else {
      sum.next.insert(place, next);
    }
  }
  return unions_[pair] = add(std::move(sum));
}

Orders::Id Orders::preceded(Stage stage, Id later) {
  return later == nothing ? nothing : add({stage, false, {}, {later}});
}

Orders::Id Orders::follow(Id from, std::span<const Stage> rest) const {
  for (const Stage stage : rest) {
    const std::vector<Id>& next = (*this)[from].next;
    const auto found = std::ranges::find(next, stage, [&](Id id) { return (*this)[id].stage; });
    from = found == next.end() ? nothing : *found;
  }
  return from;
}

void Orders::for_each_node(Id root, const std::function<void(Id, const Order&)>& visit) const {
  budget_.check();
  std::vector<bool> seen(root);
  Order order;
  const std::function<void(Id)> descend = [&](Id from) {
    for (const Id next : (*this)[from].next) {
      if (seen[next]) continue;
      seen[next] = true;
      order.push_back((*this)[next].stage);
      visit(next, order);
      descend(next);
      order.pop_back();
    }
  };
  descend(root);
}

void Orders::for_each_order(Id root, Order& prefix, const std::function<void(Id, const Order&)>& visit) const {
  budget_.check();
  for (const Id next : (*this)[root].next) {
    prefix.push_back((*this)[next].stage);
    visit(next, prefix);
    for_each_order(next, prefix, visit);
    prefix.pop_back();
  }
}

std::map<Orders::Id, std::uint64_t> Orders::counts(Id root) const {
  std::map<Id, std::uint64_t> counts{{root, 1}};
  for (auto entry = counts.end(); entry != counts.begin();) {
    --entry;
    for (const Id next : (*this)[entry->first].next) counts[next] = saturated_sum(counts[next], entry->second);
  }
  return counts;
}

}  // namespace hanrei::methods
