#include "bridges/conformance/joined/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {

namespace {

std::string wrong_reply(const std::string& deed, const Action& action, const Move& move, const Completion& completion) {
  const bool must_throw = move.reply != nullptr && !move.reply->thrown.empty();
  const std::string done = completion.throws                ? "throws " + completion.result.text
                           : action.method->result() == "V" ? "returns"
                                                            : "returns " + completion.result.show();
  return fmt::format("different: on {}, {} {}, but the code {}", deed, move.name(),
                     must_throw              ? "throws " + move.reply->thrown
                     : move.reply != nullptr ? "returns " + move.shown_result()
                                             : "throws nothing",
                     done);
}

}  // namespace

// The rule is chosen in the state at the call's start. What it does not assign stays as the inner actions left it.
std::vector<Move> Judge::moves(std::uint32_t state, const Call& call) const {
  std::vector<Move> own = specification_.moves(state, binding_.actions[call.action], call.inputs);
  if (call.within.empty()) return own;
  std::vector<Move> joined;
  for (const Move& move : own) {
    for (const auto& [start, reached] : call.within) {
      if (start == state) joined.emplace_back(move).next = specification_.overlaid(reached, move);
    }
  }
  return joined.empty() ? own : joined;
}

bool Judge::replies_as(const Move& move, const Completion& completion) const {
  const bool must_throw = move.reply != nullptr && !move.reply->thrown.empty();
  if (must_throw != completion.throws) return false;
  if (move.reply == nullptr) return true;
  if (!must_throw)
    return move.reply->value.names ? binding_.vocabulary.means(move.shown_result(), completion.result)
                                   : move.shown_result() == completion.result.show();
  const Class* thrown = binding_.code->find(replace_all(completion.result.text, ".", "/"));
  return thrown != nullptr && binding_.code->is_subtype(*thrown, binding_.exceptions.at(move.reply->thrown)->name);
}

// While there is no object to observe, a variable must have its initial value, or one that stands for null.
std::optional<std::size_t> Judge::first_difference(std::uint32_t state, const Completion& completion) const {
  for (std::size_t i = 0; i < completion.observed.size(); ++i) {
    const Observer& observer = binding_.observers[i];
    const JavaValue& value = completion.observed[i];
    auto stored = binding_.vocabulary.stored(*binding_.design().variables[observer.variable].domain, value);
    if (!stored && value.form == JavaValue::Form::null)
      stored = specification_.read(0, observer.variable, observer.element);
    if (stored != specification_.read(state, observer.variable, observer.element)) return i;
  }
  return std::nullopt;
}

void Judge::explain(const Explanation& so_far, const Situation& situation, const Pending& call,
                    const Completion& completion, Agreement& agreement) const {
  const auto own = so_far.settled.find(call.thread);
  const bool is_settled = own != so_far.settled.end();
  const std::uint32_t before = is_settled ? own->second.first : so_far.state;
  for (Move& move : moves(before, call)) {
    if (!move.is_allowed() || (is_settled && move.next != own->second.second) || !replies_as(move, completion))
      continue;
    Explanation next = so_far;
    next.settled.erase(call.thread);
    if (!is_settled) next.state = move.next;
    if (situation.calls.size() == 1 && first_difference(next.state, completion)) continue;
    agreement.explanations.insert(std::move(next));
    agreement.taken.emplace_back(before, std::move(move));
  }
  for (const Pending& other : situation.calls) {
    if (is_settled || other.thread == call.thread || so_far.settled.contains(other.thread)) continue;
    std::set<std::uint32_t> seen;
    for (const Move& move : moves(so_far.state, other)) {
      if (!move.is_allowed() || !seen.insert(move.next).second) continue;
      Explanation next = so_far;
      next.settled[other.thread] = {so_far.state, move.next};
      next.state = move.next;
      explain(next, situation, call, completion, agreement);
    }
  }
}

