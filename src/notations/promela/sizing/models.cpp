#include "notations/promela/sizing/models.hpp"

#include <fmt/format.h>

#include <utility>

#include "guarded/reduction/reduced_model.hpp"
#include "notations/promela/semantics/lowering.hpp"
#include "notations/promela/sizing/ranges.hpp"

namespace hanrei::promela {
namespace {

// Starting again after this many states is a real loss, so from then on more is left to spare.
constexpr std::uint64_t states_worth_caution = 100'000;
// So is making the code again, once this many of its sites have been.
constexpr std::size_t sites_worth_caution = 20'000;

class Models final : public engine::ModelSource {
 public:
  Models(std::shared_ptr<const System> system, bool reduces, const Budget& budget)
      : system_(std::move(system)), spec_(*system_->spec), reduces_(reduces), budget_(budget) {
    for (const Variable& variable : spec_.variables)
      channels_ += variable.channel && !variable.proctype ? variable.length : 0;
    for (std::uint32_t pid = 0; pid < spec_.active.size(); ++pid) add({pid, spec_.active[pid].proctype});
    auto pid = static_cast<std::uint32_t>(spec_.active.size());
    for (const auto& [starter, priority] : spec_.active) {
      for (const std::uint32_t proctype : spec_.proctypes[starter].runs) guess({pid++, proctype});
    }
    rebuild();
  }

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& demands) override {
    const Storage narrow(*system_, {instances_, sample_.has_started, guess_->ranges(sample_, caution_)});
    return guarded::reduce(whole_, Lowering(*system_, narrow, *labels_, budget_).program(), demands,
                           {reduces_, reduces_}, budget_);
  }

  void enlarge(const engine::Outgrown& outgrown) override {
    sites_made_again_ += whole_->bytecode().sites.size();
    const bool is_late = outgrown.states_searched > states_worth_caution || sites_made_again_ > sites_worth_caution;
    caution_ += is_late ? 1 : 0;
    std::set<Instance> wanted;
    for (const engine::Step& step : outgrown.steps) {
      const std::uint32_t subject = engine::subject_of_outgrowth(step.fault.value_or(FaultId{}));
      if (subject < first_proctype_subject) {
        guess_->make_room(sample_, subject, step.faulty_value);
      } else {
        wanted.insert({static_cast<std::uint32_t>(step.faulty_value), subject - first_proctype_subject});
      }
    }
    if (wanted.empty()) return;
    sample_.missing = wanted;
    if (add_missing()) rebuild();
    for (std::size_t number = 0; number < instances_.size(); ++number) {
      if (is_late || wanted.contains(instances_[number])) sample_.has_started[number] = true;
    }
  }

 private:
  [[nodiscard]] std::size_t channels_of(std::uint32_t proctype) const {
    std::size_t count = 0;
    for (const std::uint32_t number : spec_.proctypes[proctype].variables)
      count += spec_.variables[number].channel ? spec_.variables[number].length : 0;
    return count;
  }

  void add(Instance instance) {
    if (!known_.insert(instance).second) return;
    if (instances_.size() == guarded::most_holders) {
      spec_.sources.fail(
          spec_.proctypes[instance.proctype].start,
          fmt::format("the model is past the limit of {} pairs of a proctype and a pid", guarded::most_holders),
          "is 'run' called without a bound?");
    }
    instances_.push_back(instance);
    channels_ += channels_of(instance.proctype);
  }

  // One that is not needed must not be what passes a limit.
  void guess(Instance instance) {
    if (instance.pid < most_processes && instances_.size() < most_processes + 1 &&
        channels_ + channels_of(instance.proctype) <= most_channels / 2)
      add(instance);
  }

  // With those that are likely to be run next: more of the same if it is in a loop, and those after it in the text.
  bool add_missing() {
    const std::size_t before = instances_.size();
    const std::set<Instance> missing = std::exchange(sample_.missing, {});
    for (const Instance& instance : missing) add(instance);
    if (instances_.size() == before) return false;
    for (const auto& [pid, proctype] : missing) {
      std::uint32_t streak = 0;
      while (streak < pid && known_.contains({pid - streak - 1, proctype})) ++streak;
      for (std::uint32_t more = 1; more <= streak; ++more) guess({pid + more, proctype});
      for (const Proctype& starter : spec_.proctypes) {
        std::uint32_t next = pid;
        for (auto run = std::ranges::find(starter.runs, proctype); run != starter.runs.end(); ++run)
          guess({next++, *run});
      }
    }
    return true;
  }

  void rebuild() {
    do {
      guess_.reset();
      whole_ = std::make_shared<const PromelaModel>(
          system_, std::make_shared<const Storage>(*system_, Shape{instances_}), labels_, budget_);
      take_sample(*whole_, sample_, budget_);
    } while (add_missing());
    guess_ = std::make_unique<RangeGuess>(*whole_);
  }

  std::shared_ptr<const System> system_;
  const Spec& spec_;
  bool reduces_;
  const Budget& budget_;
  std::shared_ptr<Labels> labels_ = std::make_shared<Labels>();
  std::vector<Instance> instances_;
  std::set<Instance> known_;
  std::size_t channels_ = 0;
  std::shared_ptr<const PromelaModel> whole_;  // with every value, and a step for each statement
  std::unique_ptr<RangeGuess> guess_;
  Sample sample_;
  int caution_ = 0;
  std::size_t sites_made_again_ = 0;
};

}  // namespace

std::unique_ptr<engine::ModelSource> models_of(std::shared_ptr<const System> system, bool reduces,
                                               const Budget& budget) {
  return std::make_unique<Models>(std::move(system), reduces, budget);
}

}  // namespace hanrei::promela
