#pragma once

#include "notations/promela/semantics/values.hpp"

namespace hanrei::promela {

// A transition of an instance.
struct Act {
  std::uint32_t instance = 0;
  std::uint32_t transition = 0;

  friend auto operator<=>(const Act&, const Act&) = default;
};

// What each label stands for. The programs for all shapes of a model share one, so that they agree.
class Labels {
 public:
  struct Meaning {
    Act act;
    std::optional<Act> receiver;         // of a rendezvous
    std::optional<std::uint32_t> child;  // the instance that is run

    friend auto operator<=>(const Meaning&, const Meaning&) = default;
  };

  engine::Label operator()(const Meaning& meaning) {
    const auto [entry, is_new] =
        numbers_.try_emplace(meaning, engine::Label{static_cast<std::uint32_t>(meanings_.size())});
    if (is_new) meanings_.push_back(meaning);
    return entry->second;
  }
  [[nodiscard]] const Meaning& operator[](engine::Label label) const {
    return meanings_[static_cast<std::size_t>(label)];
  }
  [[nodiscard]] std::size_t size() const { return meanings_.size(); }

 private:
  std::map<Meaning, engine::Label> numbers_;
  std::vector<Meaning> meanings_;
};

// What the parts of the lowering share.
struct Context {
  const System& system;
  const Storage& storage;
  Labels& labels;
  Values values;

  [[nodiscard]] std::uint32_t proctype_of(std::uint32_t instance) const {
    return storage.shape.instances[instance].proctype;
  }
  [[nodiscard]] const Graph& graph_of(std::uint32_t instance) const { return system.graphs[proctype_of(instance)]; }
  [[nodiscard]] const Transition& transition_of(Act act) const {
    return graph_of(act.instance).transitions[act.transition];
  }

  // What every step ends with.
  [[nodiscard]] Block arrive(Act act) const {
    Block block = guarded::block_of(guarded::Mark{system.first_marks[proctype_of(act.instance)] + act.transition});
    block.emplace_back(guarded::Assign{storage.processes[act.instance].control, 0, transition_of(act).target});
    if (system.spec->reads_last_pid)
      block.emplace_back(guarded::Assign{storage.last_pid, 0, storage.shape.instances[act.instance].pid});
    return block;
  }

  [[nodiscard]] Block step(Act act, Block effect) const {
    append(effect, arrive(act));
    const bool holds = transition_of(act).keeps_control;
    return guarded::block_of(guarded::Step{std::move(effect), holds ? std::optional(act.instance) : std::nullopt});
  }

  [[nodiscard]] Block labelled(const Labels::Meaning& meaning, Block body) const {
    return body.empty() ? Block{} : guarded::block_of(guarded::Labelled{labels(meaning), std::move(body)});
  }
};

inline Block fail(FaultId fault, const Expr& value = 0) { return guarded::block_of(guarded::Fail{fault, value}); }
// The step goes on.
inline Block report(FaultId fault) { return guarded::block_of(guarded::Fail{fault, 0, false}); }

inline Block either(const Expr& condition, Block then, Block otherwise) {
  if (const auto known = condition.constant()) return *known != 0 ? std::move(then) : std::move(otherwise);
  if (then.empty() && otherwise.empty() && !condition->may_fail) return {};
  return guarded::block_of(guarded::If{condition, std::move(then), std::move(otherwise)});
}

}  // namespace hanrei::promela
