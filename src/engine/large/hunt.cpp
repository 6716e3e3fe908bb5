#include "engine/large/hunt.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/large/diver.hpp"
#include "engine/scout.hpp"
#include "engine/search_marks.hpp"
#include "support/text.hpp"

namespace hanrei::engine {
namespace {

constexpr std::uint64_t first_effort = 1U << 14U;
constexpr std::size_t shortening_effort = 1U << 17U;
constexpr std::size_t most_scouting_effort = 1U << 19U;

// One in ten to the power of `digits`.
std::string show_share(double digits) {
  if (digits < 2) return fmt::format("{:.0f}%", std::pow(10, 2 - digits));
  if (digits >= 12) return fmt::format("1 in 10^{:.0f}", digits);
  const double unit = std::pow(10, std::floor(digits));
  return "1 in " + with_commas(std::llround(std::round(std::pow(10, digits) / unit) * unit));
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
        initial_(space.initial_states()) {}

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
    outcome_.statistics = {census_.met(), transitions_, deepest_};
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

  // A dive has up to two tables, and its states.
  [[nodiscard]] std::uint64_t share_of_memory() const { return budget_.headroom() / 4 / options_.threads; }
  [[nodiscard]] std::uint64_t affordable_effort() const {
    return std::max(first_effort, std::bit_floor(share_of_memory() * 8 / BitTable::bits_for_each / 2));
  }

  [[nodiscard]] std::string coverage() const {
    if (violated_) return "the hunt stopped at a violation";
    std::string seen = fmt::format("{} met about {}", counted(dives_, "dive"), counted(census_.met(), "state"));
    if (exhausted_rounds_ > 0) return seen + ", probably all there are; only a search without --hunt can tell";
    if (census_.met() == 0) return seen;
    const auto met = static_cast<double>(census_.met());
    const double by_overlap = std::log10(1 + (census_.unmet() / met));
    // The fields of other states are no variables.
    const double by_values = workshop_.space.has_portable_words() ? digits_of_product_ - std::log10(met) : 0;
    if (by_values <= by_overlap)
      return fmt::format("{} and no fault: at most {} of all, by their overlap, and perhaps far less", seen,
                         show_share(by_overlap));
    return fmt::format("{} and no fault: {} of all if the variables combine freely, and at most {} by their overlap",
                       seen, show_share(by_values), show_share(by_overlap));
  }

  void hunt_round(std::uint64_t effort) {
    std::array<std::optional<Quarry>, Diver::kinds> quarries;
    has_quarry_ = false;
    const Diver::Terms terms{initial_, effort,
                             std::min<std::uint64_t>(share_of_memory() / sizeof(Word) / 2, std::uint64_t{1} << 25U),
                             [this](const Cause& cause) { return is_wanted(cause); },
                             [this](unsigned worker) { return must_surface(worker); }};
    const std::uint64_t first_seed = seeds_;
    seeds_ += quarries.size();
    workshop_.pool.for_each(true, quarries.size(), [&](unsigned worker, std::size_t number) {
      quarries[number] = dive(worker, terms, first_seed + number);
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

  std::optional<Quarry> dive(unsigned worker, const Diver::Terms& terms, std::uint64_t seed) {
    Diver diver(workshop_, worker, agenda_, census_, terms, seed);
    diver.dive();
    const std::scoped_lock lock(mutex_);
    was_cut_short_ |= diver.has_left_states;
    dives_ += diver.visits > 0 ? 1 : 0;
    transitions_ += diver.transitions;
    deepest_ = std::max(deepest_, diver.deepest);
    digits_of_product_ = std::max(digits_of_product_, diver.digits_of_product);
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
  std::uint64_t seeds_ = 0;
  Census census_;
  std::mutex mutex_;
  std::atomic<bool> has_quarry_ = false;
  std::atomic<std::uint64_t> transitions_ = 0;
  std::uint64_t deepest_ = 0;
  std::uint64_t dives_ = 0;
  double digits_of_product_ = 0;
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
