#include "bridges/conformance/joined/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

using java::HostReply;
using ReplyKind = HostReply::Kind;

// What lasts from one call of the monitor to the next, within a step. The JVM's calls carry nothing of ours.
struct Scratch {
  std::vector<JavaValue> values;
  bool is_observing = false;
  Events* events = nullptr;
};

Scratch& scratch() {
  thread_local Scratch own;
  return own;
}

// "10.00" is ten.
JavaValue numeral(const std::string& text) {
  const std::size_t point = text.find('.');
  const bool is_whole = point == std::string::npos || text.find_first_not_of('0', point + 1) == std::string::npos;
  const auto number = is_whole ? parse_integer(text.substr(0, point)) : std::nullopt;
  return number ? JavaValue{JavaValue::Form::number, *number} : JavaValue{JavaValue::Form::other, 0, text};
}

JavaValue value_signalled(Signal signal, std::int64_t number, const std::string* text) {
  using Form = JavaValue::Form;
  if (signal == Signal::number || signal == Signal::truth)
    return {signal == Signal::truth ? Form::truth : Form::number, number};
  if (text == nullptr) return {};
  return signal == Signal::numeral ? numeral(*text)
                                   : JavaValue{signal == Signal::text       ? Form::text
                                               : signal == Signal::constant ? Form::constant
                                                                            : Form::other,
                                               0, *text};
}

HostReply given(std::int64_t value) { return {ReplyKind::value, value}; }

HostReply choice_among(std::size_t count) {
  return count == 0 ? HostReply{ReplyKind::cut} : HostReply{ReplyKind::choose, static_cast<std::int64_t>(count)};
}

}  // namespace

// One signal that may change the situation.
class Monitor::Exchange {
 public:
  Exchange(const Monitor& monitor, std::uint32_t thread, std::uint32_t& word)
      : monitor_(monitor), binding_(monitor.binding_), thread_(thread), word_(word), now_(monitor.situations_[word]) {
    const auto own = std::ranges::find(now_.calls, thread, &Pending::thread);
    call_ = own == now_.calls.end() ? nullptr : &*own;
  }

  HostReply answer(Signal signal, std::int64_t number) {
    switch (signal) {
      case Signal::begins: return begin();
      case Signal::enters: return enter(static_cast<std::uint32_t>(number));
      case Signal::ends:
        if (call_->depth > 1) change([](Pending& call) { --call.depth; });
        return given(call_->depth == 1 ? 1 : 0);
      case Signal::unread: return value_for_unread();
      case Signal::assumed: return record_input(*first_unread(), number, Event::Form::unread);
      case Signal::completes: return complete(number != 0);
      case Signal::asks: return ask(binding_.sources[number]);
      case Signal::answers:
        return record_input(binding_.sources[number & 0xffffffff], number >> 32, Event::Form::input);
      case Signal::picks: return choice_among(monitor_.allowed_trials(word_).size());
      case Signal::picked: return announce(static_cast<std::size_t>(number));
      default: return given(monitor_.trials_[call_->trial].arguments[number]);
    }
  }

 private:
  void log(Event event) const {
    event.thread = thread_;
    if (scratch().events != nullptr) scratch().events->push_back(std::move(event));
  }

  template <typename Edit>
  void change(const Edit& edit) {
    Situation next = now_;
    auto call = std::ranges::lower_bound(next.calls, thread_, {}, &Pending::thread);
    if (call_ == nullptr) call = next.calls.insert(call, {thread_});
    edit(*call);
    next.has_moved = false;
    word_ = monitor_.situations_.number_of(std::move(next));
  }

  HostReply begin() {
    if (call_ != nullptr && call_->depth > 0) {
      change([](Pending& call) { ++call.depth; });
      return given(0);
    }
    scratch().values.clear();
    scratch().is_observing = false;
    return given(1);
  }

