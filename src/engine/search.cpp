#include "engine/search.hpp"

#include <algorithm>
#include <set>

#include "engine/breadth_first.hpp"
#include "engine/scout.hpp"
#include "engine/way_back.hpp"

namespace hanrei::engine {
namespace {

// After a violation, a search this small goes on, because answering the other goals costs next to nothing.
constexpr std::uint64_t states_worth_finishing = 100'000;
// The scout and the question come round ever more seldom, so that they take a bounded share of the time.
constexpr std::uint64_t states_before_scouting = std::uint64_t{1} << 18U;
constexpr std::uint64_t states_per_scouted_state = 512;
constexpr std::uint64_t least_scouting_effort = 2048;
constexpr std::uint64_t states_before_asking = 1024;

class Search {
 public:
  Search(const StateSpace& space, std::span<const Goal> goals, const GraphQuestion* question,
         const SearchOptions& options, const Budget& budget)
      : question_(question),
        options_(options),
        budget_(budget),
        compilation_(space, options.compile, budget),
        workshop_(space, options.threads, budget),
        agenda_(goals, options.keep_going),
        walk_(std::make_unique<BreadthFirst>(
            workshop_, agenda_, budget,
            BreadthFirst::Options{question != nullptr, question != nullptr, [this] { return supervise(); }})) {}

  SearchOutcome run() {
    within_limits([&] { explore(); });
    collect_sightings();
    for (const SearchWorker& worker : walk_->workers()) {
      outcome_.runs_were_cut |= worker.examiner.runs_were_cut;
      const auto marks = worker.expander.explorer->marks();
      outcome_.marks.resize(marks.size());
      std::ranges::transform(marks, outcome_.marks, outcome_.marks.begin(), std::bit_or<std::uint8_t>{});
    }
    outcome_.statistics = walk_->statistics();
    outcome_.statistics.compiled = compilation_.compiled();
    walk_->drop_table();
    candidates_ = {};
    if (outcome_.limit == Limit::memory) within_limits([&] { send_scout(); });
    const auto needs_room = [](const Finding& obstacle) { return is_outgrowth(obstacle.cause.fault); };
    if (outcome_.limit || std::ranges::none_of(outcome_.obstacles, needs_room))
      within_limits([&] { trace_findings(); });
    return std::move(outcome_);
  }

 private:
  template <typename Work>
  void within_limits(const Work& work) {
    try {
      work();
    } catch (const LimitReached& reached) {
      outcome_.limit = reached.limit();
    } catch (const std::bad_alloc&) {
      outcome_.limit = Limit::memory;
    }
  }

  [[nodiscard]] std::uint64_t states() const { return outcome_.statistics.states; }
  [[nodiscard]] bool is_question_open() const { return question_ != nullptr && !violated_; }

  void explore() {
    std::uint64_t next_scouting = states_before_scouting;
    std::uint64_t next_asking = states_before_asking;
    while (walk_->open_level()) {
      outcome_.statistics = walk_->statistics();
      if (is_done()) return;
      walk_->expand_level();
      collect_sightings();
      if (is_question_open() && question_->can_be_asked_early() && states() >= next_asking) {
        ask_question();
        next_asking = states() * (states() < states_before_scouting / 4 ? 4 : 8);
      }
      if (states() >= next_scouting) {
        send_scout();
        next_scouting = 4 * states();
      }
    }
    if (!outcome_.obstacles.empty()) return;
    walk_->drop_table();
    if (is_question_open()) ask_question();
    outcome_.complete = true;
  }

  [[nodiscard]] bool is_done() const {
    if (!outcome_.obstacles.empty()) return true;
    if (question_ != nullptr) return violated_ || scouted_;
    if (agenda_.empty()) return true;
    // A shorter way to what the scout found may be near.
    if (scouted_ && !options_.keep_going && states() > 4 * scouted_at_) return true;
    return violated_ && !options_.keep_going && states() > states_worth_finishing;
  }

  bool supervise() {
    compilation_.start_if_due(workshop_.pool.size());
    if (options_.progress) {
      Statistics now = outcome_.statistics;
      now.states = std::max(now.states, walk_->approximate_size());
      now.time = budget_.elapsed();
      options_.progress(now);
    }
    return compilation_.running();
  }

