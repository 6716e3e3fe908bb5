#include "methods/conflicts/conflicts.hpp"

#include <fmt/format.h>

#include <set>

#include "engine/verdicts.hpp"
#include "engine/verify.hpp"
#include "methods/conflicts/order_text.hpp"
#include "support/host.hpp"
#include "support/text.hpp"

namespace hanrei::methods {
namespace {

using Consequences = std::vector<engine::Consequence>;
using Competitors = std::vector<std::size_t>;

std::string shown(const Consequences& consequences) {
  std::vector<std::string> texts;
  for (const engine::Consequence& consequence : consequences) texts.push_back(consequence.text);
  return listed(texts, 4);
}

Consequences outputs_among(Consequences consequences) {
  std::erase_if(consequences, [](const engine::Consequence& one) { return !one.is_output; });
  return consequences;
}

Consequences without(Consequences all, const Consequences& dropped) {
  std::erase_if(all, [&](const engine::Consequence& one) { return std::ranges::count(dropped, one) > 0; });
  return all;
}

bool is_same_fault(const engine::Violation& a, const engine::Violation& b) {
  return a.kind == b.kind && a.place == b.place &&
         (a.kind == engine::Kind::deadlock ? a.message == b.message : a.cause == b.cause);
}

// What the rounds of one site come to.
class SiteCheck {
 public:
  SiteCheck(const engine::ConflictSite& site, RoundGraph& graph, engine::Check& check)
      : site_(site), graph_(graph), orders_(graph.orders()), check_(check) {}

  // True if there is also a fault that needs no conflict.
  bool add_faults() {
    constexpr std::size_t most_deadlocks = 16;
    std::size_t deadlocks = 0;
    bool has_others = false;
    for (const RoundGraph::Fault& fault : graph_.faults()) {
      const engine::Round& round = graph_.round(graph_.stage_of(fault.node));
      if (!is_conflict(round) && !round.has_latecomer) {
        has_others = true;
      } else if (fault.cause.form != engine::Cause::Form::deadlock || ++deadlocks <= most_deadlocks) {
        add_fault(fault);
      }
    }
    // Where no order escapes, the faults are set beside each other.
    auto& faults = check_.violations;
    for (std::size_t i = 0; i < faults.size() && faults.size() > 1; ++i) {
      if (faults[i].contrast.size() == 1)
        faults[i].contrast.push_back(faults[(i + 1) % faults.size()].contrast.front());
    }
    return has_others;
  }

  // A difference between two controllers is not told again for every group that has both.
  void add_differences() {
    std::map<Competitors, Difference> found;
    for (const RoundGraph::Start& start : graph_.starts()) {
      for (const auto& [notifications, endings] : endings_from(start)) {
        if (endings.size() < 2) continue;
        const Competitors competitors = competitors_in(graph_.round(endings.front().order.back()));
        if (!found.contains(competitors)) found.emplace(competitors, clearest(start, endings));
      }
    }
    for (const auto& entry : found) {
      dependent_.insert(entry.first);
      const auto is_within = [&](const auto& other) {
        return &other != &entry && std::ranges::includes(entry.first, other.first);
      };
      if (std::ranges::none_of(found, is_within)) add_difference(entry.first, entry.second);
    }
  }

  // False if there are conflicts, but none whose orders can be compared.
  bool summarize(Diagnostics& notes) {
    struct Tally {
      std::uint64_t orders = 0;
      std::uint64_t failing = 0;
      std::set<std::uint32_t> outcomes;
    };
    std::map<std::pair<std::size_t, Competitors>, Tally> tallies;
    std::uint64_t total = 0;
    for (const auto& [id, count] : orders_.counts(graph_.all_orders())) {
      const Orders::Node& end = orders_[id];
      const Competitors competitors = competitors_in(graph_.round(end.stage));
      if (competitors.size() < 2 || (end.outcomes.empty() && !end.fails)) continue;
      Tally& tally = tallies[{competitors.size(), competitors}];
      tally.orders = saturated_sum(tally.orders, count);
      tally.failing = saturated_sum(tally.failing, end.fails ? count : 0);
      tally.outcomes.insert(end.outcomes.begin(), end.outcomes.end());
      total = saturated_sum(total, count);
    }
    for (const auto& [key, tally] : tallies) {
      std::string text = fmt::format("{} conflict at {} in {}", names_of(site_, key.second), site_.component,
                                     show_orders(tally.orders));
      if (tally.failing > 0) text += fmt::format("; a fault ends {}", show_orders(tally.failing));
      if (!tally.outcomes.empty()) text += "; " + describe_outcomes(tally.outcomes, dependent_.contains(key.second));
      notes.push_back({Severity::note, site_.place, std::move(text), "conflict"});
    }
    if (!check_.violations.empty()) return true;
    if (tallies.empty() && std::ranges::any_of(graph_.rounds(), is_conflict)) return false;
    check_.reason = tallies.empty() ? "its controllers never compete, with queues of these lengths"
                                    : fmt::format("{} in {}, none of which changes the outcome",
                                                  counted(tallies.size(), "conflict"), show_orders(total));
    return true;
  }

