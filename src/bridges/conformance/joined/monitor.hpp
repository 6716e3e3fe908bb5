#pragma once

#include <atomic>

#include "bridges/conformance/joined/judge.hpp"
#include "bridges/conformance/weaving/weave.hpp"
#include "notations/java/machine/host.hpp"

namespace hanrei::conformance {

// Something that a step did, for people.
struct Event {
  enum class Form : std::uint8_t {
    site,
    input,   // a source gave the value of that position
    unread,  // or would have, had it been asked
    stub,    // it returned the value of that position
    enters,  // an action
    completes,
    fails
  };

  Form form = Form::site;
  std::uint32_t thread = 0;
  std::size_t subject = 0;
  std::size_t position = 0;
  std::vector<JavaValue> arguments;  // by slot
  Completion completion;
  Move move;
  const Disagreement* disagreement = nullptr;
  Inputs inputs;           // that are known when it enters
  bool is_inner = false;   // the action is called inside another
  bool is_driven = false;  // the driver calls it
};

using Events = std::vector<Event>;

// A call that the driver may make.
struct Trial {
  std::uint32_t action = 0;
  std::vector<std::uint32_t> arguments;  // by slot: positions in Slot::tried
  Inputs inputs;
};

// Moves the specification along with the code, and remembers what all the runs have reached.
class Monitor final : public java::Host {
 public:
  Monitor(const Binding& binding, const Weave& weave);

  java::HostReply call(int op, std::int64_t number, const std::string* text, std::uint32_t thread,
                       std::uint32_t& word) const override;
  // What the work made the code do, on this thread.
  static Events events_of(const std::function<void()>& work);

  [[nodiscard]] const Specification& specification() const { return specification_; }
  [[nodiscard]] const Situation& situation(std::uint32_t word) const { return situations_[word]; }
  [[nodiscard]] const Disagreement& disagreement(std::int64_t faulty_value) const {
    return disagreements_[static_cast<std::uint32_t>(faulty_value)];
  }
  // Each action with each combination of the values to try.
  [[nodiscard]] std::span<const Trial> trials() const { return trials_; }

  struct Reach {
    std::set<std::uint32_t> states{0};
    std::set<std::pair<std::uint32_t, const tables::Alternative*>> steps;
    std::set<std::pair<std::uint32_t, const tables::Alternative*>> begun;  // by the driver
    std::set<std::uint32_t> actions;
    std::set<std::size_t> observers;   // that have had an object
    std::set<std::uint32_t> bounding;  // the variables whose ranges held the driver back
  };

  // Not while a search is running.
  [[nodiscard]] const Reach& reach() const { return reach_; }
  [[nodiscard]] bool has_passed(std::size_t site) const { return sites_[site].load(std::memory_order_relaxed); }
  [[nodiscard]] bool has_called(std::size_t stub) const {
    return sites_[weave_.sites.size() + stub].load(std::memory_order_relaxed);
  }

 private:
  class Exchange;

  java::HostReply exchange(Signal signal, std::int64_t number, std::uint32_t thread, std::uint32_t& word) const;
  void add_trials(std::uint32_t number);
  [[nodiscard]] const std::vector<std::uint32_t>& allowed_trials(std::uint32_t word) const;
  static void refuse_in_observer(const Method& replaced);
  void mark(std::size_t site) const;

  const Binding& binding_;
  const Weave& weave_;
  Specification specification_;
  Judge judge_;
  std::vector<Trial> trials_;
  Numbering<Situation> situations_;
  Numbering<Disagreement> disagreements_;
  mutable std::vector<std::atomic<bool>> sites_;  // and then the stubs
  mutable std::mutex mutex_;
  mutable std::map<std::uint32_t, std::vector<std::uint32_t>> allowed_;
  mutable Reach reach_;
};

}  // namespace hanrei::conformance