  void collect_sightings() {
    Sightings sightings;
    for (SearchWorker& worker : walk_->workers()) sightings.absorb(worker.examiner.sightings);
    for (const auto& [cause, state] : sightings.all()) {
      if (cause.form == Cause::Form::beyond_model) {
        outcome_.obstacles.push_back({cause, {state}});
      } else if (agenda_.asks_for(cause) && causes_.insert(cause).second) {
        agenda_.close(cause);
        note({cause}, {state, walk_->levels().size() - 1});
      }
    }
  }

  void note(Finding finding, Destination destination) {
    if (agenda_.goals[finding.cause.goal].is_probe) {
      outcome_.findings.push_back(std::move(finding));
      return;
    }
    violated_ |= finding.cause.form != Cause::Form::satisfied;
    if (scouted_ && scouted_->cause.goal == finding.cause.goal) scouted_.reset();
    untraced_.push_back(std::move(finding));
    destinations_.push_back(std::move(destination));
  }

  void ask_question() {
    if (!outcome_.obstacles.empty()) return;
    const Levels& levels = walk_->levels();
    while (candidates_.level_ends.size() < levels.size())
      question_->gather(workshop_, levels[candidates_.level_ends.size()], candidates_);
    auto answer = question_->ask(workshop_, candidates_);
    if (!answer) return;
    note({{0, answer->form}, {}, std::move(answer->loop)},
         {workshop_.expanders.front().state_of(candidates_.keys[answer->candidate]),
          candidates_.depth_of(answer->candidate)});
  }

  void send_scout() {
    if (violated_ || scouted_ || !outcome_.obstacles.empty()) return;
    scouted_at_ = states();
    auto finding =
        scout(workshop_, agenda_, question_, std::max(least_scouting_effort, states() / states_per_scouted_state));
    if (finding && finding->cause.form == Cause::Form::beyond_model) {
      outcome_.obstacles.push_back({finding->cause, {finding->path.back()}});
    } else {
      scouted_ = std::move(finding);
    }
  }

  void trace_findings() {
    // Should a limit strike here, what was found is lost, and the search must not pass for one that found nothing.
    const bool complete = std::exchange(outcome_.complete, false);
    std::size_t deepest = 0;
    for (const Destination& destination : destinations_) deepest = std::max(deepest, destination.depth);
    const Budget unhurried(Limits{.memory = budget_.limits().memory});
    const Agenda nothing({}, false);
    if (deepest > 0 && !walk_->has_kept(deepest - 1)) {
      walk_.reset();
      walk_ = std::make_unique<BreadthFirst>(workshop_, nothing, unhurried, BreadthFirst::Options{true});
      while (walk_->open_level() && walk_->levels().size() < deepest) walk_->expand_level();
      walk_->drop_table();
    }
    auto paths = find_paths(workshop_, walk_->levels(), destinations_);
    walk_.reset();
    for (std::size_t i = 0; i < untraced_.size(); ++i)
      outcome_.findings.emplace_back(std::move(untraced_[i])).path = std::move(paths[i]);
    if (scouted_) outcome_.findings.push_back(std::move(*scouted_));
    outcome_.complete = complete;
  }

  const GraphQuestion* question_;
  const SearchOptions& options_;
  const Budget& budget_;
  Compilation compilation_;
  Workshop workshop_;
  Agenda agenda_;
  std::unique_ptr<BreadthFirst> walk_;
  Candidates candidates_;
  std::set<Cause> causes_;
  std::vector<Finding> untraced_;
  std::vector<Destination> destinations_;
  std::optional<Finding> scouted_;
  std::uint64_t scouted_at_ = 0;
  bool violated_ = false;
  SearchOutcome outcome_;
};

}  // namespace

SearchOutcome search(const StateSpace& space, std::span<const Goal> goals, const GraphQuestion* question,
                     const SearchOptions& options, const Budget& budget) {
  return Search(space, goals, question, options, budget).run();
}

}  // namespace hanrei::engine
