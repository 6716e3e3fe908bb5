#include "notations/eventb/evaluation/conditions.hpp"
#include "notations/eventb/evaluation/extent.hpp"
#include "notations/eventb/evaluation/numbers.hpp"
#include "notations/eventb/evaluation/planner.hpp"

namespace hanrei::eventb::concrete {
namespace {

// The integers between bounds, or where those are missing or far apart, the ones in or near the window.
struct Span {
  std::span<const Code> lows;
  std::span<const Code> highs;
  Heap* heap;
  Window window;
  bool is_sampled;
  const Node* where;

  // A bound that is in trouble is left out: its condition is tested in its turn.
  std::optional<Word> tightest(Frame& frame, std::span<const Code> bounds, bool is_low) const {
    std::optional<Word> best;
    for (const Code& bound : bounds) {
      const Word value = bound(frame);
      if (std::exchange(frame.trouble, Trouble::none) != Trouble::none) continue;
      if (!best || is_less(*heap, *best, value) == is_low) best = value;
    }
    return best;
  }

  [[nodiscard]] Word sum(Op op, Word a, Word b) const {
    if (const Word result = are_small(a, b) ? (op == Op::add ? a + b : a - b) : first_large; fits_small(result))
      return result;
    return calculate(*heap, op, a, b).value_or(a);
  }

  // The first, and how many.
  std::pair<Word, Word> extent(Frame& frame) const {
    constexpr Word nearest = 3;
    const auto low = tightest(frame, lows, true);
    const auto high = tightest(frame, highs, false);
    if (low && high) {
      if (is_less(*heap, *high, *low)) return {0, 0};
      const Word length = sum(Op::subtract, *high, *low);
      if (length < SetBuilder::most_members) return {*low, length + 1};
    }
    frame.note(Gap::bounded);
    if (low && is_less(*heap, window.most, *low)) return {*low, nearest};
    if (high && is_less(*heap, *high, window.least)) return {sum(Op::subtract, *high, nearest - 1), nearest};
    const Word first = low && is_less(*heap, window.least, *low) ? *low : window.least;
    return {first, (high && is_less(*heap, *high, window.most) ? *high : window.most) - first + 1};
  }

