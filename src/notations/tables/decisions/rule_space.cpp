#include "notations/tables/decisions/rule_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <random>
#include <set>

namespace hanrei::tables {
namespace {

using guarded::Form;

constexpr std::uint64_t most_evaluations = 2'000'000;

// An input, or an element of a variable.
struct Quantity {
  bool is_input;
  std::uint32_t id;
  Integer element;

  friend auto operator<=>(const Quantity&, const Quantity&) = default;
};

struct LinkedTests {
  std::vector<Quantity> quantities;
  std::vector<Expr> tests;
};

std::set<Quantity> quantities_in(const Expr& test) {
  std::set<Quantity> found;
  for_each_part(test, [&](const Expr& part) {
    if (part->form == Form::local) found.insert({true, part->id, 0});
    if (part->form != Form::load) return;
    for (Integer element = part->operands[0]->range.min; element <= part->operands[0]->range.max; ++element)
      found.insert({false, part->id, element});
  });
  return found;
}

std::vector<LinkedTests> link_tests(const RuleSet& set) {
  std::vector<LinkedTests> groups;
  std::set<const guarded::Node*> seen;
  for (const Rule& rule : set.rules) {
    for (const Expr& test : rule.tests) {
      if (!seen.insert(test.operator->()).second) continue;
      std::set<Quantity> quantities = quantities_in(test);
      std::vector<Expr> tests{test};
      const auto is_linked = [&](const LinkedTests& group) {
        return std::ranges::any_of(group.quantities,
                                   [&](const Quantity& quantity) { return quantities.contains(quantity); });
      };
      const auto position = std::ranges::find_if(groups, is_linked) - groups.begin();
      std::erase_if(groups, [&](const LinkedTests& group) {
        if (!is_linked(group)) return false;
        tests.insert(tests.end(), group.tests.begin(), group.tests.end());
        quantities.insert(group.quantities.begin(), group.quantities.end());
        return true;
      });
      groups.insert(groups.begin() + position, {{quantities.begin(), quantities.end()}, std::move(tests)});
    }
  }
  return groups;
}

// Does it only compare quantities with constants? Then the neighbours of those stand for all values.
bool compares_with_constants(const Expr& test) {
  const auto is_leaf = [](const Expr& part) {
    return part->form == Form::local || (part->form == Form::load && part->operands[0].constant());
  };
  if (test->form == Form::conjunction || test->form == Form::disjunction)
    return std::ranges::all_of(test->operands, compares_with_constants);
  if (test->form != Form::binary) return test.constant() || is_leaf(test);
  const Expr& left = test->operands[0];
  const Expr& right = test->operands[1];
  return is_comparison(test->op) && ((left.constant() && is_leaf(right)) || (right.constant() && is_leaf(left)));
}

class Valuations {
 public:
  Valuations(const Design& design, const LinkedTests& group)
      : design_(design), group_(group), current_(group.quantities.size()) {
    std::set<Integer> constants{0};
    std::uint64_t size = 1;
    for (const Expr& test : group.tests) {
      size += test->depth + test->operands.size();
      for_each_part(test, [&](const Expr& part) {
        if (const auto known = part.constant(); known && *known > -(Integer{1} << 62) && *known < Integer{1} << 62)
          constants.insert({*known - 1, *known, *known + 1});
      });
    }
    most_ = std::max<std::uint64_t>(most_evaluations / size, 1000);
    double all = 1;
    for (const Quantity& quantity : group.quantities) all *= static_cast<double>(domain_of(quantity).stored.size());
    const bool is_simple = std::ranges::all_of(group.tests, compares_with_constants);
    is_exact = is_simple || all <= static_cast<double>(most_);
    double count = 1;
    for (const Quantity& quantity : group.quantities) {
      const Interval range = domain_of(quantity).stored;
      std::set<Integer> values(constants.lower_bound(range.min), constants.upper_bound(range.max));
      values.insert({range.min, range.max});
      for (Integer value = range.min; !is_simple && (is_exact || range.size() <= 64) && value < range.max; ++value)
        values.insert(value);
      values_.emplace_back(values.begin(), values.end());
      // An example reads best with a small number.
      std::ranges::sort(values_.back(), {}, [](Integer value) { return std::pair(value < 0, std::abs(value)); });
      count *= static_cast<double>(values.size());
    }
    is_sampled_ = count > static_cast<double>(most_) && group.quantities.size() > 1;
    is_exact &= !is_sampled_;
    if (!is_sampled_) most_ = static_cast<std::uint64_t>(count);
  }

