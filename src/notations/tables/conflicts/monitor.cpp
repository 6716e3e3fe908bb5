#include "notations/tables/conflicts/monitor.hpp"

#include <algorithm>

namespace hanrei::tables {
namespace {

Expr both(const Expr& a, const Expr& b) { return guarded::all_of({a, b}); }
Expr either(const Expr& a, const Expr& b) { return guarded::any_of({a, b}); }
Expr told(std::uint32_t number, Integer most = 1) { return guarded::Local{number, {0, most}}; }
Expr one_less(const Expr& count) { return conditional(count, count - 1, 0); }
Expr one_more(const Expr& count) { return conditional(less(count, count->range.max), count + 1, count); }

}  // namespace

class RoundMonitor::Writer {
 public:
  Writer(const Design& design, Reaction& reaction) : design_(design), reaction_(reaction) {}

  void set(std::uint32_t variable, const Expr& value, const Expr& condition = 1) {
    if (!condition.is(0))
      reaction_.assignments.push_back({variable, 0, conditional(condition, value, design_.read(variable))});
  }

 private:
  const Design& design_;
  Reaction& reaction_;
};

RoundMonitor::RoundMonitor(const System& system, Site site, const ConflictRow* row, Design& design)
    : system_(system), site_(std::move(site)), row_(row), design_(design) {
  const Machine& component = system.machine_of(system.processes[site_.component]);
  Integer messages = 0;
  for (const auto& [first, last] : site_.notifications) messages = std::max(messages, last + 1);
  scratch_ = declare("now", 1);
  memory_.waiting = declare("waiting", component.capacity);
  memory_.phase = remember("round", row != nullptr ? open : ended);
  memory_.unheard = remember("unheard", component.capacity);
  memory_.heard = remember("heard", row != nullptr ? 1 : std::ssize(site_.controllers));
  for (const Controller& controller : site_.controllers) {
    memory_.notified.push_back(remember(controller.name + " triggered", row != nullptr ? 1 : messages));
    memory_.status.push_back(remember(controller.name + " status", rearmed));
    if (row == nullptr) memory_.switched_off.push_back(remember(controller.name + " off", 1));
  }
  if (row == nullptr) {
    memory_.last_heard = remember("last heard", messages - 1);
    memory_.disturbed = remember("disturbed", 1);
    memory_.late = remember("late", 1);
    return;
  }
  for (const auto& pattern : row->forbidden) memory_.forbidden.push_back(remember(pattern.text + " seen", 1));
  for (const auto& pattern : row->expected) memory_.expected.push_back(remember(pattern.text + " seen", 1));
  memory_.broken = declare("broken", std::ssize(row->forbidden) + std::ssize(row->expected));
}

std::uint32_t RoundMonitor::declare(const std::string& name, Integer most) {
  return design_.add_variable({name, Variable::Role::internal, range_domain({0, most}), {}, {}, {0}},
                              system_.machine_of(system_.processes[site_.component]).place);
}

std::uint32_t RoundMonitor::remember(const std::string& name, Integer most) {
  return per_round_.emplace_back(declare(name, most));
}

std::uint32_t RoundMonitor::remember_outcome(const std::string& name, Integer most) {
  return outcome_.emplace_back(remember(name, most));
}

RoundMonitor::Writer RoundMonitor::begin(std::string name, std::vector<std::string> parameters, std::size_t& number) {
  number = reactions_.size();
  return {design_, reactions_.emplace_back(Reaction{std::move(name), std::move(parameters)})};
}

std::size_t RoundMonitor::during_rounds(std::string name, std::vector<std::string> parameters,
                                        const std::vector<std::pair<std::uint32_t, Expr>>& updates) {
  std::size_t number = 0;
  Writer writer = begin(std::move(name), std::move(parameters), number);
  for (const auto& [variable, value] : updates) writer.set(variable, value, is(memory_.phase, open));
  return number;
}

void RoundMonitor::build() {
  if (row_ == nullptr) {
    Writer writer = begin("clear", {}, numbers_.clear);
    forget(writer, is(memory_.phase, ended));
  }
  for (std::size_t i = 0; i < site_.controllers.size(); ++i) {
    write_trigger(i);
    write_switches(i);
  }
  write_queue();
  write_settle();
  for (const auto* seen : {&memory_.forbidden, &memory_.expected}) {
    for (const std::uint32_t variable : *seen)
      numbers_.event.push_back(during_rounds(design_.variables[variable].name, {}, {{variable, 1}}));
  }
  find_downstream();
}

Expr RoundMonitor::is_in_conflict() const {
  std::vector<Expr> conditions;
  conditions.reserve(site_.controllers.size());
  for (std::size_t i = 0; i < site_.controllers.size(); ++i)
    conditions.push_back(is(memory_.notified[i], site_.controllers[i].is_wanted ? 1 : 0));
  return all_of(conditions);
}

Expr RoundMonitor::is_owing() const {
  std::vector<Expr> missing;
  missing.reserve(memory_.expected.size());
  for (const std::uint32_t seen : memory_.expected) missing.push_back(is(seen, 0));
  return both(is_in_conflict(), any_of(missing));
}

void RoundMonitor::forget(Writer& writer, const Expr& condition) const {
  writer.set(scratch_, condition);
  for (const std::uint32_t variable : per_round_) writer.set(variable, 0, read(scratch_));
  writer.set(scratch_, 0);
}

// A controller that the row wants untriggered may spoil the conflict until it is switched off.
void RoundMonitor::judge(Writer& writer, const Expr& is_over) const {
  if (row_ == nullptr) return;
  std::vector<Expr> all_off;
  for (std::size_t i = 0; i < site_.controllers.size(); ++i) {
    if (!site_.controllers[i].is_wanted) all_off.push_back(negation(is(memory_.status[i], fresh)));
  }
  const Expr counts = both(is(memory_.broken, 0), is_in_conflict());
  Integer number = 0;
  for (const std::uint32_t seen : memory_.forbidden)
    writer.set(memory_.broken, ++number, guarded::all_of({read(seen), counts, either(all_of(all_off), is_over)}));
  for (const std::uint32_t seen : memory_.expected)
    writer.set(memory_.broken, ++number, guarded::all_of({is_over, is(seen, 0), counts}));
}

void RoundMonitor::write_trigger(std::size_t i) {
  const Controller& controller = site_.controllers[i];
  const Memory& m = memory_;
  const bool has_arm = !controller.arms.empty();
  const bool has_off = !controller.offs.empty();
  Writer writer = begin(controller.name + " trigger", {"listening"}, numbers_.trigger.emplace_back());
  if (row_ == nullptr) reactions_.back().parameters.emplace_back("message");

  std::vector<Expr> starts_anew{is(m.phase, open), is(m.unheard, 0)};
  if (has_arm) {
    starts_anew.push_back(is(m.status[i], rearmed));
    judge(writer, all_of(starts_anew));
  } else {
    starts_anew.insert(starts_anew.end(), {told(0), has_off ? read(m.notified[i]) : 1, negation(is_owing())});
    for (std::size_t other = 0; other < site_.controllers.size(); ++other) {
      if (!site_.controllers[other].arms.empty())
        starts_anew.push_back(either(is(m.notified[other], 0), is(m.status[other], rearmed)));
    }
  }
  forget(writer, all_of(starts_anew));

  const Expr is_first = is(m.phase, none);
  const Expr is_in_time = has_arm ? negation(is(m.status[i], rearmed)) : has_off ? 1 : read(m.unheard);
  writer.set(scratch_, either(is_first, both(is(m.notified[i], 0), is_in_time)));
  const Expr competes = read(scratch_);
  if (row_ == nullptr) {
    writer.set(m.disturbed, 1, either(negation(competes), both(is_first, less(1, read(m.waiting)))));
    writer.set(m.late, 1, both(negation(competes), is(m.notified[i], 0)));
    writer.set(m.switched_off[i], 1, is_first);
  }
  writer.set(m.notified[i], row_ != nullptr ? 1 : told(1, read(m.notified[i])->range.max - 1) + 1, competes);
  writer.set(m.unheard, read(m.waiting), competes);
  writer.set(m.status[i], spent);
  writer.set(m.phase, open);
  writer.set(scratch_, 0);
}

void RoundMonitor::write_switches(std::size_t i) {
  const Controller& controller = site_.controllers[i];
  const std::uint32_t status = memory_.status[i];
  const Expr has_heard = less(0, read(memory_.heard));
  std::vector<std::pair<std::uint32_t, Expr>> off{{status, conditional(is(status, fresh), spent, read(status))}};
  if (row_ == nullptr) {
    // Before the component has heard anything, something other than this conflict is switching it off.
    off.emplace_back(memory_.disturbed, either(read(memory_.disturbed), negation(has_heard)));
    off.emplace_back(memory_.switched_off[i], 1);
  }
  numbers_.off.push_back(during_rounds(controller.name + " off", {}, off));
  std::vector<std::pair<std::uint32_t, Expr>> armed{{status, conditional(is(status, spent), rearmed, read(status))}};
  // One that its trigger leaves ready may never be sent anything, so it is armed again along with any other.
  for (std::size_t other = 0; other < site_.controllers.size(); ++other) {
    if (other == i || !site_.controllers[other].stays_ready) continue;
    const Expr follows = both(is(status, rearmed), read(memory_.notified[other]));
    armed.emplace_back(memory_.status[other], conditional(follows, rearmed, read(memory_.status[other])));
  }
  numbers_.arm.push_back(during_rounds(controller.name + " armed", {}, armed));
  // What is armed in answer to a notification does not compete with it.
  numbers_.summon.push_back(
      during_rounds(controller.name + " told to arm", {},
                    {{status, conditional(both(has_heard, is(status, fresh)), spent, read(status))}}));
}

void RoundMonitor::write_queue() {
  const Memory& m = memory_;
  begin("queued", {}, numbers_.post).set(m.waiting, one_more(read(m.waiting)));

  Writer writer = begin("heard", {"listening"}, numbers_.hear);
  // A component that does not listen is what switches off a controller that has no switch of its own.
  std::vector<Expr> is_void{negation(told(0)), is(m.heard, 0), is(m.phase, open)};
  for (std::size_t i = 0; i < site_.controllers.size(); ++i) {
    if (!site_.controllers[i].arms.empty() || !site_.controllers[i].offs.empty())
      is_void.push_back(is(m.notified[i], 0));
  }
  if (row_ != nullptr) is_void.push_back(negation(is_in_conflict()));  // the row asks for its events all the same
  forget(writer, all_of(is_void));
  if (row_ == nullptr) {
    reactions_.back().parameters.emplace_back("message");
    writer.set(m.last_heard, told(1, read(m.last_heard)->range.max), read(m.unheard));
  }
  writer.set(m.heard, one_more(read(m.heard)), read(m.unheard));
  writer.set(m.unheard, one_less(read(m.unheard)));
  writer.set(m.waiting, one_less(read(m.waiting)));
}

// Outcomes multiply the states, and count only in an undisturbed round that is a conflict or may yet become one.
void RoundMonitor::forget_what_is_not_compared(Writer& writer) const {
  const Memory& m = memory_;
  Expr competitors = 0;
  for (std::size_t i = 0; i < site_.controllers.size(); ++i) {
    const Controller& controller = site_.controllers[i];
    const bool has_switch = !controller.arms.empty() || !controller.offs.empty();
    competitors = competitors + either(read(m.notified[i]), has_switch ? is(m.status[i], fresh) : read(m.unheard));
  }
  writer.set(m.disturbed, 1, both(is(m.phase, open), less(competitors, 2)));
  const Expr is_disturbed = read(m.disturbed);
  for (const std::uint32_t variable : outcome_) writer.set(variable, 0, is_disturbed);
  for (const std::uint32_t variable : m.switched_off) writer.set(variable, 1, is_disturbed);
  writer.set(m.last_heard, 0, is_disturbed);
}

void RoundMonitor::write_settle() {
  Writer writer = begin("step done", {"home"}, numbers_.settle);
  std::vector<Expr> conditions{is(memory_.phase, open), is(memory_.unheard, 0)};
  for (std::size_t i = 0; i < site_.controllers.size(); ++i) {
    const Expr is_armed = site_.controllers[i].arms.empty() ? told(0) : is(memory_.status[i], rearmed);
    conditions.push_back(either(is(memory_.notified[i], 0), is_armed));
    if (site_.controllers[i].offs.empty()) continue;
    // Its off event may be on the way, and until that is taken it can still compete.
    std::vector<std::string>& parameters = reactions_.back().parameters;
    conditions.push_back(either(negation(is(memory_.status[i], fresh)), told(parameters.size())));
    parameters.push_back(site_.controllers[i].name + " idle");
  }
  const Expr is_over = all_of(conditions);
  if (row_ == nullptr) {
    forget_what_is_not_compared(writer);
    writer.set(memory_.phase, ended, is_over);
    return;
  }
  judge(writer, is_over);
  forget(writer, is_over);
}

}  // namespace hanrei::tables
