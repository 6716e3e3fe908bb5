#include "notations/eventb/evaluation/spaces.hpp"
#include "support/sorting.hpp"

namespace hanrei::eventb::concrete {
namespace {

constexpr int samples_of_space = 8;

// A digit for each position, below `base`. False after the last.
bool count_on(std::vector<std::size_t>& digits, std::size_t base, std::size_t position = 0) {
  std::fill_n(digits.begin(), position, 0);
  for (; position < digits.size(); ++position) {
    if (++digits[position] < base) return true;
    digits[position] = 0;
  }
  return false;
}

// A function as a digit for each argument: the position of its image, or for a partial function 0 or one more.
class Functions {
 public:
  Functions(const Sort& sort, Items from, Items to, ArrowTraits traits)
      : sort_(sort), from_(from), to_(to), traits_(traits), offset_(traits.is_total ? 0 : 1), digits_(from.size()) {}

  // If it is not injective and should be, moves on to the next that is. False if there is none.
  bool settle(Frame& frame, const Node* where) {
    while (frame.spend(std::ssize(digits_) + 1, where)) {
      const auto repeat = last_repeat();
      if (!repeat) return true;
      if (!count_on(digits_, to_.size() + offset_, *repeat)) return false;
    }
    return false;
  }
  bool next() { return count_on(digits_, to_.size() + offset_); }

  void draw(Frame& frame) {
    std::vector<std::size_t> unused(to_.size());
    for (std::size_t i = 0; i < unused.size(); ++i) unused[i] = i + offset_;
    const std::uint64_t density = traits_.is_total || traits_.is_surjective ? 4 : frame.random(5);
    const std::size_t start = frame.random(digits_.size() + 1);
    for (std::size_t i = 0; i < digits_.size(); ++i) {
      std::size_t& digit = digits_[(start + i) % digits_.size()];
      if (to_.empty() || frame.random(4) >= density || (traits_.is_injective && unused.empty())) {
        digit = 0;
      } else if (unused.empty() || (!traits_.is_injective && !traits_.is_surjective)) {
        digit = offset_ + frame.random(to_.size());
      } else {
        std::swap(unused[frame.random(unused.size())], unused.back());
        digit = unused.back();
        unused.pop_back();
      }
    }
  }

  [[nodiscard]] Word value() const {
    SetBuilder pairs(sort_);
    for (std::size_t i = 0; i < digits_.size(); ++i) {
      if (digits_[i] >= offset_) pairs.add(sort_.element->pair(from_[i], to_[digits_[i] - offset_]));
    }
    return pairs.finish();
  }

 private:
  [[nodiscard]] std::optional<std::size_t> last_repeat() const {
    if (!traits_.is_injective) return std::nullopt;
    std::vector<bool> is_used(to_.size() + 1);
    for (std::size_t i = digits_.size(); i-- > 0;) {
      if (digits_[i] >= offset_ && is_used[digits_[i]]) return i;
      is_used[digits_[i]] = true;
    }
    return std::nullopt;
  }

  const Sort& sort_;
  Items from_;
  Items to_;
  ArrowTraits traits_;
  std::size_t offset_;
  std::vector<std::size_t> digits_;
};

}  // namespace

bool Space::for_each_subset(Frame& frame, Items members, Visit visit) const {
  std::vector<std::size_t> digits(members.size());
  const std::uint64_t flips = is_sampled ? frame.random(samples_of_space) : 0;
  const auto emit = [&] {
    if (!frame.spend(std::ssize(members) + 1, where)) return false;
    SetBuilder subset(*sort);
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (digits[i] != (members.size() <= 3 ? (flips >> i) & 1U : 0)) subset.add(members[i]);
    }
    return visit(subset.finish());
  };
  if (!is_sampled || members.size() <= 3) {
    do {
      if (!emit()) return false;
    } while (count_on(digits, 2));
    return true;
  }
  frame.note(Gap::bounded);
  for (int sample = 0; sample < samples_of_space; ++sample) {
    // Counter-states are mostly made of sets that are nearly empty, or half full.
    const std::uint64_t expected = frame.random(2) == 0 ? frame.random(3) : frame.random(members.size() + 1);
    for (std::size_t& digit : digits) digit = frame.random(members.size()) < expected ? 1 : 0;
    if (!emit()) return false;
  }
  return true;
}

bool Space::for_each_relation(Frame& frame, Items from, Items to, ArrowTraits traits, Visit visit) const {
  const auto emit = [&](Word relation) {
    if (!traits.is_surjective && (traits.is_function || !traits.is_total)) return visit(relation);
    const auto [domain, range] = sides_of(*sort, relation);
    return (traits.is_total && domain != std::ssize(from)) || (traits.is_surjective && range != std::ssize(to)) ||
           visit(relation);
  };
  if (!traits.is_function) {
    if (std::ssize(from) * std::ssize(to) > SetBuilder::most_members) return frame.fail(Trouble::too_large, where) == 0;
    std::vector<Word> pairs;
    pairs.reserve(from.size() * to.size());
    for (const Word x : from) {
      for (const Word y : to) pairs.push_back(sort->element->pair(x, y));
    }
    return for_each_subset(frame, pairs, emit);
  }
  const bool is_cramped = traits.is_injective ? from.size() > to.size() : !from.empty() && to.empty();
  if ((traits.is_total && is_cramped) || (traits.is_surjective && from.size() < to.size())) return true;
  return for_each_function(frame, from, to, traits, emit);
}

bool Space::for_each_function(Frame& frame, Items from, Items to, ArrowTraits traits, Visit emit) const {
  Functions functions(*sort, from, to, traits);
  if (is_sampled && !from.empty()) {
    frame.note(Gap::bounded);
    for (int sample = 0; sample < samples_of_space; ++sample) {
      functions.draw(frame);
      if (!frame.spend(std::ssize(from), where) || !emit(functions.value())) return false;
    }
    return true;
  }
  do {
    if (!functions.settle(frame, where)) return frame.fuel >= 0;
    if (!emit(functions.value())) return false;
  } while (functions.next());
  return true;
}

std::pair<Word, Word> sides_of(const Sort& sort, Word relation) {
  std::array<std::vector<Word>, 2> sides;
  for (const Word pair : sort.members(relation)) {
    const auto [x, y] = sort.element->parts(pair);
    sides[0].push_back(x);
    sides[1].push_back(y);
  }
  for (std::vector<Word>& side : sides) {
    sort_unique(side);
  }
  return {std::ssize(sides[0]), std::ssize(sides[1])};
}

}  // namespace hanrei::eventb::concrete
