#pragma once

#include "notations/tables/conflicts/sites.hpp"

namespace hanrei::tables {

// What a monitor does when it is told something. It reads only the monitor's variables, and as locals 0, 1, ... what
// it is told.
struct Reaction {
  std::string name;
  std::vector<std::string> parameters;
  std::vector<Assignment> assignments;
};

// A step tells a monitor something, before the action at `position` or after the last.
struct Signal {
  std::size_t position = 0;
  std::size_t reaction = 0;
  std::vector<Expr> arguments;
  Expr condition = 1;
};

// Follows the rounds of a site: CONF_MN of Kondo's formulas, for every n at once, as variables beside the design's.
// It never holds a step back. docs/conflicts.md gives the rules.
class RoundMonitor {
 public:
  enum Phase : std::uint8_t { none, open, ended };
  enum Status : std::uint8_t { fresh, spent, rearmed };

  // Variables; those in a vector are by controller.
  struct Memory {
    std::uint32_t phase = 0;
    std::uint32_t waiting = 0;  // notifications in the component's queue
    std::uint32_t unheard = 0;  // how many of those it must take to have heard all that compete
    std::uint32_t heard = 0;
    std::vector<std::uint32_t> notified;  // 0, or for a study 1 + the message
    std::vector<std::uint32_t> status;
    // For a row.
    std::vector<std::uint32_t> expected;
    std::vector<std::uint32_t> forbidden;
    std::uint32_t broken = 0;  // 1 + the position among the forbidden and then the expected
    // For a study.
    std::vector<std::uint32_t> switched_off;
    std::uint32_t last_heard = 0;
    std::uint32_t disturbed = 0;
    std::uint32_t late = 0;
  };

  // With a row it judges each round. Without, it is a study: a round that has ended stays in the state for a step.
  // The variables are added to `design`, a copy of the system's.
  RoundMonitor(const System& system, Site site, const ConflictRow* row, Design& design);

  // One more variable that is zero between rounds, and a reaction that happens only during one.
  std::uint32_t remember_outcome(const std::string& name, Integer most);
  std::size_t during_rounds(std::string name, std::vector<std::string> parameters,
                            const std::vector<std::pair<std::uint32_t, Expr>>& updates);
  // No variable may be added after this.
  void build();

  // Those of one position are in the order in which they count.
  [[nodiscard]] std::vector<Signal> signals_of(std::size_t process, const Option& option, bool is_start_up) const;
  [[nodiscard]] const std::vector<Reaction>& reactions() const { return reactions_; }
  [[nodiscard]] const Memory& memory() const { return memory_; }
  [[nodiscard]] const Site& site() const { return site_; }
  [[nodiscard]] Expr is_in_conflict() const;
  // An expected event has yet to follow.
  [[nodiscard]] Expr is_owing() const;

  // Further signals for a step, which go before the test for the end of the round.
  std::function<void(std::size_t process, const Option&, std::vector<Signal>&)> add_signals;

 private:
  class Writer;
  struct Numbers {
    std::size_t clear = 0;
    std::size_t post = 0;
    std::size_t hear = 0;
    std::size_t settle = 0;
    std::vector<std::size_t> trigger, off, arm, summon, event;
  };

  [[nodiscard]] Expr read(std::uint32_t variable) const { return design_.read(variable); }
  [[nodiscard]] Expr is(std::uint32_t variable, Integer value) const { return equal(read(variable), value); }
  std::uint32_t declare(const std::string& name, Integer most);
  std::uint32_t remember(const std::string& name, Integer most);
  Writer begin(std::string name, std::vector<std::string> parameters, std::size_t& number);
  void write_trigger(std::size_t i);
  void write_switches(std::size_t i);
  void write_queue();
  void write_settle();
  void forget_what_is_not_compared(Writer& writer) const;
  void judge(Writer& writer, const Expr& is_over) const;
  void forget(Writer& writer, const Expr& condition) const;

  void find_downstream();
  [[nodiscard]] Expr is_notification(const Expr& message) const;
  [[nodiscard]] Expr component_is(const std::vector<bool>& leaves) const;
  void signal_send(const Send& send, std::size_t process, const Option& option, std::size_t position,
                   std::vector<Signal>& signals) const;
  void signal_event(const Send& event, const Expr& condition, std::size_t position, std::vector<Signal>& signals) const;
  [[nodiscard]] Signal settle_signal(std::size_t position) const;

  const System& system_;
  Site site_;
  const ConflictRow* row_;
  Design& design_;
  Memory memory_;
  std::uint32_t scratch_ = 0;
  std::vector<std::uint32_t> per_round_;
  std::vector<std::uint32_t> outcome_;
  std::vector<Reaction> reactions_;
  Numbers numbers_;
  std::set<std::size_t> downstream_;                  // the processes that pass on what the component sends
  std::vector<std::set<std::size_t>> arming_events_;  // by controller
};

// The event that a step takes, as if it were sent.
Send event_of(const System& system, const Process& process, const Option& option);
// False if the queue drops it.
Expr is_delivered(const Design& design, const Send& send);

// The system of `design`, whose steps also run the reactions to their signals. They keep their labels.
System monitored(std::shared_ptr<const Design> design, std::span<const RoundMonitor> monitors, const Budget& budget);

}  // namespace hanrei::tables
