#include "engine/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>

#include "engine/breadth_first.hpp"
#include "engine/large/hunt.hpp"
#include "engine/large/shared_findings.hpp"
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
constexpr std::uint64_t least_states_to_explain = 5000;
constexpr std::size_t sample_size = 1000;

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
        courier_(options.moves_states() ? courier_for(space) : nullptr),
        cluster_(courier_ && question == nullptr ? options.cluster : nullptr) {}

  SearchOutcome run() {
    start();
    within_limits([&] { explore(); });
    if (cluster_ == nullptr) collect_sightings();
    if (journal_ && journal_->is_worth_keeping()) journal_->commit(walk_->marks());
    within_limits([&] { collect_marks(); });
    if (outcome_.limit && outcome_.limit != Limit::interrupt) take_sample();
    outcome_.statistics = walk_->statistics();
    outcome_.statistics.compiled = compilation_.compiled();
    walk_->drop_table();
    candidates_ = {};
    if (outcome_.limit == Limit::memory && cluster_ == nullptr) within_limits([&] { send_scout(); });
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
    if (outcome_.limit) options_.give_up_at(*outcome_.limit);
  }

  void start() {
    if (courier_) prepare_travel();
    const bool asks = question_ != nullptr;
    walk_ = std::make_unique<BreadthFirst>(
        workshop_, agenda_, budget_,
        BreadthFirst::Options{asks, asks, [this] { return supervise(); }, cluster_, journal_.get(), lessons_.get()});
  }

  void prepare_travel() {
    const Word fingerprint = fingerprint_of(workshop_.space, agenda_.goals);
    if (cluster_ != nullptr) cluster_->agree(fingerprint, "model", budget_);
    auto path = options_.checkpoint != nullptr ? options_.checkpoint->next_journal() : std::nullopt;
    if (Pupil* const pupil = courier_->pupil()) {
      // Showing an earlier search's counterexample may have taught it something else than in the last sitting.
      if (path) *path += fmt::format("-{:016x}", fingerprint);
      lessons_ = std::make_unique<Lessons>(*pupil, cluster_,
                                           path ? std::optional(path->string() + "-lessons") : std::nullopt, budget_);
      if (path && is_outgrown()) return;
    }
    if (!path) return;
    journal_ = std::make_unique<Journal>(*path, fingerprint, workshop_);
    if (cluster_ != nullptr) journal_->keep_only(std::ranges::min(cluster_->gather({journal_->levels()}, budget_))[0]);
  }

  [[nodiscard]] bool is_outgrown() const {
    const auto seen = examine_again(workshop_.space, agenda_, workshop_.space.initial_states(), budget_);
    return std::ranges::any_of(seen, [](const auto& one) { return is_outgrowth(one.first.fault); });
  }

  void collect_marks() {
    // Until the other ranks have told theirs, a run may have been cut unseen.
    const bool complete = std::exchange(outcome_.complete, false);
    SearchMarks marks = walk_->marks();
    outcome_.marks = marks.of_model;
    for (const auto& other :
         cluster_ == nullptr ? std::vector<std::vector<Word>>() : cluster_->gather(marks.words(), budget_))
      marks.add(SearchMarks::from(other));
    outcome_.runs_were_cut = marks.runs_were_cut;
    outcome_.marks = std::move(marks.of_model);
    outcome_.complete = complete;
  }

  void take_sample() {
    const Levels& levels = walk_->levels();
    if (states() < least_states_to_explain) return;
    // One level of a long and thin search says little.
    std::vector<Keys> runs;
    std::size_t size = 0;
    for (std::size_t depth = levels.size(); depth-- > 0 && size < sample_size;) {
      if (depth + 1 < levels.size() && !walk_->has_kept(depth)) continue;
      for (const Keys run : levels[depth]) size += runs.emplace_back(run).size();
    }
    std::mt19937_64 random(size);
    for (const Keys run : runs) {
      for (std::size_t share = (run.size() * sample_size + random() % size) / size; share > 0; --share)
        outcome_.sample.push_back(workshop_.expanders.front().state_of(run[random() % run.size()]));
    }
    std::ranges::shuffle(outcome_.sample, random);
  }

  [[nodiscard]] std::uint64_t states() const { return outcome_.statistics.states; }
  [[nodiscard]] bool is_question_open() const { return question_ != nullptr && !violated_; }

  void explore() {
    std::uint64_t next_scouting = states_before_scouting;
    std::uint64_t next_asking = states_before_asking;
    while (walk_->open_level()) {
      outcome_.statistics = walk_->statistics();
      if (is_done()) return;
      if (journal_ && journal_->has_more())
        options_.checkpoint->restored_states = std::max(options_.checkpoint->restored_states, states());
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

  // Those of all ranks.
  std::vector<std::pair<Cause, State>> sightings() {
    const Sightings own = walk_->take_sightings();
    if (cluster_ == nullptr) return {own.all().begin(), own.all().end()};
    std::vector<State> states;
    for (const auto& [cause, state] : own.all()) states.push_back(state);
    const auto parcels = cluster_->gather(written(*courier_, states), budget_);
    return examine_again(workshop_.space, agenda_, merged_states(*courier_, parcels), budget_);
  }

  // Each rank takes the path that the first has found, and sees for itself what is at its end.
  std::optional<Finding> scout_for_all(std::size_t effort) {
    const auto own = cluster_->leads() ? scout(workshop_, agenda_, nullptr, effort) : std::nullopt;
    const auto parcels = cluster_->gather(written(*courier_, own ? own->path : std::vector<State>()), budget_);
    std::vector<State> path = states_in(*courier_, parcels.front());
    if (path.empty()) return std::nullopt;
    for (const auto& [cause, state] : examine_again(workshop_.space, agenda_, {&path.back(), 1}, budget_)) {
      if (cause.form == Cause::Form::beyond_model ||
          (cause.form != Cause::Form::satisfied && !agenda_.goals[cause.goal].is_probe))
        return Finding{cause, std::move(path), {}, false};
    }
    return std::nullopt;
  }

  void collect_sightings() {
    for (const auto& [cause, state] : sightings()) {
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
    const std::size_t ranks = cluster_ == nullptr ? 1 : cluster_->size();
    const std::size_t effort = std::max(least_scouting_effort, states() / states_per_scouted_state / ranks);
    auto finding = cluster_ == nullptr ? scout(workshop_, agenda_, question_, effort) : scout_for_all(effort);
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
      if (journal_) journal_->rewind();
      walk_ = std::make_unique<BreadthFirst>(workshop_, nothing, unhurried,
                                             BreadthFirst::Options{true, false, {}, cluster_, journal_.get()});
      while (walk_->open_level() && walk_->levels().size() < deepest) walk_->expand_level();
      walk_->drop_table();
    }
    auto paths = find_paths(workshop_, walk_->levels(), destinations_, cluster_);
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
  std::unique_ptr<Courier> courier_;  // if states are to leave the process, and can
  Cluster* cluster_;                  // null if each rank searches alone
  std::unique_ptr<Lessons> lessons_;
  std::unique_ptr<Journal> journal_;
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

void SearchOptions::give_up_at(Limit limit) const {
  if (checkpoint != nullptr) checkpoint->stop();
  if (cluster != nullptr) cluster->fail({limit});
}

SearchOutcome search(const StateSpace& space, std::span<const Goal> goals, const GraphQuestion* question,
                     const SearchOptions& options, const Budget& budget) {
  if (options.hunt) return hunt(space, goals, question, options, budget);
  try {
    return Search(space, goals, question, options, budget).run();
  } catch (const LimitReached&) {
    throw;
  } catch (const std::exception& error) {
    if (options.cluster != nullptr) options.cluster->fail({{}, error.what()});
    throw;
  }
}

}  // namespace hanrei::engine