  HostReply enter(std::uint32_t number) {
    const Action& action = binding_.actions[number];
    const std::vector<JavaValue>& values = scratch().values;
    assert(values.size() == action.slots.size());
    // While the driver makes its arguments, their constructors may call other actions.
    Pending entered{thread_, number, 1, 0, call_ != nullptr && call_->action == number ? call_->inputs : Inputs{}};
    if (scratch().events != nullptr) log({.form = Event::Form::enters, .subject = number, .arguments = values});
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto input = action.slots[i].input;
      if (!input) continue;
      const Domain& domain = *binding_.design().inputs[*input].domain;
      const auto stored = binding_.vocabulary.stored(domain, values[i]);
      if (!stored) {
        return fail(
            {.message = fmt::format("extra: the code does {} with {} = {}, but the rules know only {}",
                                    quoted_text(action.name), action.slots[i].name, values[i].show(), domain.show()),
             .action = number,
             .move = {.place = action.place, .next = now_.explanations.begin()->state}});
      }
      entered.inputs[*input] = *stored;
    }
    change([&](Pending& call) { call = std::move(entered); });
    return {now_.has_moved ? ReplyKind::pause : ReplyKind::value};  // so a step has one action at most
  }

  [[nodiscard]] const Source* first_unread() const {
    for (const std::size_t number : binding_.actions[call_->action].sources) {
      const Source& source = binding_.sources[number];
      if (!call_->inputs.contains(source.input)) return &source;
    }
    return nullptr;
  }

  // Code that did not look at an input must be right whatever that was.
  [[nodiscard]] HostReply value_for_unread() const {
    const Source* source = first_unread();
    if (source == nullptr) return given(-1);
    const auto held = now_.held.find(source->input);
    return held != now_.held.end() ? given(held->second - first_value(*source)) : choice_among(source->values.size());
  }

  [[nodiscard]] Integer first_value(const Source& source) const {
    return binding_.design().inputs[source.input].local.range.min;
  }

  // An action sees one value of what its rules read.
  [[nodiscard]] HostReply ask(const Source& source) const {
    if (call_ != nullptr && call_->inputs.contains(source.input))
      return given(call_->inputs.at(source.input) - first_value(source));
    refuse_in_observer(*source.method);
    return choice_among(source.values.size());
  }

  HostReply record_input(const Source& source, std::int64_t position, Event::Form form) {
    const auto number = static_cast<std::size_t>(&source - binding_.sources.data());
    log({.form = form, .subject = number, .position = static_cast<std::size_t>(position)});
    if (call_ != nullptr && std::ranges::count(binding_.actions[call_->action].sources, number) > 0) {
      change([&](Pending& call) { call.inputs[source.input] = first_value(source) + position; });
    } else if (call_ == nullptr) {
      Situation next = now_;
      if (source.is_read_by_rules) next.held[source.input] = first_value(source) + position;
      next.has_moved &= source.values.size() == 1;
      word_ = monitor_.situations_.number_of(std::move(next));
    }
    return given(0);
  }

  HostReply announce(std::size_t choice) {
    const std::vector<std::uint32_t>& allowed = monitor_.allowed_trials(word_);
    if (choice >= allowed.size()) return {ReplyKind::cut};
    const Trial& trial = monitor_.trials_[allowed[choice]];
    for (const std::size_t number : binding_.actions[trial.action].sources) {
      const Source& source = binding_.sources[number];
      log({.form = Event::Form::unread,
           .subject = number,
           .position = static_cast<std::size_t>(trial.inputs.at(source.input) - first_value(source))});
    }
    change([&](Pending& call) { call = {thread_, trial.action, 0, allowed[choice], trial.inputs}; });
    return given(trial.action);
  }

  [[nodiscard]] HostReply fail(Disagreement found) const {
    const std::uint32_t number = monitor_.disagreements_.number_of(std::move(found));
    const Disagreement& kept = monitor_.disagreements_[number];
    log({.form = Event::Form::fails,
         .subject = kept.action,
         .completion = kept.completion,
         .move = kept.move,
         .disagreement = &kept});
    const std::size_t rule =
        kept.move.rule != nullptr ? kept.move.rule->number : binding_.design().alternatives + kept.action;
    const auto cause = static_cast<std::int64_t>((4 * rule) + static_cast<std::size_t>(kept.form));
    return {ReplyKind::fail, (cause << 32) + number};
  }

  HostReply complete(bool throws) {
    const std::vector<JavaValue>& values = scratch().values;
    scratch().is_observing = false;
    if (values.size() != binding_.observers.size() + 1)
      throw InputError({}, "a getter in 'observed as' waits for something", "observe a field");
    const Completion completion{throws, values.front(), {values.begin() + 1, values.end()}};
    Judge::Agreement agreement = monitor_.judge_.complete(now_, *call_, completion);
    note_reach(agreement, completion);
    if (agreement.explanations.empty()) return fail(monitor_.judge_.disagreement(now_, *call_, completion));
    if (scratch().events != nullptr)
      log({.form = Event::Form::completes,
           .subject = call_->action,
           .completion = completion,
           .move = agreement.taken.front().second});
    Situation next{now_.calls, std::move(agreement.explanations), now_.held,
                   monitor_.weave_.callers == 0 && !monitor_.weave_.has_threads};
    std::erase_if(next.calls, [&](const Pending& call) { return call.thread == thread_; });
    word_ = monitor_.situations_.number_of(std::move(next));
    return {monitor_.weave_.has_threads ? ReplyKind::pause : ReplyKind::value};
  }

  void note_reach(const Judge::Agreement& agreement, const Completion& completion) const {
    const std::scoped_lock lock(monitor_.mutex_);
    Reach& reach = monitor_.reach_;
    reach.actions.insert(call_->action);
    for (const auto& [state, move] : agreement.taken) reach.steps.emplace(state, move.rule);
    if (now_.calls.size() > 1) return;
    if (agreement.explanations.size() == 1) reach.states.insert(agreement.explanations.begin()->state);
    for (std::size_t i = 0; i < completion.observed.size(); ++i) {
      if (completion.observed[i].form != JavaValue::Form::null) reach.observers.insert(i);
    }
  }

  const Monitor& monitor_;
  const Binding& binding_;
  std::uint32_t thread_;
  std::uint32_t& word_;
  const Situation& now_;
  const Pending* call_ = nullptr;
};