  bool operator()(Frame& frame, Visit visit) const {
    constexpr Word most_samples = 12;
    const auto [first, count] = extent(frame);
    const bool is_thinned = is_sampled && count > most_samples;
    if (is_thinned) frame.note(Gap::bounded);
    const Word start = is_sampled && count > 0 ? static_cast<Word>(frame.random(count)) : 0;
    for (Word i = 0; i < (is_thinned ? most_samples : count); ++i) {
      Word offset = start + i < count ? start + i : start + i - count;
      if (is_thinned) {
        // Faults gather at the ends of a range.
        const std::array offsets{frame.random(3), count - 1 - frame.random(2), frame.random(count)};
        offset = static_cast<Word>(offsets[frame.random(offsets.size())]);
      }
      if (!frame.spend(1, where) || !visit(sum(Op::add, first, offset))) return false;
    }
    return frame.spend(0, where);
  }
};

}  // namespace

std::optional<std::uint32_t> Planner::open_name(const Formula& formula, const Rest& rest) const {
  if (formula->op != Op::identifier) return std::nullopt;
  const auto unknown = positions_.find(formula->name);
  return unknown != positions_.end() && rest.is_open[unknown->second] != 0 ? std::optional(unknown->second)
                                                                           : std::nullopt;
}

std::optional<std::uint32_t> Planner::open_leaf(const Formula& pattern, const Rest& rest) const {
  if (pattern->op != Op::maplet) return open_name(pattern, rest);
  const auto left = open_leaf((*pattern)[0], rest);
  return left ? left : open_leaf((*pattern)[1], rest);
}

Planner::Generator Planner::from_condition(const Rest& rest, std::size_t number) const {
  const Node& node = *rest.conditions[number].formula;
  if (node.op != Op::equal && node.op != Op::member && node.op != Op::subset && node.op != Op::proper_subset) return {};
  for (const std::size_t side : {0, 1}) {
    const Formula& pattern = node[side];
    const Formula& other = node[1 - side];
    const auto unknown = open_leaf(pattern, rest);
    if (!unknown || (side == 1 && node.op != Op::equal) || !rest.knows(unknowns_in(other))) continue;
    if (node.op == Op::equal) return {Cost::single, number, pattern, other, true, {}, {}, *unknown};
    const Formula set = node.op == Op::member ? other : make(Op::power_set, {other});
    // All the bounds of an integer are taken together.
    if (pattern->type.is(Type::Kind::integer) &&
        (set->op == Op::interval || (set->operands.empty() && !is_listable(set))))
      return {};
    const bool is_finite = is_listable(set);
    const Cost cost = !is_finite ? Cost::truncated : is_space(set->op) ? Cost::space : Cost::listed;
    return {cost, number, pattern, set, is_finite && node.op != Op::proper_subset, {}, {}, *unknown};
  }
  return {};
}

Planner::Generator Planner::from_type(const Rest& rest, std::uint32_t unknown) const {
  const Symbol& symbol = unknowns_[unknown];
  Generator generator{.cost = Cost::whole_type, .pattern = identifier(symbol), .unknown = unknown};
  if (!symbol.type.is(Type::Kind::integer)) {
    generator.values = whole_set(symbol.type);
    const Word size = compiler_.sort_of(symbol.type).size;
    if (size != 0 && size <= 64 && !symbol.type.is(Type::Kind::set)) generator.cost = Cost::small_type;
    return generator;
  }
  for (const Condition& condition : rest.conditions) {
    if (std::ranges::count(condition.unknowns, unknown) == 0) continue;
    for (const auto& [op, value] : limitations(condition.formula, symbol.name)) {
      if (!rest.knows(unknowns_in(value))) continue;
      if (op != Op::less_equal) generator.lows.push_back(value);
      if (op != Op::greater_equal) generator.highs.push_back(value);
    }
  }
  if (!generator.lows.empty() || !generator.highs.empty())
    generator.cost = generator.lows.empty() || generator.highs.empty() ? Cost::truncated : Cost::between;
  return generator;
}

Planner::Generator Planner::best_generator(const Rest& rest) const {
  std::vector<Generator> offered;
  for (std::size_t number = 0; number < rest.conditions.size(); ++number) {
    Generator generator = from_condition(rest, number);
    if (generator.cost == Cost::single) return generator;
    if (generator.cost != Cost::none) offered.push_back(std::move(generator));
  }
  // An unknown that an equation will give, once others have values, waits for those.
  std::vector<bool> is_defined(unknowns_.size());
  for (const Condition& condition : rest.conditions) {
    const Node& node = *condition.formula;
    if (node.op != Op::equal) continue;
    if (const auto unknown = open_name(node[0], rest)) is_defined[*unknown] = true;
  }
  const auto rank = [&](const Generator& generator) {
    const bool waits = is_defined[generator.unknown];
    // A sampled search is given the unknowns that matter most first.
    const Cost tier = manner_.is_sampled && generator.cost <= Cost::space ? Cost::listed : generator.cost;
    const bool is_wide = generator.cost >= (waits ? Cost::space : Cost::truncated);
    return std::tuple(is_wide, waits, tier, manner_.is_sampled ? generator.unknown : 0, generator.cost);
  };
  Generator best;
  const auto consider = [&](Generator generator) {
    if (generator.cost != Cost::none && (best.cost == Cost::none || rank(generator) < rank(best)))
      best = std::move(generator);
  };
  for (Generator& generator : offered) consider(std::move(generator));
  for (std::uint32_t unknown = 0; unknown < unknowns_.size(); ++unknown) {
    if (rest.is_open[unknown] != 0) consider(from_type(rest, unknown));
  }
  return best;
}

Source Planner::source_of(const Generator& generator) {
  if (generator.cost == Cost::single) {
    return compiler_.keep([only = compiler_.value(generator.values)](Frame& frame, Visit visit) {
      const Word value = only(frame);
      return frame.is_troubled() || visit(value);
    });
  }
  if (generator.values) return compiler_.source(generator.values, !generator.is_exact, manner_.is_sampled);
  Universe& universe = compiler_.universe();
  return compiler_.keep(Span{compiler_.values(generator.lows), compiler_.values(generator.highs), &universe.heap(),
                             universe.window(), manner_.is_sampled, compiler_.place(generator.pattern)});
}

Test Planner::binder(const Formula& pattern, Rest& rest, bool& is_exact) {
  if (const auto unknown = open_name(pattern, rest)) {
    rest.is_open[*unknown] = 0;
    return compiler_.keep([slot = compiler_.slot_of(pattern->name)](Frame& frame, Word value) {
      frame.slots[slot] = value;
      return true;
    });
  }
  if (rest.knows(unknowns_in(pattern)))
    return compiler_.keep(
        [wanted = compiler_.value(pattern)](Frame& frame, Word value) { return wanted(frame) == value; });
  if (pattern->op != Op::maplet) {
    is_exact = false;
    return compiler_.keep([](Frame& /*frame*/, Word /*value*/) { return true; });
  }
  const Test left = binder((*pattern)[0], rest, is_exact);
  const Test right = binder((*pattern)[1], rest, is_exact);
  return compiler_.keep([left, right, sort = &compiler_.sort_of(pattern->type)](Frame& frame, Word pair) {
    const auto [x, y] = sort->parts(pair);
    return left(frame, x) && right(frame, y);
  });
}

}  // namespace hanrei::eventb::concrete
