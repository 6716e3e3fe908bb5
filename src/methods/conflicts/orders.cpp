#include "methods/conflicts/orders.hpp"

#include <algorithm>
#include <unordered_set>

namespace hanrei::methods {
namespace {

std::uint64_t key_of(std::uint32_t a, std::uint32_t b) { return (std::uint64_t{a} << 32U) | b; }

}  // namespace

Orders::Id Orders::add(Node node) {
  const auto [entry, is_new] = ids_.try_emplace(std::move(node), nodes_.size());
  if (is_new) {
    budget_.check();
    nodes_.push_back(&entry->first);
  }
  return entry->second;
}

Orders::Id Orders::united(Id a, Id b) {
  if (a > b) std::swap(a, b);
  if (a == nothing || a == b) return b;
  if (const auto known = unions_.find(key_of(a, b)); known != unions_.end()) return known->second;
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
  return unions_[key_of(a, b)] = add(std::move(sum));
}

Orders::Id Orders::preceded(Stage stage, Id later) {
  if (later == nothing) return nothing;
  Id& known = precessions_[key_of(stage, later)];
  if (known == nothing) known = add({stage, false, {}, {later}});
  return known;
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
  std::unordered_set<Id> seen;
  Order order;
  const std::function<void(Id)> descend = [&](Id from) {
    for (const Id next : (*this)[from].next) {
      if (!seen.insert(next).second) continue;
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