 private:
  struct Ending {
    Order order;
    const std::vector<std::uint32_t>* outcomes;
  };
  struct Side {
    Order order;
    std::uint32_t outcome = 0;
  };
  struct Difference {
    RoundGraph::Start start;
    Side first;
    Side second;
  };

  static std::string show_orders(std::uint64_t count) {
    return (count == ~std::uint64_t{0} ? "more than " : "") + counted(count, "order");
  }

  [[nodiscard]] std::string describe_outcomes(const std::set<std::uint32_t>& outcomes, bool depends) const {
    if (depends) return "the outcome depends on the order";
    std::set<Consequences> outputs;
    for (const std::uint32_t outcome : outcomes) outputs.insert(outputs_among(graph_.outcome(outcome)));
    if (outputs.size() > 1) return "the outcome varies, but not with the order";
    return outputs.begin()->empty() ? "the order makes no difference"
                                    : "the output is always " + shown(*outputs.begin());
  }

  // For each conflict, one order for each set of outcomes that an order can have.
  [[nodiscard]] std::map<std::vector<std::string>, std::vector<Ending>> endings_from(
      const RoundGraph::Start& start) const {
    constexpr std::size_t most_compared = 32;
    std::map<std::vector<std::string>, std::vector<Ending>> conflicts;
    orders_.for_each_node(start.orders, [&](Orders::Id id, const Order& order) {
      const Orders::Node& end = orders_[id];
      if (end.outcomes.empty() || !is_conflict(graph_.round(end.stage))) return;
      std::vector<Ending>& endings = conflicts[graph_.round(end.stage).notifications];
      const auto is_same = [&](const Ending& known) { return *known.outcomes == end.outcomes; };
      if (endings.size() < most_compared && std::ranges::none_of(endings, is_same))
        endings.push_back({order, &end.outcomes});
    });
    return conflicts;
  }

  // Best are two orders that each have an outcome which the other cannot have.
  static Difference clearest(const RoundGraph::Start& start, std::span<const Ending> endings) {
    const auto special = [](const Ending& own, const Ending& other) {
      const auto found = std::ranges::find_if_not(
          *own.outcomes, [&](std::uint32_t outcome) { return std::ranges::binary_search(*other.outcomes, outcome); });
      return found == own.outcomes->end() ? std::nullopt : std::optional(*found);
    };
    for (const Ending& a : endings) {
      for (const Ending& b : endings) {
        const auto of_a = special(a, b);
        const auto of_b = special(b, a);
        if (of_a && of_b) return {start, {a.order, *of_a}, {b.order, *of_b}};
      }
    }
    const auto side = [&](const Ending& own, const Ending& other) {
      return Side{own.order, special(own, other).value_or(own.outcomes->front())};
    };
    return {start, side(endings[0], endings[1]), side(endings[1], endings[0])};
  }

  // The run stops once the order is through and the difference is there to stay.
  [[nodiscard]] engine::TitledTrace run_of(const RoundGraph::Start& start, const Side& side, const Consequences& other,
                                           bool is_spelled_out) const {
    const Consequences& outcome = graph_.outcome(side.outcome);
    Consequences own = without(outcome, other);
    const Consequences missing = outputs_among(without(other, outcome));
    if (!missing.empty() || !outputs_among(own).empty()) own = outputs_among(own);
    RoundGraph::Path path = graph_.path_through(start, side.order, side.outcome);
    while (!own.empty() && graph_.stage_of(path.end()[-2]) == side.order.back() &&
           without(own, graph_.outcome_at(path.end()[-2])).empty())
      path.pop_back();
    const std::string result = !own.empty() ? shown(own) : missing.empty() ? "no fault" : "no " + missing.front().text;
    const std::string order =
        is_spelled_out ? events_in(site_, graph_, side.order) : triggers_in(site_, graph_, side.order);
    return {fmt::format("{}: {}", order, result), graph_.trace_of(path)};
  }

  void add_difference(const Competitors& competitors, const Difference& difference) {
    const auto& [start, first, second] = difference;
    const bool is_subtle = triggers_in(site_, graph_, first.order) == triggers_in(site_, graph_, second.order);
    engine::Violation violation{engine::Kind::race, "", site_.place};
    violation.contrast = {run_of(start, first, graph_.outcome(second.outcome), is_subtle),
                          run_of(start, second, graph_.outcome(first.outcome), is_subtle)};
    violation.message =
        fmt::format("when {} conflict, the outcome depends on the order ({}; {})", names_of(site_, competitors),
                    violation.contrast[0].title, violation.contrast[1].title);
    violation.trace = violation.contrast[1].trace;
    check_.violations.push_back(std::move(violation));
  }

