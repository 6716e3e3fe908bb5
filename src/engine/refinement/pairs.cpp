#include "engine/refinement/pairs.hpp"

#include <array>
#include <bit>
#include <unordered_map>

namespace hanrei::engine {

class Pairs::PairExplorer final : public Explorer {
 public:
  PairExplorer(const Pairs& pairs, Speed speed)
      : pairs_(pairs),
        inner_(pairs.implementation_.model->explorer(speed)),
        steps_(pairs.own_words_),
        words_(pairs.state_words()),
        afters_(std::bit_ceil(std::size_t{64} * pairs.column_count_ > most_cached ? pairs.column_count_
                                                                                  : 64 * pairs.column_count_)) {}

  void expand(StateView states, Successors& out) override {
    if (pairs_.specification_ == nullptr) {
      inner_->expand(states, out);
      return;
    }
    words_ == 1 ? expand_pairs<true>(states, out) : expand_pairs<false>(states, out);
  }

  // The only predicate is that of being at rest.
  void evaluate(PredicateId predicate, StateView states, std::span<Truth> out) override {
    pairs_.may_stop_ ? static_cast<void>(std::ranges::fill(out, Truth::yes)) : inner_->evaluate(predicate, states, out);
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {}; }

 private:
  static constexpr std::size_t most_cached = std::size_t{1} << 20U;
  static constexpr std::uint32_t termination = 1;

  struct After {
    std::uint32_t node = Specification::forbidden;
    std::uint32_t target = 0;
  };

  template <bool IsNarrow>
  void expand_pairs(StateView states, Successors& out) {
    const std::size_t words = IsNarrow ? 1 : words_;
    const std::size_t own_words = IsNarrow ? 1 : pairs_.own_words_;
    const std::size_t node_word = IsNarrow ? 0 : pairs_.node_word_;
    const unsigned shift = pairs_.node_shift_;
    // No more than the implementation took last time, or most would be stripped in vain.
    const std::size_t count = std::min(states.size() / words, (2 * steps_.sources()) + 16);
    sources_.resize(count * own_words);
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(&states[i * words], own_words, &sources_[i * own_words]);
      if (node_word < own_words) sources_[(i * own_words) + node_word] &= ~(pairs_.node_mask_ << shift);
    }
    inner_->expand(sources_, steps_);
    out.clear();
    out.make_room(steps_.size());
    const std::uint32_t* const columns = pairs_.columns_.data();
    const Word* const targets = steps_.words();
    const Label* const labels = steps_.labels();
    Word* const out_words = out.words();
    Label* const out_labels = out.labels();
    const Word most_nodes = pairs_.node_mask_;
    std::span<const FailedStep> failures = steps_.failures();
    std::size_t size = 0;
    for (std::size_t source = 0, step = 0; source < steps_.sources(); ++source) {
      const std::uint32_t node = pairs_.node_of(&states[source * words]);
      bool is_stable = true;
      bool terminates = false;
      for (const std::size_t end = steps_.end_of(source); step < end; ++step) {
        const std::uint32_t column = columns[static_cast<std::size_t>(labels[step])];
        is_stable &= column != 0;
        terminates |= column == termination;
        const std::uint32_t next = after(node, column, labels[step]);
        if (next > most_nodes) [[unlikely]] {
          stop_at(next, labels[step], out);
          continue;
        }
        if (!IsNarrow) out_words[(size * words) + words - 1] = 0;
        std::copy_n(&targets[step * own_words], own_words, &out_words[size * words]);
        out_words[(size * words) + node_word] |= Word{next} << shift;
        out_labels[size++] = labels[step];
      }
      for (; !failures.empty() && failures[0].source == source; failures = failures.subspan(1)) {
        out.add_failure(failures[0].label, failures[0].fault);
        is_stable = terminates = false;
      }
      if ((is_stable || terminates) && refuses(node, source, terminates)) out.add_failure({}, refusal);
      out.end_source(size);
    }
  }

