#include "engine/large/hunt.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <unordered_map>

#include "engine/scout.hpp"
#include "engine/search_marks.hpp"
#include "support/text.hpp"

namespace hanrei::engine {
namespace {

constexpr std::size_t dives_in_a_round = 8;
constexpr std::uint64_t first_effort = 1U << 14U;
constexpr std::uint64_t bits_for_a_state = 32;
constexpr std::size_t shortening_effort = 1U << 17U;
constexpr std::size_t most_scouting_effort = 1U << 19U;

// A sample of the states, chosen by their hashes, with the number of dives that met each.
class Census {
 public:
  [[nodiscard]] bool counts(Word hash) const {
    return std::countr_zero(hash) >= rarity_.load(std::memory_order_relaxed);
  }

  void add(std::span<const Word> hashes) {
    const std::scoped_lock lock(mutex_);
    for (const Word hash : hashes) {
      if (counts(hash)) ++meetings_[hash];
      if (meetings_.size() < largest_sample) continue;
      ++rarity_;
      std::erase_if(meetings_, [&](const auto& entry) { return !counts(entry.first); });
    }
  }

  [[nodiscard]] std::uint64_t distinct() const { return meetings_.size() << static_cast<unsigned>(rarity_); }

  // Chao's estimate (1987) of what no dive met is a least value, since some states are far easier to meet than others.
  [[nodiscard]] double greatest_share() const {
    const auto met = [&](unsigned times) {
      return static_cast<double>(
          std::ranges::count_if(meetings_, [&](const auto& entry) { return entry.second == times; }));
    };
    const double unmet = met(1) * std::max(0.0, met(1) - 1) / (2 * (met(2) + 1));
    return meetings_.empty() ? 0 : 1 / (1 + (unmet / static_cast<double>(meetings_.size())));
  }

 private:
  static constexpr std::size_t largest_sample = 1U << 17U;

  std::mutex mutex_;
  std::unordered_map<Word, unsigned> meetings_;
  std::atomic<int> rarity_ = 0;
};

class BitTable {
 public:
  explicit BitTable(std::uint64_t bits) : pages_(bits / 64), shift_(64 - std::countr_zero(pages_.size())) {}

  [[nodiscard]] bool has(Word hash) const { return (pages_.data()[hash >> shift_] & bits_of(hash)) == bits_of(hash); }
  void add(Word hash) { pages_.data()[hash >> shift_] |= bits_of(hash); }

 private:
  static Word bits_of(Word hash) { return (Word{1} << (hash & 63U)) | (Word{1} << ((hash >> 6U) & 63U)); }

  Pages pages_;
  unsigned shift_;
};

// Draws an order of the steps, with the first at the end. The salt makes half of the labels rare, and gives each
// step a weight: a step that undoes progress is then rare in some dives, and the others proceed at different rates.
void arrange_by_chance(std::vector<std::size_t>& numbers, const Successors& steps, Word noise, Word salt) {
  constexpr Word number_bits = 24;
  numbers.resize(std::min(steps.size(), std::size_t{1} << number_bits));
  for (std::size_t step = 0, first = 0; step < numbers.size(); ++step) {
    if (steps.label(step) != steps.label(first)) first = step;
    const Word of_label = scramble(salt + static_cast<Word>(steps.label(step)));
    const Word delay =
        scramble(noise + step) >> ((12 * (of_label >> 63U)) + (scramble(of_label + step - first) >> 62U));
    numbers[step] = (delay >> number_bits << number_bits) | step;
  }
  std::ranges::sort(numbers, std::greater<>());
  for (std::size_t& number : numbers) number &= (Word{1} << number_bits) - 1;
}

struct Quarry {
  Cause cause;
  State path;  // the states end to end
};

class Hunt {
 public:
  Hunt(const StateSpace& space, std::span<const Goal> goals, const GraphQuestion* question,
       const SearchOptions& options, const Budget& budget)
      : question_(question),
        options_(options),
        budget_(budget),
        deadline_(budget.elapsed() + options.hunt.value_or(Seconds{})),
        compilation_(space, options.compile, budget),
        workshop_(space, options.threads, budget),
        agenda_(goals, options.keep_going),
        initial_(space.initial_states()),
        words_(space.state_words()) {}

  SearchOutcome run() {
    try {
      for (std::uint64_t effort = first_effort; goes_on(); effort = std::min(2 * effort, affordable_effort())) {
        was_cut_short_ = false;
        hunt_round(effort);
        if (question_ != nullptr && goes_on()) look_for_cycles(effort);
        // Dives that end by themselves are told to go deeper in vain.
        exhausted_rounds_ = was_cut_short_ ? 0 : exhausted_rounds_ + 1;
      }
    } catch (const LimitReached& reached) {
      outcome_.limit = reached.limit();
    }
    outcome_.statistics = {census_.distinct(), transitions_, deepest_};
    outcome_.statistics.compiled = compilation_.compiled();
    SearchMarks marks;
    for (const Expander& expander : workshop_.expanders) marks.add(false, expander.explorer->marks());
    outcome_.marks = std::move(marks.of_model);
    outcome_.coverage = coverage();
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] bool goes_on() const {
    return !initial_.empty() && budget_.elapsed() < deadline_ && outcome_.obstacles.empty() && !agenda_.empty() &&
           (!violated_ || (options_.keep_going && question_ == nullptr)) && exhausted_rounds_ < 3;
  }

