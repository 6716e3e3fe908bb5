#include "engine/refinement/bisimulation.hpp"

#include <numeric>
#include <optional>

#include "engine/digraph.hpp"
#include "engine/refinement/unfolding.hpp"

namespace hanrei::engine {
namespace {

using Blocks = std::vector<std::uint32_t>;  // by state

// A loop with this event marks a state that was on a cycle of taus.
constexpr Event divergence_mark = hidden_bit - 1;

// The states sorted by a key, with where those of each key start.
struct Buckets {
  template <typename ForEach>
  Buckets(std::size_t keys, const ForEach& for_each) : starts(keys + 2) {
    for_each([&](std::uint32_t key, std::uint32_t /*item*/) { ++starts[key + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    items.resize(starts.back());
    for_each([&](std::uint32_t key, std::uint32_t item) { items[starts[key + 1]++] = item; });
  }

  std::span<const std::uint32_t> operator[](std::uint32_t key) const {
    return {items.data() + starts[key], items.data() + starts[key + 1]};
  }

  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> items;
};

// Splits blocks by signatures (Blom and Orzan, 2003), but looks again only at the states that a split can affect.
// If taus inside a block are inert, they must lead to lower states.
class Splitting {
 public:
  Splitting(const Lts& lts, bool has_inert_taus, const Budget& budget)
      : lts_(lts),
        budget_(budget),
        sources_(sources_by(lts, [](Event) { return true; })),
        tau_sources_(sources_by(lts, [&](Event event) { return has_inert_taus && event == tau; })),
        has_inert_taus_(has_inert_taus),
        blocks_(lts.size()),
        fresh_(lts.size(), unaffected),
        affected_(lts.size()),
        sizes_{lts.size()},
        signatures_(1) {
    std::iota(affected_.begin(), affected_.end(), 0);
  }

  Blocks run() && {
    while (!affected_.empty()) {
      ListTable<Word> found;
      for (const std::uint32_t state : affected_) fresh_[state] = found.add(signature(state, found));
      note_affected(split(found));
    }
    return std::move(blocks_);
  }

 private:
  static constexpr std::uint32_t unaffected = ~std::uint32_t{0};

  static Buckets sources_by(const Lts& lts, const std::function<bool(Event)>& is_wanted) {
    return {lts.size(), [&](const auto& add) {
              for (std::uint32_t state = 0; state < lts.size(); ++state) {
                for (const Arc arc : lts[state]) {
                  if (is_wanted(arc.event)) add(arc.target, state);
                }
              }
            }};
  }

  // The state's block, then what it can do.
  std::span<const Word> signature(std::uint32_t state, const ListTable<Word>& found) {
    if (++signed_ % 1024 == 0) budget_.check();
    scratch_.assign(1, blocks_[state]);
    std::uint32_t last_inherited = unaffected - 1;
    for (const auto [event, target] : lts_[state]) {
      if (!has_inert_taus_ || event != tau || blocks_[target] != blocks_[state]) {
        scratch_.push_back((Word{event} << 32U) | blocks_[target]);
      } else if (std::exchange(last_inherited, fresh_[target]) != fresh_[target]) {
        const auto inherited =
            fresh_[target] == unaffected ? signatures_[blocks_[state]] : found[fresh_[target]].subspan(1);
        scratch_.insert(scratch_.end(), inherited.begin(), inherited.end());
      }
    }
    std::sort(scratch_.begin() + 1, scratch_.end());
    scratch_.erase(std::unique(scratch_.begin() + 1, scratch_.end()), scratch_.end());
    return scratch_;
  }

  // The unaffected states of a block keep its number, or if there are none, its largest part. Gives those that move.
  std::vector<std::uint32_t> split(const ListTable<Word>& found) {
    std::vector<std::uint32_t> counts(found.size());
    for (const std::uint32_t state : affected_) {
      ++counts[fresh_[state]];
      --sizes_[blocks_[state]];
    }
    std::vector<std::uint32_t> order(found.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{}, [&](std::uint32_t part) { return std::pair(counts[part], part); });
    Blocks homes(found.size());
    for (const std::uint32_t part : order) {
      const std::uint32_t home = homes[part] = sizes_[found[part][0]] == 0 ? found[part][0] : sizes_.size();
      sizes_.resize(std::max<std::size_t>(sizes_.size(), home + 1));
      sizes_[home] = counts[part];
      if (!has_inert_taus_) continue;
      signatures_.resize(sizes_.size());
      signatures_[home].assign(found[part].begin() + 1, found[part].end());
    }
    std::vector<std::uint32_t> moved;
    for (const std::uint32_t state : affected_) {
      const std::uint32_t home = homes[std::exchange(fresh_[state], unaffected)];
      if (std::exchange(blocks_[state], home) != home) moved.push_back(state);
    }
    return moved;
  }

  void note_affected(const std::vector<std::uint32_t>& moved) {
    affected_.clear();
    const auto add = [&](std::uint32_t state) {
      if (std::exchange(fresh_[state], 0) == unaffected) affected_.push_back(state);
    };
    for (const std::uint32_t state : moved) {
      if (has_inert_taus_) add(state);
      std::ranges::for_each(sources_[state], add);
    }
    for (std::size_t next = 0; next < affected_.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
      const std::uint32_t state = affected_[next];
      for (const std::uint32_t source : tau_sources_[state]) {
        if (blocks_[source] == blocks_[state]) add(source);
      }
    }
    std::ranges::sort(affected_);
  }

  const Lts& lts_;
  const Budget& budget_;
  Buckets sources_;
  Buckets tau_sources_;
  bool has_inert_taus_;
  Blocks blocks_;
  std::vector<std::uint32_t> fresh_;  // the signature that a state has in this round
  std::vector<std::uint32_t> affected_;
  std::vector<std::uint32_t> sizes_;
  std::vector<std::vector<Word>> signatures_;  // by block
  std::vector<Word> scratch_;
  std::size_t signed_ = 0;
};

// Its states are the blocks. A tau inside a block is dropped, or replaced by the event that `loop` gives.
Lts merged(const Lts& lts, const Blocks& blocks, std::optional<Event> loop) {
  const std::uint32_t count = std::ranges::max(blocks) + 1;
  const Buckets members(count, [&](const auto& add) {
    for (std::uint32_t state = 0; state < lts.size(); ++state) add(blocks[state], state);
  });
  Lts quotient;
  std::vector<Arc> arcs;
  for (std::uint32_t block = 0; block < count; ++block) {
    arcs.clear();
    for (const std::uint32_t state : members[block]) {
      for (const auto [event, target] : lts[state]) {
        const bool is_loop = event == tau && blocks[target] == block;
        if (!is_loop || loop) arcs.push_back({is_loop ? *loop : event, blocks[target]});
      }
    }
    quotient.add_state(arcs);
  }
  return quotient;
}

Blocks tau_components(const Lts& lts, const Budget& budget) {
  Digraph taus(lts.size());
  for (Node state = 0; state < lts.size(); ++state) {
    for (const Arc arc : lts[state]) {
      if (arc.event == tau) taus.add_edge(state, arc.target);
    }
    taus.close(state);
  }
  return find_components(taus, {}, budget).of_node;
}

// Each event together with the taus before it, and perhaps those after. Nothing if that is far larger.
std::optional<Lts> saturated(const Lts& lts, bool with_later_taus, const Budget& budget) {
  std::size_t room = (16 * lts.arcs().size()) + (std::size_t{1} << 20U);
  std::vector<std::uint32_t> seen(lts.size());
  std::uint32_t visit = 0;
  const auto close = [&](std::vector<Arc>& arcs, std::size_t first) {
    ++visit;
    for (std::size_t next = first; next < arcs.size(); ++next) {
      for (const auto [event, target] : lts[arcs[next].target]) {
        if (event == tau && std::exchange(seen[target], visit) != visit) arcs.push_back({arcs[first].event, target});
      }
    }
  };
  Lts wider;
  for (std::uint32_t state = 0; state < lts.size(); ++state) {
    budget.check();
    std::vector<Arc> arcs{{tau, state}};
    close(arcs, 0);
    for (std::size_t before = arcs.size(); before-- > 0 && arcs.size() < room;) {
      for (const Arc arc : lts[arcs[before].target]) {
        if (arc.event == tau) continue;
        arcs.push_back(arc);
        if (with_later_taus) close(arcs, arcs.size() - 1);
      }
    }
    if (arcs.size() >= room) return std::nullopt;
    room -= arcs.size();
    wider.add_state(arcs);
  }
  return wider;
}

}  // namespace

Lts minimised(const Lts& lts, Equivalence equivalence, const Budget& budget, std::vector<std::uint32_t>* origins) {
  const bool is_strong = equivalence == Equivalence::strong;
  Blocks blocks = is_strong ? Splitting(lts, false, budget).run() : tau_components(lts, budget);
  Lts quotient = merged(lts, blocks, is_strong ? tau : divergence_mark);
  const auto merge_further = [&](const Blocks& coarser) {
    quotient = merged(quotient, coarser, std::nullopt);
    for (std::uint32_t& block : blocks) block = coarser[block];
  };
  if (equivalence >= Equivalence::branching) merge_further(Splitting(quotient, true, budget).run());
  if (equivalence >= Equivalence::delay) {
    if (const auto wider = saturated(quotient, equivalence == Equivalence::weak, budget))
      merge_further(Splitting(*wider, false, budget).run());
  }
  const auto arcs_of = [&](std::uint32_t block, std::vector<Arc>& arcs) {
    for (const auto [event, target] : quotient[block]) arcs.push_back({event == divergence_mark ? tau : event, target});
  };
  Lts result = reachable_part(blocks[0], arcs_of, budget, origins);
  if (origins == nullptr) return result;
  // One that needs no tau to show what the block can do, if there is one.
  std::vector<std::uint32_t> chosen(quotient.size());
  for (const bool wants_bottom : {false, true}) {
    for (std::uint32_t state = lts.size(); state-- > 0;) {
      const auto is_inert = [&](Arc arc) { return arc.event == tau && blocks[arc.target] == blocks[state]; };
      if (!wants_bottom || std::ranges::none_of(lts[state], is_inert)) chosen[blocks[state]] = state;
    }
  }
  for (std::uint32_t& origin : *origins) origin = chosen[origin];
  return result;
}

}  // namespace hanrei::engine