  bool next() {
    if (done_ == most_) return false;
    std::uint64_t code = done_++;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      current_[i] = values_[i][(is_sampled_ ? random_() : code) % values_[i].size()];
      code /= values_[i].size();
    }
    return true;
  }

  [[nodiscard]] bool holds(const Expr& test) const {
    return evaluate(test, [&](const guarded::Node& leaf, Integer element) {
             return current_[std::ranges::lower_bound(group_.quantities,
                                                      Quantity{leaf.form == Form::local, leaf.id, element}) -
                             group_.quantities.begin()];
           }).value_or(0) != 0;
  }

  [[nodiscard]] std::string show() const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < current_.size(); ++i) {
      const auto [is_input, id, element] = group_.quantities[i];
      const bool is_prose = is_input && design_.inputs[id].role == Input::Role::prose;
      parts.push_back(
          fmt::format("{} = {}",
                      is_input ? design_.inputs[id].name
                               : element_name(design_.variables[id].name, design_.variables[id].dimensions, element),
                      is_prose ? current_[i] != 0 ? "Y" : "N" : domain_of(group_.quantities[i]).show(current_[i])));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  bool is_exact = true;

 private:
  [[nodiscard]] const Domain& domain_of(const Quantity& quantity) const {
    return quantity.is_input ? *design_.inputs[quantity.id].domain : *design_.variables[quantity.id].domain;
  }

  const Design& design_;
  const LinkedTests& group_;
  std::vector<std::vector<Integer>> values_;
  std::vector<Integer> current_;
  std::uint64_t most_ = 0;
  std::uint64_t done_ = 0;
  bool is_sampled_ = false;
  std::mt19937_64 random_;  // its default seed gives the same findings in every run
};

}  // namespace

RuleSpace::RuleSpace(const Design& design, const RuleSet& set, const Budget& budget) : budget_(budget) {
  std::map<const guarded::Node*, std::pair<std::size_t, Box>> truths;  // the first word of each test, and its points
  for (const LinkedTests& group : link_tests(set)) {
    Dimension& dimension = dimensions_.emplace_back(Dimension{everything_.size()});
    std::set<std::vector<bool>> seen;
    Valuations valuations(design, group);
    is_exact_ &= valuations.is_exact;
    std::vector<Box> points(group.tests.size());
    while (valuations.next()) {
      budget.check();
      std::vector<bool> answers;
      answers.reserve(group.tests.size());
      for (const Expr& test : group.tests) answers.push_back(valuations.holds(test));
      if (!seen.insert(answers).second) continue;
      const std::size_t point = dimension.examples.size();
      dimension.examples.push_back(valuations.show());
      if (point % 64 == 0) everything_.push_back(0);
      everything_.back() |= std::uint64_t{1} << (point % 64);
      for (std::size_t i = 0; i < points.size(); ++i) {
        points[i].resize((point / 64) + 1);
        if (answers[i]) points[i].back() |= std::uint64_t{1} << (point % 64);
      }
    }
    dimension.end_word = everything_.size();
    for (std::size_t i = 0; i < points.size(); ++i)
      truths[group.tests[i].operator->()] = {dimension.first_word, std::move(points[i])};
  }
  for (const Rule& rule : set.rules) {
    Box& box = boxes_.emplace_back(everything_);
    for (const Expr& test : rule.tests) {
      const auto& [first, points] = truths.at(test.operator->());
      for (std::size_t i = 0; i < points.size(); ++i) box[first + i] &= points[i];
    }
  }
}