Monitor::Monitor(const Binding& binding, const Weave& weave)
    : binding_(binding),
      weave_(weave),
      specification_(binding),
      judge_(binding, specification_),
      sites_(weave.sites.size() + weave.stubs.size()) {
  situations_.number_of({.explanations = {Explanation{}}});
  for (std::uint32_t action = 0; action < binding.actions.size(); ++action) add_trials(action);
}

void Monitor::add_trials(std::uint32_t number) {
  constexpr std::size_t most_trials = 200'000;
  const Action& action = binding_.actions[number];
  std::vector<Trial> trials{{number}};
  const auto multiply = [&](std::size_t count, const std::function<bool(Trial&, std::uint32_t)>& extend) {
    if (trials_.size() + (trials.size() * count) > most_trials)
      throw InputError(action.place,
                       fmt::format("the arguments and inputs of {} have more than the limit of {} combinations",
                                   quoted_text(action.name), with_commas(most_trials)),
                       "list fewer values under 'arguments' and in Environment");
    std::vector<Trial> longer;
    for (const Trial& trial : trials) {
      for (std::uint32_t position = 0; position < count; ++position) {
        if (!extend(longer.emplace_back(trial), position)) longer.pop_back();
      }
    }
    trials = std::move(longer);
  };
  for (const Slot& slot : action.slots) {
    multiply(slot.tried.size(), [&](Trial& trial, std::uint32_t position) {
      trial.arguments.push_back(position);
      if (!slot.input) return true;
      const auto stored =
          binding_.vocabulary.stored(*binding_.design().inputs[*slot.input].domain, slot.tried[position]);
      trial.inputs[*slot.input] = stored.value_or(0);
      return stored.has_value();
    });
  }
  for (const std::size_t source : action.sources) {
    const guarded::Local& input = binding_.design().inputs[binding_.sources[source].input].local;
    multiply(input.range.size(), [&](Trial& trial, std::uint32_t position) {
      trial.inputs[input.id] = input.range.min + position;
      return true;
    });
  }
  std::ranges::move(trials, std::back_inserter(trials_));
}

// The driver is a well-behaved caller: it makes no call that a rule forbids, or that none allows.
const std::vector<std::uint32_t>& Monitor::allowed_trials(std::uint32_t word) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = allowed_.find(word); known != allowed_.end()) return known->second;
  }
  std::vector<std::uint32_t> allowed;
  std::set<std::uint32_t> bounding;
  for (std::uint32_t number = 0; number < trials_.size(); ++number) {
    const auto obstacle =
        judge_.obstacle(situations_[word], {.action = trials_[number].action, .inputs = trials_[number].inputs});
    if (!obstacle) allowed.push_back(number);
    if (obstacle && obstacle->form == Move::Form::out_of_range) bounding.insert(obstacle->variable);
  }
  const std::scoped_lock lock(mutex_);
  reach_.bounding.merge(bounding);
  return allowed_.try_emplace(word, std::move(allowed)).first->second;
}

void Monitor::mark(std::size_t site) const {
  if (!sites_[site].load(std::memory_order_relaxed)) sites_[site].store(true, std::memory_order_relaxed);
}

void Monitor::refuse_in_observer(const Method& replaced) {
  if (std::exchange(scratch().is_observing, false))
    throw InputError({}, fmt::format("a getter in 'observed as' calls {}, which is not run", replaced.title()),
                     "observe something that the code itself keeps");
}

HostReply Monitor::call(int op, std::int64_t number, const std::string* text, std::uint32_t thread,
                        std::uint32_t& word) const {
  Scratch& own = scratch();
  if (op >= static_cast<int>(Signal::site)) {
    if (own.is_observing) return {};
    const auto site = static_cast<std::size_t>(op - static_cast<int>(Signal::site));
    mark(site);
    if (own.events != nullptr) own.events->push_back({Event::Form::site, thread, site});
    return {};
  }
  const auto signal = static_cast<Signal>(op);
  if (signal <= Signal::object) {
    own.values.push_back(value_signalled(signal, number, text));
  } else if (signal == Signal::reports) {
    own.values.clear();
    own.is_observing = true;
  } else if (signal == Signal::chooses) {
    refuse_in_observer(*weave_.stubs[number].method);
    return choice_among(weave_.stubs[number].domain.size());
  } else if (signal == Signal::returns) {
    const auto stub = static_cast<std::size_t>(number & 0xffffffff);
    mark(weave_.sites.size() + stub);
    if (own.events != nullptr)
      own.events->push_back({Event::Form::stub, thread, stub, static_cast<std::size_t>(number >> 32)});
  } else if (signal == Signal::gives_up) {
    throw InputError(
        {}, "the driver cannot make the objects that it needs: " + (text != nullptr ? *text : "a constructor throws"),
        "write a main method that calls the actions, and name its class with --main");
  } else {
    return Exchange(*this, thread, word).answer(signal, number);
  }
  return {};
}

Events Monitor::events_of(const std::function<void()>& work) {
  Events events;
  scratch().events = &events;
  try {
    work();
  } catch (...) {
    scratch().events = nullptr;
    throw;
  }
  scratch().events = nullptr;
  return events;
}

}  // namespace hanrei::conformance
