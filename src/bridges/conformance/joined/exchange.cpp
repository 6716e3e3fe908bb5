#include "bridges/conformance/joined/exchange.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

using java::HostReply;
using ReplyKind = HostReply::Kind;

HostReply given(std::int64_t value) { return {ReplyKind::value, value}; }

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
      case Signal::begins:
        return given(static_cast<int>(begin(static_cast<std::uint32_t>(number), (number >> 32) != 0)));
      case Signal::enters: return enter(static_cast<std::uint32_t>(number));
      case Signal::ends:
        if (innermost().depth > 1) change([&](Pending& call) { --call.at(level()).depth; });
        return given(innermost().depth == 1 ? 1 : 0);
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
  [[nodiscard]] bool is_in_call() const { return call_ != nullptr && call_->depth > 0; }
  [[nodiscard]] std::size_t level() const { return call_ == nullptr ? 0 : call_->inner.size(); }
  [[nodiscard]] const Call& innermost() const { return call_->at(level()); }

  void log(Event event) const {
    event.thread = thread_;
    event.is_inner = event.form == Event::Form::enters ? is_in_call() : event.is_inner || level() > 0;
    if (scratch().events != nullptr) scratch().events->push_back(std::move(event));
  }

  template <typename Edit>
  void change(const Edit& edit) {
    Situation next = now_;
    auto call = std::ranges::lower_bound(next.calls, thread_, {}, &Pending::thread);
    if (call_ == nullptr) call = next.calls.insert(call, {{}, thread_});
    edit(*call);
    for (Pending& one : next.calls) {
      if (next.calls.size() > 1 && !std::exchange(one.within, {}).empty()) one.ignores_inner = true;
    }
    next.has_moved = false;
    word_ = monitor_.situations_.number_of(std::move(next));
  }

  // An action that calls itself, as through `super` or a decorator, is done once.
  Nesting begin(std::uint32_t action, bool is_of_other_object) {
    const auto is_under_way = [&] {
      return call_->action == action || std::ranges::count(call_->inner, action, &Call::action) > 0;
    };
    if (is_in_call() && (scratch().is_observing || is_of_other_object || is_under_way())) {
      change([&](Pending& call) { ++call.at(level()).depth; });
      return Nesting::uncounted;
    }
    scratch().values.clear();
    scratch().is_observing = false;
    return is_in_call() ? Nesting::inner : Nesting::outermost;
  }

  HostReply enter(std::uint32_t number) {
    const Action& action = binding_.actions[number];
    const std::vector<JavaValue>& values = scratch().values;
    assert(values.size() == action.slots.size());
    // While the driver makes its arguments, their constructors may call other actions.
    const bool is_driven = call_ != nullptr && !is_in_call() && call_->action == number;
    Call entered{number, 1, is_driven ? call_->inputs : Inputs{}};
    if (scratch().events != nullptr)
      log({.form = Event::Form::enters,
           .subject = number,
           .arguments = values,
           .inputs = entered.inputs,
           .is_driven = is_driven});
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
             .move = {.place = action.place, .next = now_.explanations.begin()->state}},
            is_in_call());
      }
      entered.inputs[*input] = *stored;
    }
    if (is_in_call()) {
      change([&](Pending& call) { call.inner.push_back(std::move(entered)); });
      return {};
    }
    change([&](Pending& call) { call = {std::move(entered), thread_}; });
    return {now_.has_moved ? ReplyKind::pause : ReplyKind::value};  // so a step has one action at most
  }

  // The outermost call whose rules read it.
  [[nodiscard]] std::optional<std::size_t> reader_of(const Source& source) const {
    const auto number = static_cast<std::size_t>(&source - binding_.sources.data());
    for (std::size_t i = 0; call_ != nullptr && i <= level(); ++i) {
      if (std::ranges::count(binding_.actions[call_->at(i).action].sources, number) > 0) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Integer> seen_value(const Source& source) const {
    const auto reader = reader_of(source);
    if (!reader || !call_->at(*reader).inputs.contains(source.input)) return std::nullopt;
    return call_->at(*reader).inputs.at(source.input);
  }

  [[nodiscard]] const Source* first_unread() const {
    for (const std::size_t number : binding_.actions[innermost().action].sources) {
      if (!seen_value(binding_.sources[number])) return &binding_.sources[number];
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
    if (const auto seen = seen_value(source)) return given(*seen - first_value(source));
    refuse_in_observer(*source.method);
    return choice_among(source.values.size());
  }

  HostReply record_input(const Source& source, std::int64_t position, Event::Form form) {
    const auto number = static_cast<std::size_t>(&source - binding_.sources.data());
    log({.form = form, .subject = number, .position = static_cast<std::size_t>(position)});
    if (const auto reader = reader_of(source)) {
      change([&](Pending& call) { call.at(*reader).inputs[source.input] = first_value(source) + position; });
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
    change([&](Pending& call) { call = {{trial.action, 0, trial.inputs}, thread_, allowed[choice]}; });
    return given(trial.action);
  }

  [[nodiscard]] HostReply fail(Disagreement found, bool is_inner) const {
    if (is_inner) found.message += "; it is called inside " + quoted_text(binding_.actions[call_->action].name);
    const std::uint32_t number = monitor_.disagreements_.number_of(std::move(found));
    const Disagreement& kept = monitor_.disagreements_[number];
    log({.form = Event::Form::fails,
         .subject = kept.action,
         .completion = kept.completion,
         .move = kept.move,
         .disagreement = &kept,
         .is_inner = is_inner});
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
    if (level() > 0) return complete_inner({throws, values.front()});
    const Completion completion{throws, values.front(), {values.begin() + 1, values.end()}};
    Judge::Agreement agreement = monitor_.judge_.complete(now_, *call_, completion);
    note_reach(agreement, completion);
    if (agreement.explanations.empty()) return fail(monitor_.judge_.disagreement(now_, *call_, completion), false);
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

  // For a call under way: each state that it may have begun in, and where the actions inside it have led from there.
  [[nodiscard]] std::set<std::pair<std::uint32_t, std::uint32_t>> progress_of(std::size_t at) const {
    std::set<std::pair<std::uint32_t, std::uint32_t>> progress = call_->at(at).within;
    if (!progress.empty()) return progress;
    if (at == 0) {
      for (const Explanation& one : now_.explanations) progress.emplace(one.state, one.state);
    } else {
      for (const auto& [start, reached] : progress_of(at - 1)) progress.emplace(reached, reached);
    }
    return progress;
  }

  // Values are not compared, since the outer call may be halfway through changing them.
  HostReply complete_inner(const Completion& completion) {
    const bool is_alone =
        now_.calls.size() == 1 && !call_->ignores_inner &&
        std::ranges::all_of(now_.explanations, [](const Explanation& one) { return one.settled.empty(); });
    Situation inside{{{innermost(), thread_}}};
    Pending& inner = inside.calls.front();
    for (const std::size_t number : binding_.actions[inner.action].sources)
      inner.inputs[binding_.sources[number].input] = seen_value(binding_.sources[number]).value_or(0);
    const auto progress = progress_of(level() - 1);
    for (const auto& [start, reached] : progress) inside.explanations.insert({reached});
    const Judge::Agreement agreement =
        is_alone ? monitor_.judge_.complete(inside, inner, completion) : Judge::Agreement{};
    note_reach(agreement, completion);
    if (is_alone && agreement.taken.empty()) return fail(monitor_.judge_.disagreement(inside, inner, completion), true);
    log({.form = Event::Form::completes,
         .subject = inner.action,
         .completion = completion,
         .move = is_alone ? agreement.taken.front().second : Move{}});
    change([&](Pending& call) {
      call.inner.pop_back();
      call.ignores_inner = !is_alone;
      auto& within = call.at(level() - 1).within = {};
      for (const auto& [start, reached] : progress) {
        for (const auto& [before, move] : agreement.taken) {
          if (before == reached) within.emplace(start, move.next);
        }
      }
    });
    return {};
  }

  void note_reach(const Judge::Agreement& agreement, const Completion& completion) const {
    const std::scoped_lock lock(monitor_.mutex_);
    Reach& reach = monitor_.reach_;
    reach.actions.insert(innermost().action);
    for (const auto& [state, move] : agreement.taken) reach.steps.emplace(state, move.rule);
    if (now_.calls.size() > 1 || level() > 0) return;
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

HostReply Monitor::exchange(Signal signal, std::int64_t number, std::uint32_t thread, std::uint32_t& word) const {
  return Exchange(*this, thread, word).answer(signal, number);
}

}  // namespace hanrei::conformance