  static void stop_at(std::uint32_t next, Label label, Successors& out) {
    if (next == Specification::anything) return;
    out.add_failure(label, next == Specification::forbidden ? forbidden_event
                           : next == Specification::trouble ? troubled
                                                            : needs_own_word);
  }

  // A place in the cache and its node settle the column. Internal steps have one too, to save a branch.
  std::uint32_t after(std::uint32_t node, std::uint32_t column, Label label) {
    const After& cached = afters_[((std::size_t{node} * pairs_.column_count_) + column) & (afters_.size() - 1)];
    return cached.node == node ? cached.target : look_up(node, column, label);
  }

  [[gnu::noinline]] std::uint32_t look_up(std::uint32_t node, std::uint32_t column, Label label) {
    if (++misses_ > afters_.size() / 2 && afters_.size() < most_cached) {
      afters_.assign(4 * afters_.size(), {});
      misses_ = 0;
    }
    const Event event = pairs_.implementation_.events[static_cast<std::size_t>(label)];
    const std::uint32_t target = column == 0 ? node : pairs_.specification_->after(node, event);
    afters_[((std::size_t{node} * pairs_.column_count_) + column) & (afters_.size() - 1)] = {node, target};
    return target;
  }

  bool refuses(std::uint32_t node, std::size_t source, bool terminates) {
    Specification& specification = *pairs_.specification_;
    if (specification.observation == Observation::traces) return false;
    auto& [known, summary] = summaries_[node % summaries_.size()];
    if (summary == nullptr || known != node) summary = &specification.summary(known = node);
    if (terminates) return !specification.allows(*summary, [](Event event) { return event == tick; });
    ++stamp_;
    for (std::size_t step = steps_.begin_of(source); step < steps_.end_of(source); ++step) {
      const Event event = pairs_.implementation_.events[static_cast<std::size_t>(steps_.label(step))];
      if (event >= offered_.size()) offered_.resize(std::size_t{event} + 1);
      offered_[event] = stamp_;
    }
    return !specification.allows(*summary,
                                 [&](Event event) { return event < offered_.size() && offered_[event] == stamp_; });
  }

  const Pairs& pairs_;
  std::unique_ptr<Explorer> inner_;
  Successors steps_;
  std::size_t words_;
  State sources_;
  std::vector<After> afters_;
  std::size_t misses_ = 0;
  std::array<std::pair<std::uint32_t, const NormalGraph::Summary*>, 1024> summaries_{};
  std::vector<std::uint64_t> offered_;  // by event: the last stamp at which it was
  std::uint64_t stamp_ = 0;
};

Pairs::Pairs(const Process& implementation, Specification* specification, bool has_own_word, bool may_stop)
    : implementation_(implementation),
      specification_(specification),
      may_stop_(may_stop),
      own_words_(implementation.model->state_words()),
      node_word_(own_words_ - 1),
      node_shift_(implementation.model->state_bits() - (64 * node_word_)) {
  if (specification == nullptr) return;
  if (has_own_word || node_shift_ == 64) {
    node_word_ = own_words_;
    node_shift_ = 0;
  }
  // Up to 63 bits, a state is stored as it is.
  node_bits_ = std::min(31U, (node_word_ == 0 ? 63 : 64) - node_shift_);
  node_mask_ = (Word{1} << node_bits_) - 1;
  std::unordered_map<Event, std::uint32_t> columns{{tau, 0}, {tick, 1}};
  for (const Event event : implementation.events)
    columns_.push_back(columns.try_emplace(is_internal(event) ? tau : event, columns.size()).first->second);
  column_count_ = columns.size();
}

std::vector<State> Pairs::initial_states() const {
  State start = implementation_.model->initial_states().front();
  start.resize(state_words());
  return {start};
}

std::unique_ptr<Explorer> Pairs::explorer(Speed speed) const { return std::make_unique<PairExplorer>(*this, speed); }

State Pairs::implementation_of(StateView pair) const {
  State state(pair.begin(), pair.end());
  if (node_bits_ > 0) state[node_word_] &= ~(node_mask_ << node_shift_);
  state.resize(own_words_);
  return state;
}

}  // namespace hanrei::engine