  // Most of a dive's memory is its stack.
  [[nodiscard]] std::uint64_t share_of_memory() const { return budget_.headroom() / 4 / options_.threads; }
  [[nodiscard]] std::uint64_t affordable_effort() const {
    return std::max(first_effort, std::bit_floor(share_of_memory() * 8 / bits_for_a_state));
  }

  [[nodiscard]] std::string coverage() const {
    if (violated_) return "the hunt stopped at a violation";
    const std::string seen =
        fmt::format("{} met about {}", counted(dives_, "dive"), counted(census_.distinct(), "state"));
    if (exhausted_rounds_ > 0) return seen + ", probably all there are; only a search without --hunt can tell";
    const double percent = 100 * census_.greatest_share();
    return fmt::format("{} and no fault; by their overlap, that is at most about {:.{}f}% of all", seen, percent,
                       percent >= 1 || percent <= 0 ? 0 : static_cast<int>(std::ceil(-std::log10(percent))));
  }

  void hunt_round(std::uint64_t effort) {
    std::array<std::optional<Quarry>, dives_in_a_round> quarries;
    has_quarry_ = false;
    stack_words_ = std::min<std::uint64_t>(share_of_memory() / sizeof(Word) / 2, std::uint64_t{1} << 25U);
    const std::uint64_t first_seed = seeds_;
    seeds_ += quarries.size();
    workshop_.pool.for_each(true, quarries.size(), [&](unsigned worker, std::size_t number) {
      quarries[number] = dive(worker, first_seed + number, effort);
    });
    for (const std::optional<Quarry>& quarry : quarries) {
      if (!quarry) continue;
      if (quarry->cause.form == Cause::Form::beyond_model) {
        outcome_.obstacles.push_back(
            {quarry->cause, {State(quarry->path.end() - std::ssize(initial_[0]), quarry->path.end())}});
      } else if (is_wanted(quarry->cause)) {
        record(shortened_finding(workshop_, agenda_, quarry->path, quarry->cause, shortening_effort));
      }
    }
  }

  void look_for_cycles(std::uint64_t effort) {
    auto finding =
        scout(workshop_, agenda_, question_, std::min<std::size_t>(effort / 4, most_scouting_effort) + seeds_);
    if (finding && finding->cause.form != Cause::Form::beyond_model) record(std::move(*finding));
  }

  [[nodiscard]] bool is_wanted(const Cause& cause) const {
    return cause.form == Cause::Form::beyond_model ||
           (agenda_.asks_for(cause) && !agenda_.goals[cause.goal].is_probe &&
            std::ranges::count(outcome_.findings, cause, &Finding::cause) == 0);
  }

  void record(Finding finding) {
    agenda_.close(finding.cause);
    violated_ |= finding.cause.form != Cause::Form::satisfied;
    outcome_.findings.push_back(std::move(finding));
  }

  bool must_surface(unsigned worker) {
    budget_.check();
    if (worker == 0) {
      compilation_.start_if_due(workshop_.pool.size());
      if (options_.progress) options_.progress({.transitions = transitions_, .time = budget_.elapsed()});
    }
    return has_quarry_ || budget_.elapsed() > deadline_ || workshop_.pool.failing();
  }

  std::optional<Cause> examine(Examiner& examiner, Expander& expander, StateView state) const {
    expander.explorer->expand(state, expander.steps);
    examiner.examine_states(*expander.explorer, state);
    examiner.examine_steps(state, expander.steps);
    if (examiner.sightings.all().empty()) return std::nullopt;
    for (const Sightings seen = std::exchange(examiner.sightings, {}); const auto& [cause, same] : seen.all()) {
      if (is_wanted(cause)) return cause;
    }
    return std::nullopt;
  }

  // What one dive keeps.
  struct Diver {
    Diver(Hunt& hunt, unsigned number, std::uint64_t seed, std::uint64_t most_visits)
        : worker(number),
          effort(most_visits),
          random(seed),
          expander(hunt.workshop_.expanders[number]),
          examiner(hunt.workshop_.space, hunt.agenda_, hunt.budget_),
          seen(effort * bits_for_a_state),
          table_salt(random()) {}

    unsigned worker;
    std::uint64_t effort;
    std::mt19937_64 random;
    Expander& expander;
    Examiner examiner;
    BitTable seen;
    Word table_salt;
    State path;
    std::optional<Cause> cause;
    std::vector<std::size_t> numbers;
    std::vector<Word> sampled;
    std::uint64_t visits = 0;
    std::uint64_t transitions = 0;
    std::uint64_t deepest = 0;
  };

