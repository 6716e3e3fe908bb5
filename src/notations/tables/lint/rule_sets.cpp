#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/decisions/rule_space.hpp"
#include "notations/tables/lint/lint.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

class RuleLint {
 public:
  RuleLint(const Design& design, const RuleSet& set, const Budget& budget, Diagnostics& found)
      : set_(set),
        rules_(set.rules),
        space_(design, set, budget),
        budget_(budget),
        found_(found),
        is_needless_(rules_.size()) {}

  void run() {
    find_gaps();
    find_contradictions();
    if (space_.is_exact()) {
      // Of two rules that say the same, the later one is the one to drop.
      const std::size_t before = found_.size();
      for (std::size_t rule = rules_.size(); rule-- > 0;) find_redundancy(rule);
      std::reverse(found_.begin() + static_cast<std::ptrdiff_t>(before), found_.end());
    } else {
      warn(set_.place,
           fmt::format("the conditions{} link too many values to try them all: gaps and contradictions may be missed, "
                       "and redundant rules are not looked for",
                       subject(" of ")),
           "sampled");
    }
  }

 private:
  using Box = RuleSpace::Box;
  static constexpr std::size_t most_findings = 20;

  void find_gaps() {
    std::vector<const Box*> boxes;
    boxes.reserve(rules_.size() + most_findings);
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) boxes.push_back(&space_.box_of(rule));
    std::vector<Box> gaps;
    gaps.reserve(most_findings);  // `boxes` points into it
    while (auto gap = space_.uncovered(space_.everything(), boxes)) {
      if (gaps.size() == most_findings) {
        warn(set_.place,
             fmt::format("there are more gaps{}; only the first {} are listed", subject(" for "), most_findings),
             "more-findings");
        return;
      }
      warn(set_.place, fmt::format("no rule{} applies{}", subject(" for "), when(*gap)), "gap");
      boxes.push_back(&gaps.emplace_back(std::move(*gap)));
    }
  }

  void find_contradictions() {
    std::size_t count = 0;
    for (std::size_t second = 0; second < rules_.size(); ++second) {
      budget_.check();
      for (std::size_t first = 0; first < second && !rules_[second].gives_way && !rules_[second].is_otherwise;
           ++first) {
        if (rules_[first].is_otherwise || !space_.meet(space_.box_of(first), space_.box_of(second)) ||
            rules_[first].outcome == rules_[second].outcome || ++count > most_findings)
          continue;
        warn(rules_[second].place,
             fmt::format("{} and {} contradict each other{}: one gives {}, the other {}", rules_[first].name,
                         rules_[second].name, when(RuleSpace::common(space_.box_of(first), space_.box_of(second))),
                         outcome_of(first), outcome_of(second)),
             "contradiction");
      }
    }
    if (count > most_findings)
      warn(set_.place,
           fmt::format("{} more pairs of rules{} contradict each other", with_commas(count - most_findings),
                       subject(" for ")),
           "more-findings");
  }

  void find_redundancy(std::size_t number) {
    budget_.check();
    const Rule& rule = rules_[number];
    const Box& box = space_.box_of(number);
    if (!space_.meet(box, box)) {
      warn(rule.place, rule.name + " never applies: its conditions exclude each other", "redundant-rule");
      return;
    }
    std::vector<const Box*> others;
    std::vector<std::string> names;
    for (std::size_t other = 0; other < rules_.size(); ++other) {
      if (other == number || is_needless_[other] || rules_[other].is_otherwise ||
          !space_.meet(box, space_.box_of(other)))
        continue;
      if (!rule.is_otherwise && (rule.gives_way ? other > number : rules_[other].outcome != rule.outcome)) continue;
      others.push_back(&space_.box_of(other));
      names.push_back(rules_[other].name);
    }
    if (others.empty() || space_.uncovered(box, others)) return;
    is_needless_[number] = true;
    const bool is_hidden = rule.gives_way || rule.is_otherwise;
    warn(rule.place,
         fmt::format("{} is redundant: wherever it matches, {} {}; for example{}", rule.name, listed(names, 5),
                     is_hidden ? "will apply instead" : "will give the same",
                     rule.tests.empty() ? " always" : when(box)),
         "redundant-rule");
  }

  [[nodiscard]] std::string subject(std::string_view before) const {
    return set_.action.empty() ? "" : std::string(before) + quoted_text(set_.action);
  }
  [[nodiscard]] std::string outcome_of(std::size_t rule) const {
    return rules_[rule].outcome.empty() ? "nothing" : quoted_text(rules_[rule].outcome);
  }
  [[nodiscard]] std::string when(const Box& box) const {
    const std::string example = space_.example(box);
    return example.empty() ? "" : " when " + example;
  }

  void warn(const Place& place, std::string message, std::string code) {
    found_.push_back({Severity::warning, place, std::move(message), std::move(code)});
  }

  const RuleSet& set_;
  const std::vector<Rule>& rules_;
  RuleSpace space_;
  const Budget& budget_;
  Diagnostics& found_;
  std::vector<bool> is_needless_;
};

}  // namespace

void lint_rules(const Design& design, const Budget& budget, Diagnostics& found) {
  for (const RuleSet& set : design.rule_sets) RuleLint(design, set, budget, found).run();
}

}  // namespace hanrei::tables
