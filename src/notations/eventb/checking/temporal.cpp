#include "notations/eventb/checking/temporal.hpp"

#include <fmt/format.h>

#include "support/nesting.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb::concrete {
namespace {

class TemporalReader {
 public:
  TemporalReader(const std::string& text, MachineModel& model) : text_(text), rest_(trim(text)), model_(model) {}

  engine::Formula read() {
    constexpr std::size_t most_bytes = 4000;
    if (text_.size() > most_bytes)
      throw InputError({}, "an LTL formula can have at most " + counted(most_bytes, "byte"));
    engine::Formula formula = implication();
    if (!rest_.empty()) refuse("an operator");
    return formula;
  }

 private:
  using Form = Proposition::Form;

  bool takes(Words words) { return remove_prefix(rest_, words); }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError({},
                     fmt::format("in {}: expected {} {}", quoted_text(text_), wanted,
                                 rest_.empty() ? "at the end" : "before " + quoted_text(rest_)),
                     "predicates stand in braces, as in G({x > 0} => F [event])");
  }

  engine::Formula implication() {
    const engine::Formula left = disjunction();
    if (takes({"<=>", "⇔"})) return equivalent(left, implication());
    return takes({"=>", "⇒"}) ? engine::implies(left, implication()) : left;
  }

  engine::Formula disjunction() {
    engine::Formula left = conjunction();
    while (takes({"or", "∨"})) left = left | conjunction();
    return left;
  }

  engine::Formula conjunction() {
    engine::Formula left = binary();
    while (takes({"&", "∧"})) left = left & binary();
    return left;
  }

  engine::Formula binary() {
    const engine::Formula left = unary();
    if (takes({"U"})) return until(left, binary());
    if (takes({"W"})) return weak_until(left, binary());
    return takes({"R"}) ? release(left, binary()) : left;
  }

  engine::Formula unary() {
    constexpr int deepest = 200;
    const Nesting nesting(depth_, deepest, [] { throw InputError({}, "--ltl: " + nested_past(deepest)); });
    return takes({"not", "¬"}) ? !unary()
           : takes({"G"})      ? always(unary())
           : takes({"F"})      ? eventually(unary())
           : takes({"X"})      ? next(unary())
                               : atom();
  }

  engine::Formula atom() {
    if (takes({"true", "⊤"})) return {};
    if (takes({"false", "⊥"})) return !engine::Formula();
    if (takes({"deadlock"})) return proposition({Form::deadlocked});
    if (takes({"e("})) return proposition({Form::enabled, {}, event_named(enclosed('(', ')'))});
    // A run that has ended repeats its last state, but no event happens there.
    if (takes({"["}))
      return next(proposition({Form::follows, {}, event_named(enclosed('[', ']'))})) & !proposition({Form::deadlocked});
    if (takes({"{"})) {
      const std::string text = enclosed('{', '}');
      const Formula predicate = model_.instance().read(text);
      if (!is_predicate(predicate->op)) throw InputError({}, quoted_text(text) + " is not a predicate");
      return proposition({Form::predicate, predicate});
    }
    if (!takes({"("})) refuse("a formula");
    engine::Formula inner = implication();
    if (!takes({")"})) refuse("')'");
    return inner;
  }

  std::string enclosed(char open, char close) {
    int depth = 1;
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      depth += rest_[at] == open ? 1 : rest_[at] == close ? -1 : 0;
      if (depth > 0) continue;
      std::string inside(trim(rest_.substr(0, at)));
      rest_ = trim(rest_.substr(at + 1));
      return inside;
    }
    rest_ = {};
    refuse(fmt::format("'{}'", close));
  }

  [[nodiscard]] std::size_t event_named(const std::string& label) const {
    const std::vector<Event>& events = model_.instance().machine.events;
    std::vector<std::string> labels;
    for (std::size_t number = 1; number < events.size(); ++number) {
      if (labels.emplace_back(events[number].label) == label) return number;
    }
    throw InputError({}, "there is no event called " + quoted_text(label), did_you_mean(label, labels));
  }

  engine::Formula proposition(const Proposition& wanted) {
    const auto [entry, is_new] =
        atoms_.try_emplace({wanted.form, wanted.event, wanted.predicate ? to_text(wanted.predicate) : ""});
    if (is_new) entry->second = model_.add(wanted);
    return engine::Formula(entry->second);
  }

  const std::string& text_;
  std::string_view rest_;
  MachineModel& model_;
  int depth_ = 0;
  std::map<std::tuple<Form, std::size_t, std::string>, engine::PredicateId> atoms_;
};

}  // namespace

engine::Formula read_temporal(const std::string& text, MachineModel& model) {
  return TemporalReader(text, model).read();
}

}  // namespace hanrei::eventb::concrete