  void add_fault(const RoundGraph::Fault& fault) {
    engine::Violation violation = graph_.violation_of(fault);
    if (std::ranges::any_of(check_.violations,
                            [&](const engine::Violation& old) { return is_same_fault(old, violation); }))
      return;
    const auto round = graph_.last_round(graph_.path_to(fault.node));
    const engine::Round& last = graph_.round(round.second.back());
    const std::string order = triggers_in(site_, graph_, round.second) + (is_conflict(last) ? "" : ", then another");
    violation.contrast = {
        {fmt::format("{}: {}", order, name_of(violation.kind)), violation.trace.value_or(engine::Trace{})}};
    const auto conflicts = endings_from(round.first);
    if (const auto safe = conflicts.find(last.notifications); safe != conflicts.end()) {
      const Side side{safe->second.front().order, safe->second.front().outcomes->front()};
      violation.contrast.push_back(
          run_of(round.first, side, without(graph_.outcome(side.outcome), outputs_among(graph_.outcome(side.outcome))),
                 false));
    }
    check_.violations.push_back(std::move(violation));
  }

  const engine::ConflictSite& site_;
  RoundGraph& graph_;
  const Orders& orders_;
  engine::Check& check_;
  std::set<Competitors> dependent_;
};

// True if there is a fault that needs no conflict.
bool check_site(const engine::ConflictSite& site, const engine::SearchOptions& options, const Budget& budget,
                engine::Statistics& statistics, engine::Result& result) {
  engine::Check& check = result.checks.emplace_back(engine::Check{
      "conflicts at " + site.component, "no order of a conflict reaches a fault, or changes the outcome", site.place});
  bool has_other_faults = false;
  bool has_compared = true;
  const engine::SearchOutcome outcome = explore_rounds(site, options, budget, [&](RoundGraph& graph) {
    SiteCheck findings(site, graph, check);
    has_other_faults = findings.add_faults();
    findings.add_differences();
    has_compared = findings.summarize(result.diagnostics);
  });
  statistics.add(outcome.statistics);
  if (outcome.limit) result.limit = outcome.limit;
  if (!has_compared) {
    check.reason = "its controllers compete, but never with one trigger each and an outcome to compare";
  } else if (check.violations.empty()) {
    conclude({}, outcome, check);
  } else {
    check.verdict = engine::Verdict::violated;
  }
  return has_other_faults;
}

// `safety` keeps only the faults that no site has reported.
void drop_repeated_faults(std::span<const engine::Check> sites, engine::Check& safety) {
  std::vector<engine::Violation> fresh = safety.violations;
  for (const engine::Check& site : sites) {
    for (const engine::Violation& known : site.violations)
      std::erase_if(fresh, [&](const engine::Violation& fault) { return is_same_fault(known, fault); });
  }
  if (!fresh.empty()) safety.violations = std::move(fresh);
}

}  // namespace

engine::Result check_conflicts(const engine::Problem& problem, const engine::SearchOptions& options,
                               const Budget& budget) {
  using engine::Goal;
  engine::Result result;
  engine::Statistics statistics;
  const engine::ConflictSites sites = sites_of(problem, result.diagnostics);
  if (sites.empty())
    result.checks.push_back(
        {"conflicts", "", {}, engine::Verdict::holds, "no machine is fed by two or more controllers"});
  bool has_other_faults = false;
  for (const engine::ConflictSite& site : sites)
    has_other_faults |= check_site(site, options, budget, statistics, result);

  for (const Goal& goal : problem.goals) {
    const bool is_safety = goal.form == Goal::Form::safety;
    if (is_safety ? !has_other_faults : goal.kind != engine::Kind::refinement) continue;
    engine::SearchOptions search = options;
    search.keep_going = is_safety;
    engine::Result found = verify(*problem.models, {&goal, 1}, search, budget);
    statistics.add(found.statistics.value_or(engine::Statistics{}));
    if (found.limit) result.limit = found.limit;
    if (is_safety) drop_repeated_faults(result.checks, found.checks.front());
    if (!is_safety) std::ranges::move(found.diagnostics, std::back_inserter(result.diagnostics));
    result.checks.push_back(std::move(found.checks.front()));
  }
  // This command cannot leave runs out, so it proposes nothing to avoid.
  for (engine::Check& check : result.checks) {
    for (engine::Violation& violation : check.violations) violation.exclusion.clear();
  }
  statistics.time = budget.elapsed();
  statistics.memory = peak_resident_memory();
  result.statistics = statistics;
  return result;
}

}  // namespace hanrei::methods
