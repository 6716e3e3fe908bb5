#include "bridges/conformance/joined/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/joined/exchange.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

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

}  // namespace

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
  decltype(Reach::begun) begun;
  const Situation& situation = situations_[word];
  for (std::uint32_t number = 0; number < trials_.size(); ++number) {
    const auto obstacle =
        judge_.obstacle(situation, {{.action = trials_[number].action, .inputs = trials_[number].inputs}});
    if (!obstacle) allowed.push_back(number);
    if (!obstacle && situation.calls.empty() && situation.explanations.size() == 1) {
      const std::uint32_t state = situation.explanations.begin()->state;
      const auto moves = specification_.moves(state, binding_.actions[trials_[number].action], trials_[number].inputs);
      if (moves.size() == 1) begun.emplace(state, moves.front().rule);
    }
    if (obstacle && obstacle->form == Move::Form::out_of_range) bounding.insert(obstacle->variable);
  }
  const std::scoped_lock lock(mutex_);
  reach_.bounding.merge(bounding);
  reach_.begun.merge(begun);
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

java::HostReply Monitor::call(int op, std::int64_t number, const std::string* text, std::uint32_t thread,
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
    return exchange(signal, number, thread, word);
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
