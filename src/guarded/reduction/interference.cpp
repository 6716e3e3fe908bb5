#include "guarded/reduction/interference.hpp"

#include <algorithm>

namespace hanrei::guarded {
namespace {

using Use = Interference::Use;

constexpr std::array all_uses{Use::read, Use::write, Use::put, Use::take};
// Each such process costs a test in every state.
constexpr std::size_t most_outlived_processes = 2;

Use use_of(Waiting::Role role) { return role == Waiting::Role::put ? Use::put : Use::take; }
bool commute_when_ready(Use a, Use b) { return a != b && a >= Use::put && b >= Use::put; }
bool clash(Use a, Use b) { return (a != Use::read || b != Use::read) && !commute_when_ready(a, b); }

}  // namespace

Interference::Interference(const Program& program, const Survey& survey, bool fair)
    : program_(program), survey_(survey), fair_(fair), starts_others_(program.processes.size()) {
  for (const auto& locations : survey.locations) predecessors_.emplace_back(locations.size());
  for (const StepFacts& step : survey.steps) {
    for (const Move& move : step.moves) {
      if (&move != &step.moves.front() && !move.is_met) starts_others_[step.moves.front().from.process] = true;
      for (Integer to = move.to.min; to <= move.to.max; ++to)
        predecessors_[move.from.process][to].push_back(move.from.location);
    }
  }
  do {
    list_users();
  } while (find_tellers());
}

void Interference::list_users() {
  users_.assign(survey_.cell_count(), {});
  before_clash_.clear();
  for (std::uint32_t process = 0; process < survey_.locations.size(); ++process) {
    for (std::uint32_t number = 0; number < survey_.locations[process].size(); ++number) {
      const LocationFacts& location = survey_.at({process, number});
      const auto add = [&](Cell cell, Use use) {
        if (users_[cell].empty() || users_[cell].back().process != process) users_[cell].push_back({process});
        users_[cell].back().locations[static_cast<std::size_t>(use)].push_back(number);
      };
      const bool tells = fair_ || tellers_.contains({process, number});
      for (const Cell cell : location.reads) add(cell, Use::read);
      for (const Cell cell : location.writes) add(cell, Use::write);
      for (const QueueUse& queue : location.queues) add(queue.length, tells ? Use::write : use_of(queue.role));
      if (tells) watched_meetings_.insert(location.meets.begin(), location.meets.end());
    }
  }
}

// An atomic sequence that has so far done only private steps tells nothing by waiting: they could have come later.
bool Interference::find_tellers() {
  const std::size_t known = tellers_.size();
  for (const StepFacts& step : survey_.steps) {
    for (const Move& move : step.moves) {
      if (step.step->holder != move.from.process) continue;
      const bool is_harmless = step.moves.size() == 1 && !tellers_.contains(move.from) && is_private(step);
      for (Integer to = move.to.min; to <= move.to.max; ++to) {
        const Point point{move.from.process, static_cast<std::uint32_t>(to)};
        if (!is_harmless || survey_.at(point).is_passive) tellers_.insert(point);
      }
    }
  }
  return tellers_.size() > known;
}

bool Interference::is_private(const StepFacts& step) {
  if (step.looks_at_others || changes_watched_location(step)) return false;
  Conditions conditions;
  for (const Cell cell : step.reads) add_use(step.moves.front().from.process, cell, Use::read, 1, conditions);
  for (const Cell cell : step.writes) add_use(step.moves.front().from.process, cell, Use::write, 1, conditions);
  return conditions.are_none();
}

bool Interference::changes_watched_location(const StepFacts& step) const {
  const auto is_watched = [&](Point point) {
    return survey_.at(point).is_watched || watched_meetings_.contains(point);
  };
  const auto& [from, to, is_met] = step.moves.front();
  for (auto target = static_cast<std::uint32_t>(to.min); target <= to.max; ++target) {
    if (target != from.location && (is_watched(from) || is_watched({from.process, target}))) return true;
  }
  return false;
}

void Interference::add_location(Point point, bool starts_step, Conditions& conditions) {
  const LocationFacts& location = survey_.at(point);
  conditions.are_impossible |= location.reads_locations || location.is_passive;
  for (const Cell cell : location.reads) add_use(point.process, cell, Use::read, 1, conditions);
  for (const Cell cell : location.writes) add_use(point.process, cell, Use::write, 1, conditions);
  for (const auto& [cell, role, ready] : location.queues)
    add_use(point.process, cell, starts_step && !fair_ ? use_of(role) : Use::write, ready, conditions);
  for (const std::uint32_t step : location.steps)
    conditions.are_impossible |= changes_watched_location(survey_.steps[step]);
}

void Interference::add_use(std::uint32_t process, Cell cell, Use use, const Expr& ready, Conditions& conditions) {
  conditions.are_impossible |= use != Use::read && std::ranges::binary_search(survey_.visible, cell);
  for (const User& user : users_[cell]) {
    if (conditions.are_impossible) return;
    if (user.process == process) continue;
    const auto has = [&](const auto& relation) {
      return std::ranges::any_of(all_uses, [&](Use other) {
        return relation(use, other) && !user.locations[static_cast<std::size_t>(other)].empty();
      });
    };
    const auto is_ready = [&](const Expr& known) { return known.operator->() == ready.operator->(); };
    if (has(commute_when_ready) && std::ranges::none_of(conditions.queues_ready, is_ready))
      conditions.queues_ready.push_back(ready);
    if (!has(clash)) continue;
    conditions.are_impossible |= !locations_before_clash(user, cell, use).is_soon_over;
    conditions.outlived.insert({user.process, cell, use});
  }
}

const Interference::Stretch& Interference::locations_before_clash(const User& user, Cell cell, Use use) {
  Stretch& stretch = before_clash_[{user.process, cell, use}];
  std::vector<bool>& before = stretch.has_location;
  if (!before.empty()) return stretch;
  before.resize(predecessors_[user.process].size());
  std::vector<std::uint32_t> pending;
  for (const Use other : all_uses) {
    if (clash(use, other))
      std::ranges::copy(user.locations[static_cast<std::size_t>(other)], std::back_inserter(pending));
  }
  while (!pending.empty()) {
    const std::uint32_t location = pending.back();
    pending.pop_back();
    if (before[location]) continue;
    before[location] = true;
    std::ranges::copy(predecessors_[user.process][location], std::back_inserter(pending));
  }
  const auto count = static_cast<std::size_t>(std::count(before.begin(), before.end(), true));
  stretch.is_soon_over = (starts_others_[user.process] ? count + 1 : 3 * count) < before.size();
  return stretch;
}

Expr Interference::test_for(const Conditions& conditions) {
  if (conditions.are_impossible) return 0;
  std::map<std::uint32_t, std::vector<std::int32_t>> is_past;
  for (const auto& key : conditions.outlived) {
    const std::vector<bool>& before = before_clash_.at(key).has_location;
    std::vector<std::int32_t>& table = is_past.try_emplace(std::get<0>(key), before.size(), 1).first->second;
    for (std::size_t location = 0; location < before.size(); ++location) table[location] &= before[location] ? 0 : 1;
  }
  if (is_past.size() > most_outlived_processes) return 0;
  std::vector<Expr> tests = conditions.queues_ready;
  for (const auto& [process, table] : is_past) {
    LookupTable& shared = tables_[table];
    if (!shared) shared = std::make_shared<const std::vector<std::int32_t>>(table);
    tests.push_back(lookup(shared, program_.processes[process].location()));
  }
  return all_of(tests);
}

}  // namespace hanrei::guarded