Judge::Agreement Judge::complete(const Situation& situation, const Pending& call, const Completion& completion) const {
  Agreement agreement;
  for (const Explanation& explanation : situation.explanations)
    explain(explanation, situation, call, completion, agreement);
  return agreement;
}

Disagreement Judge::disagreement(const Situation& situation, const Pending& call, const Completion& completion) const {
  // The numbers of states depend on the order of the search, and the message must not.
  const auto rank = [&](const Explanation& one) {
    std::string values;
    for (const engine::NamedValue& named : specification_.describe(one.state)) values += named.value + ",";
    return std::pair(one.settled.size(), values);
  };
  const Explanation& explanation = *std::ranges::min_element(situation.explanations, {}, rank);
  const auto own = explanation.settled.find(call.thread);
  const std::uint32_t before = own == explanation.settled.end() ? explanation.state : own->second.first;
  const std::vector<Move> all = moves(before, call);
  const auto replying =
      std::ranges::find_if(all, [&](const Move& move) { return move.is_allowed() && replies_as(move, completion); });
  Disagreement found{
      .action = call.action, .move = replying != all.end() ? *replying : all.front(), .completion = completion};
  Move& move = found.move;
  const Action& action = binding_.actions[call.action];
  const std::string deed = quoted_text(action.name) + specification_.when(before, action, call.inputs);
  if (!move.is_allowed()) {
    const tables::Variable& variable = binding_.design().variables[move.variable];
    found.message = fmt::format(
        "extra: the code does {}, {}", deed,
        move.form == Move::Form::unruled ? "which no rule allows"
        : move.form == Move::Form::forbidden
            ? fmt::format("which {} forbids", move.name())
            : fmt::format("where {} would take {} outside {}", move.name(), variable.name, variable.domain->show()));
    move.next = before;
  } else if (replying == all.end()) {
    const bool must_throw = move.reply != nullptr && !move.reply->thrown.empty();
    if (situation.calls.size() == 1) found.observer = first_difference(move.next, completion);
    found.form = must_throw || completion.throws ? Disagreement::Form::exception : Disagreement::Form::result;
    found.message = wrong_reply(deed, action, move, completion);
  } else {
    if (own != explanation.settled.end()) move.next = explanation.state;
    found.form = Disagreement::Form::value;
    found.observer = first_difference(move.next, completion);
    found.message = fmt::format("different: on {}, the code does not follow {}", deed, move.name());
    if (found.observer) {
      const Observer& observer = binding_.observers[*found.observer];
      const Integer wanted = specification_.read(move.next, observer.variable, observer.element);
      found.message =
          fmt::format("different: on {}, {} {} {} = {}, but {} is {}", deed, move.name(),
                      wanted == specification_.read(before, observer.variable, observer.element) ? "leaves" : "gives",
                      observer.name, binding_.design().variables[observer.variable].domain->show(wanted),
                      observer.cell.text, completion.observed[*found.observer].show());
    }
  }
  if (situation.calls.size() > 1 || !explanation.settled.empty() || situation.explanations.size() > 1)
    found.message += "; no other order of the calls explains it";
  return found;
}

std::optional<Move> Judge::obstacle(std::uint32_t state, const std::vector<const Pending*>& calls) const {
  for (const Pending* first : calls) {
    std::vector<Move> all = moves(state, *first);
    if (!all.front().is_allowed()) return std::move(all.front());
    std::vector<const Pending*> rest = calls;
    std::erase(rest, first);
    for (const Move& move : all) {
      if (auto found = move.is_allowed() ? obstacle(move.next, rest) : std::nullopt) return found;
    }
  }
  return std::nullopt;
}

std::optional<Move> Judge::obstacle(const Situation& situation, const Pending& call) const {
  for (const Explanation& explanation : situation.explanations) {
    std::vector calls{&call};
    for (const Pending& other : situation.calls) {
      if (!explanation.settled.contains(other.thread)) calls.push_back(&other);
    }
    if (auto found = obstacle(explanation.state, calls)) return found;
  }
  return std::nullopt;
}

}  // namespace hanrei::conformance
