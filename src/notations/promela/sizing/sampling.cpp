#include "notations/promela/sizing/sampling.hpp"

#include <random>

#include "guarded/interpreter.hpp"

namespace hanrei::promela {
namespace {

using engine::StateView;
using engine::Word;
using Role = Storage::Origin::Role;

constexpr std::size_t least_quiet_steps = 6000;
constexpr std::size_t steps_after_a_miss = 300;
constexpr std::size_t longest_walk = 3000;
// In words of successors, so that wide states do not take long.
constexpr std::size_t most_work = 6'000'000;
constexpr std::size_t work_of_a_step = 60;

// It walks statement by statement, so it also sees the values within atomic sequences.
class Sampler {
 public:
  Sampler(const PromelaModel& model, Sample& sample)
      : model_(model),
        storage_(model.storage()),
        code_(model.bytecode()),
        sample_(sample),
        interpreter_(code_),
        failures_(code_.sites),
        marks_(code_.marks),
        elements_(code_.state_words),
        last_growth_(storage_.variables.size()),
        targets_((code_.effort.steps + 1) * code_.state_words),
        labels_(code_.effort.steps + 1),
        ranks_(storage_.processes.size()) {
    sample.values.resize(storage_.variables.size());
    sample.was_still_growing.resize(storage_.variables.size());
    sample.has_started.resize(storage_.processes.size());
    for (const guarded::Variable& variable : storage_.variables) {
      const Role role = storage_.origins[variable.id].role;
      const guarded::Layout::Field& field = model.layout().field(variable.id);
      for (std::uint32_t i = 0; role != Role::exact && role != Role::fixed && i < variable.length; ++i) {
        elements_[field.word + (i / field.per_word)].push_back(
            {variable.id, field.shift + (i % field.per_word * field.bits), field.mask(), variable.range.min});
      }
    }
  }

  void run(const Budget& budget) {
    const engine::State start = model_.initial_states().front();
    note_whole(start, std::nullopt);
    note_processes(start, 0);
    for (std::size_t number = 0; work_ < most_work && steps_ < deadline_; ++number) {
      budget.check();
      walk(start, number);
    }
    for (std::size_t variable = 0; variable < last_growth_.size(); ++variable)
      sample_.was_still_growing[variable] = work_ >= most_work && last_growth_[variable] > steps_ / 2;
  }

 private:
  struct Element {
    std::uint32_t variable;
    std::uint32_t shift;
    Word mask;
    Integer least;
  };

  // Most walks favour some processes, since that is what fills queues and runs counters up.
  void walk(engine::State state, std::size_t number) {
    constexpr std::array<unsigned, 4> percent_favoured{0, 90, 50, 99};
    std::optional<std::uint32_t> holder;
    for (std::size_t length = 0; length < longest_walk && work_ < most_work && ++steps_ < deadline_; ++length) {
      if (length % 200 == 0) std::ranges::generate(ranks_, std::ref(random_));
      const std::size_t count = expand(state, holder);
      if (count == 0) return;
      std::size_t chosen = random_() % count;
      const bool favours = random_() % 100 < percent_favoured[number % percent_favoured.size()];
      for (std::size_t i = 0, first = chosen; i < count; ++i) {
        const std::size_t step = (first + i) % count;
        note_changes(state, target(step));
        if (favours && rank_of(step) > rank_of(chosen)) chosen = step;
      }
      holder = guarded::holder_of(labels_[chosen]);
      std::ranges::copy(target(chosen), state.begin());
    }
  }

  [[nodiscard]] StateView target(std::size_t step) const {
    return StateView(targets_).subspan(step * code_.state_words, code_.state_words);
  }
  [[nodiscard]] Word rank_of(std::size_t step) const {
    return ranks_[model_.processes_of(guarded::without_holder(labels_[step])).front()];
  }

  std::size_t expand(StateView state, std::optional<std::uint32_t> holder) {
    std::size_t count = 0;
    for (const auto routine : {holder ? std::optional(code_.resume[*holder]) : std::nullopt, std::optional(code_.steps),
                               code_.last_resort}) {
      if (count == 0 && routine)
        count = interpreter_.run(*routine, state.data(), targets_.data(), labels_.data(), 0, marks_.data(), failures_);
    }
    work_ += work_of_a_step + (count * code_.state_words);
    for (const std::uint32_t site : failures_.sites()) {
      const FaultId fault = code_.sites[site].fault.value_or(FaultId{});
      if (!engine::is_outgrowth(fault)) continue;
      if (sample_.missing.empty()) deadline_ = steps_ + steps_after_a_miss;
      sample_.missing.insert({static_cast<std::uint32_t>(process_count(state)),
                              engine::subject_of_outgrowth(fault) - first_proctype_subject});
    }
    failures_.clear();
    return count;
  }

  [[nodiscard]] Integer process_count(StateView state) const {
    return model_.layout().read(state, storage_.process_count, 0);
  }

  void note(std::uint32_t variable, Integer value) {
    if (!include(sample_.values[variable], value)) return;
    last_growth_[variable] = steps_;
    if (sample_.missing.empty()) deadline_ = std::max(deadline_, least_quiet_steps + (2 * steps_));
  }

  void note_changes(StateView before, StateView after) {
    for (std::size_t word = 0; word < after.size(); ++word) {
      const Word changed = before[word] ^ after[word];
      if (changed == 0) continue;
      for (const auto& [variable, shift, mask, least] : elements_[word]) {
        if (((changed >> shift) & mask) != 0)
          note(variable, static_cast<Integer>((after[word] >> shift) & mask) + least);
      }
    }
    if (const Integer count = process_count(before); process_count(after) > count) note_processes(after, count);
  }

  void note_processes(StateView state, Integer first_pid) {
    for (std::uint32_t instance = 0; instance < storage_.processes.size(); ++instance) {
      if (storage_.shape.instances[instance].pid < first_pid ||
          model_.layout().read(state, storage_.processes[instance].control, 0) == Graph::absent)
        continue;
      sample_.has_started[instance] = true;
      note_whole(state, instance);
    }
  }

  void note_whole(StateView state, std::optional<std::uint32_t> instance) {
    const std::uint32_t end =
        instance ? storage_.processes[*instance].end_variable : storage_.processes.front().first_variable;
    for (std::uint32_t number = instance ? storage_.processes[*instance].first_variable : 0; number < end; ++number) {
      const guarded::Variable& variable = storage_.variables[number];
      for (std::uint32_t i = 0; i < variable.length; ++i) note(number, model_.layout().read(state, variable, i));
      work_ += variable.length;
    }
  }

  const PromelaModel& model_;
  const Storage& storage_;
  const guarded::Bytecode& code_;
  Sample& sample_;
  guarded::Interpreter interpreter_;
  guarded::FailureList failures_;
  std::vector<std::uint8_t> marks_;
  std::vector<std::vector<Element>> elements_;  // by word
  std::vector<std::size_t> last_growth_;
  engine::State targets_;
  std::vector<engine::Label> labels_;
  std::vector<Word> ranks_;  // by instance
  std::mt19937_64 random_;
  std::size_t steps_ = 0;
  std::size_t work_ = 0;
  std::size_t deadline_ = least_quiet_steps;
};

}  // namespace

bool include(std::optional<Interval>& range, Integer value) {
  if (range && range->contains(value)) return false;
  range = range ? Interval{std::min(range->min, value), std::max(range->max, value)} : Interval{value, value};
  return true;
}

void take_sample(const PromelaModel& model, Sample& sample, const Budget& budget) {
  Sampler(model, sample).run(budget);
}

}  // namespace hanrei::promela