  // Expands the last state of the path. False if the dive is over.
  bool visit(Diver& diver, Word hash) {
    if (diver.visits == diver.effort || (diver.visits % 256 == 0 && must_surface(diver.worker))) return false;
    ++diver.visits;
    if (!diver.seen.has(scramble(hash + diver.table_salt)) && census_.counts(hash)) diver.sampled.push_back(hash);
    if (diver.sampled.size() == 1024) census_.add(std::exchange(diver.sampled, {}));
    diver.seen.add(scramble(hash + diver.table_salt));
    diver.cause = examine(diver.examiner, diver.expander, StateView(diver.path).last(words_));
    diver.transitions += diver.expander.steps.size();
    diver.deepest = std::max<std::uint64_t>(diver.deepest, (diver.path.size() / words_) - 1);
    return !diver.cause;
  }

  // True if it ran out of states. Keeping to one order of the labels drives some counters far; changing it now and then
  // tries their combinations.
  bool search_depth_first(Diver& diver, bool is_strict) {
    const std::uint64_t steadiness = std::uint64_t{4} << (diver.random() % 14);
    const Successors& steps = diver.expander.steps;
    State waiting;  // each state is followed by its depth
    const auto push = [&](StateView state, Word depth) {
      waiting.insert(waiting.end(), state.begin(), state.end());
      waiting.push_back(depth);
    };
    for (std::size_t i = 0, first = diver.random(); i < initial_.size(); ++i)
      push(initial_[(first + i) % initial_.size()], 0);
    bool is_cut = false;
    for (Word salt = diver.random(); !waiting.empty();) {
      const Word depth = waiting.back();
      diver.path.resize(depth * words_);
      diver.path.insert(diver.path.end(), waiting.end() - std::ptrdiff_t(words_) - 1, waiting.end() - 1);
      waiting.resize(waiting.size() - words_ - 1);
      const Word hash = hash_state(StateView(diver.path).last(words_));
      if (diver.seen.has(scramble(hash + diver.table_salt))) continue;
      if (!visit(diver, hash)) return false;
      if (diver.visits % steadiness == 0) salt = diver.random();
      if (waiting.size() + diver.path.size() > stack_words_) {
        is_cut = true;
        continue;
      }
      is_strict ? arrange(diver.numbers, steps, Order::by_label, diver.random, salt)
                : arrange_by_chance(diver.numbers, steps, diver.random(), salt);
      for (const std::size_t step : diver.numbers) push(steps.state(step), depth + 1);
    }
    return !is_cut;
  }

  // A depth-first search soon stays in one far corner. Walks start again and again, and cross what lies between.
  void walk(Diver& diver) {
    const Successors& steps = diver.expander.steps;
    for (;;) {
      const Word salt = diver.random();
      const std::uint64_t most_words = std::min(stack_words_, (words_ * 64) << (diver.random() % 8));
      diver.path = initial_[diver.random() % initial_.size()];
      for (;;) {
        if (!visit(diver, hash_state(StateView(diver.path).last(words_)))) return;
        if (steps.size() == 0 || diver.path.size() >= most_words) break;
        arrange_by_chance(diver.numbers, steps, diver.random(), salt);
        std::ranges::copy(steps.state(diver.numbers.back()), std::back_inserter(diver.path));
      }
    }
  }

  std::optional<Quarry> dive(unsigned worker, std::uint64_t seed, std::uint64_t effort) {
    Diver diver(*this, worker, seed, effort);
    bool is_cut = false;
    if (seed % 2 == 0) {
      is_cut = !search_depth_first(diver, seed % 4 == 0);
    } else {
      walk(diver);
    }
    census_.add(diver.sampled);
    const std::scoped_lock lock(mutex_);
    was_cut_short_ |= is_cut;
    dives_ += diver.visits > 0 ? 1 : 0;
    transitions_ += diver.transitions;
    deepest_ = std::max(deepest_, diver.deepest);
    if (!diver.cause) return std::nullopt;
    has_quarry_ = true;
    return Quarry{*diver.cause, std::move(diver.path)};
  }

  const GraphQuestion* question_;
  const SearchOptions& options_;
  const Budget& budget_;
  Seconds deadline_;
  Compilation compilation_;
  Workshop workshop_;
  Agenda agenda_;
  std::vector<State> initial_;
  std::size_t words_;
  std::uint64_t stack_words_ = 0;
  std::uint64_t seeds_ = 0;
  Census census_;
  std::mutex mutex_;
  std::atomic<bool> has_quarry_ = false;
  std::atomic<std::uint64_t> transitions_ = 0;
  std::uint64_t deepest_ = 0;
  std::uint64_t dives_ = 0;
  unsigned exhausted_rounds_ = 0;
  bool was_cut_short_ = false;
  bool violated_ = false;
  SearchOutcome outcome_;
};

}  // namespace

SearchOutcome hunt(const StateSpace& space, std::span<const Goal> goals, const GraphQuestion* question,
                   const SearchOptions& options, const Budget& budget) {
  return Hunt(space, goals, question, options, budget).run();
}

}  // namespace hanrei::engine