bool RuleSpace::meet(const Box& a, const Box& b, const Dimension& dimension) {
  for (std::size_t word = dimension.first_word; word < dimension.end_word; ++word) {
    if ((a[word] & b[word]) != 0) return true;
  }
  return false;
}

bool RuleSpace::meet(const Box& a, const Box& b) const {
  return std::ranges::all_of(dimensions_, [&](const Dimension& dimension) { return meet(a, b, dimension); });
}

bool RuleSpace::includes(const Box& outer, const Box& inner, const Dimension& dimension) const {
  for (std::size_t word = dimension.first_word; word < dimension.end_word; ++word) {
    if ((inner[word] & ~outer[word] & everything_[word]) != 0) return false;
  }
  return true;
}

RuleSpace::Box RuleSpace::common(Box a, const Box& b) {
  for (std::size_t word = 0; word < a.size(); ++word) a[word] &= b[word];
  return a;
}

// Davis and Putnam's splitting, on the dimension that weighs most with the boxes that are nearest to covering it all.
bool RuleSpace::narrow_to_gap(Box& region, std::span<const Cover* const> covers) const {
  budget_.check();
  std::vector<const Cover*> touching;
  std::vector<double> weights(dimensions_.size());
  std::vector<std::pair<std::size_t, const Box*>> knives(dimensions_.size(), {dimensions_.size() + 1, nullptr});
  std::vector<std::size_t> open;
  for (const Cover* cover : covers) {
    const Box* box = cover->box;
    if (!std::ranges::all_of(cover->dimensions, [&](std::uint32_t i) { return meet(*box, region, dimensions_[i]); }))
      continue;
    touching.push_back(cover);
    open.clear();
    for (const std::uint32_t i : cover->dimensions) {
      if (!includes(*box, region, dimensions_[i])) open.push_back(i);
    }
    if (open.empty()) return false;
    const double weight = open.size() == 1
                              ? 1e6
                              : 1 / static_cast<double>(std::uint64_t{1} << std::min<std::size_t>(62, 2 * open.size()));
    for (const std::size_t i : open) {
      weights[i] += weight;
      if (open.size() < knives[i].first) knives[i] = {open.size(), box};
    }
  }
  if (touching.empty()) return true;
  const auto cut = static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin());
  for (const bool is_outside : {true, false}) {
    Box half = region;
    for (std::size_t word = dimensions_[cut].first_word; word < dimensions_[cut].end_word; ++word)
      half[word] &= is_outside ? ~(*knives[cut].second)[word] : (*knives[cut].second)[word];
    if (!narrow_to_gap(half, touching)) continue;
    region = std::move(half);
    return true;
  }
  return false;
}

std::optional<RuleSpace::Box> RuleSpace::uncovered(const Box& within, std::span<const Box* const> boxes) const {
  Box gap = within;
  std::vector<Cover> covers;
  covers.reserve(boxes.size());  // `all` points into it
  std::vector<const Cover*> all;
  for (const Box* box : boxes) {
    Cover& cover = covers.emplace_back(Cover{box});
    for (std::uint32_t i = 0; i < dimensions_.size(); ++i) {
      if (!includes(*box, within, dimensions_[i])) cover.dimensions.push_back(i);
    }
    all.push_back(&cover);
  }
  if (!meet(gap, gap) || !narrow_to_gap(gap, all)) return std::nullopt;
  for (const Dimension& dimension : dimensions_) {
    Box wider = gap;
    for (std::size_t word = dimension.first_word; word < dimension.end_word; ++word) wider[word] = within[word];
    if (std::ranges::none_of(boxes, [&](const Box* box) { return meet(*box, wider); })) gap = std::move(wider);
  }
  return gap;
}

std::string RuleSpace::example(const Box& box) const {
  std::vector<std::string> parts;
  for (const Dimension& dimension : dimensions_) {
    if (includes(box, everything_, dimension)) continue;
    std::size_t word = dimension.first_word;
    while (box[word] == 0) ++word;
    parts.push_back(dimension.examples[((word - dimension.first_word) * 64) + std::countr_zero(box[word])]);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace hanrei::tables
