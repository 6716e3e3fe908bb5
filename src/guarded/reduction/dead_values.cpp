#include "guarded/reduction/dead_values.hpp"

#include <algorithm>
#include <set>

namespace hanrei::guarded {
namespace {

Cells united(const Cells& a, const Cells& b) {
  Cells result;
  std::ranges::set_union(a, b, std::back_inserter(result));
  return result;
}

Cells without(const Cells& a, const Cells& b) {
  Cells result;
  std::ranges::set_difference(a, b, std::back_inserter(result));
  return result;
}

// A value is live at a location if the process may read it before a step that it takes part in overwrites it. It is
// dead in a state if it is live at no process's location.
class Liveness {
 public:
  Liveness(const Program& program, const Survey& survey, const std::vector<bool>& eligible, const Budget& budget)
      : program_(program), survey_(survey), is_tracked_(survey.cell_count()), keepers_(survey.cell_count()) {
    for (const StepFacts& step : survey.steps) {
      for (const Cell cell : step.kills) is_tracked_[cell] = eligible[survey.element_of(cell).first];
    }
    for (const Cell cell : survey.always_needed) is_tracked_[cell] = false;
    for (const Variable& variable : program.variables) {
      firsts_.push_back(firsts_.back() + variable.length);
    }
    for (std::uint32_t process = 0; process < program.processes.size(); ++process) {
      solve(process, budget);
      note_keeper(process);
    }
  }

  [[nodiscard]] Block resets_after(const StepFacts& step) const {
    Cells dying = tracked(step.writes);
    for (const Move& move : step.moves) dying = united(dying, live_[move.from.process][move.from.location]);
    for (const Move& move : step.moves) {
      for (Integer to = move.to.min; to <= move.to.max; ++to) dying = without(dying, live_[move.from.process][to]);
    }
    Block resets;
    for (const Cell cell : dying) {
      const auto takes_part = [&](std::uint32_t process) {
        return std::ranges::any_of(step.moves, [&](const Move& move) { return move.from.process == process; });
      };
      if (!std::ranges::all_of(keepers_[cell], takes_part)) continue;
      const auto [variable, element] = survey_.element_of(cell);
      resets.emplace_back(Assign{program_.variables[variable], element.value_or(0),
                                 program_.start[firsts_[variable] + element.value_or(0)]});
    }
    return resets;
  }

 private:
  [[nodiscard]] Cells tracked(Cells cells) const {
    std::erase_if(cells, [&](Cell cell) { return !is_tracked_[cell]; });
    return cells;
  }

  // Visits each step that moves the process, with the location that it leaves and each that it may come to.
  void for_each_edge(std::uint32_t process, const auto& visit) const {
    for (std::uint32_t from = 0; from < survey_.locations[process].size(); ++from) {
      for (const std::uint32_t number : survey_.at({process, from}).steps) {
        const StepFacts& step = survey_.steps[number];
        const Interval to = std::ranges::find(step.moves, Point{process, from}, &Move::from)->to;
        for (Integer target = to.min; target <= to.max; ++target) visit(step, from, target);
      }
    }
  }

  void solve(std::uint32_t process, const Budget& budget) {
    std::vector<Cells>& live = live_.emplace_back();
    std::set<std::uint32_t, std::greater<>> changed;
    for (const LocationFacts& location : survey_.locations[process]) {
      if (!live.emplace_back(tracked(location.exposed)).empty()) changed.insert(live.size() - 1);
    }
    std::vector<std::vector<std::pair<const StepFacts*, std::uint32_t>>> arrivals(live.size());
    for_each_edge(process, [&](const StepFacts& step, std::uint32_t from, Integer to) {
      arrivals[to].emplace_back(&step, from);
    });
    while (!changed.empty()) {
      budget.check();
      const std::uint32_t to = changed.extract(changed.begin()).value();
      for (const auto& [step, from] : arrivals[to]) {
        const Cells fresh = without(without(live[to], live[from]), step->kills);
        if (fresh.empty()) continue;
        live[from] = united(live[from], fresh);
        changed.insert(from);
      }
    }
  }

  // Others move only while a process is where it does not hold control, or may block.
  void note_keeper(std::uint32_t number) {
    const Process& process = program_.processes[number];
    std::vector<bool> may_wait;
    may_wait.reserve(process.locations.size());
    for (const Location& location : process.locations)
      may_wait.push_back(!location.may_be_held || !location.never_blocks);
    may_wait[program_.start[firsts_[process.control.id] + process.element]] = true;
    for_each_edge(number, [&](const StepFacts& step, std::uint32_t /*from*/, Integer to) {
      if (step.step->holder != number) may_wait[to] = true;
    });
    for (std::size_t location = 0; location < may_wait.size(); ++location) {
      if (!may_wait[location]) continue;
      for (const Cell cell : live_[number][location]) {
        if (keepers_[cell].empty() || keepers_[cell].back() != number) keepers_[cell].push_back(number);
      }
    }
  }

  const Program& program_;
  const Survey& survey_;
  std::vector<bool> is_tracked_;
  std::vector<std::size_t> firsts_{0};               // each variable's place in `start`
  std::vector<std::vector<Cells>> live_;             // by process and location
  std::vector<std::vector<std::uint32_t>> keepers_;  // of each cell: who may need it while others move
};

}  // namespace

bool reset_dead_values(const Program& program, const Survey& survey, const std::vector<bool>& eligible,
                       const Budget& budget) {
  const Liveness liveness(program, survey, eligible, budget);
  bool changed = false;
  for (const StepFacts& step : survey.steps) {
    Block resets = liveness.resets_after(step);
    changed |= !resets.empty();
    append(step.step->body, std::move(resets));
  }
  return changed;
}

}  // namespace hanrei::guarded
