#include "bridges/conformance/unit_tests/unit_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "bridges/conformance/unit_tests/java_source.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace hanrei::conformance {

EmbeddedFiles java_helpers();  // NOLINT(misc-use-internal-linkage): the build writes it

namespace {

using EventSpan = std::span<const Event>;

constexpr std::size_t most_overlapping_calls = 7;
constexpr std::size_t most_sought_cases = 200;

constexpr std::string_view test_frame = R"({package}import static org.junit.jupiter.api.Assertions.*;

{imports}import org.junit.jupiter.api.Test;

// {message}
class {name} {{
  @Test
  void followsTheSpecification() throws Throwable {{
    TestRig.run(List.of({packages}), List.of({methods}), {switches});
  }}

  static final class TestScenario {{
    static void run(TestRig rig) throws Throwable {{
{body}    }}
  }}
{rig}}}
)";

bool ends_call(const Event& event) { return event.form == Event::Form::completes || event.form == Event::Form::fails; }
bool must_throw(const Move& move) { return move.reply != nullptr && !move.reply->thrown.empty(); }

template <typename Parts>
std::string joined_by(const Parts& parts, std::string_view separator) {
  return parts.empty() ? "true" : fmt::format("{}", fmt::join(parts, separator));
}

const Class& neighbour_of_test(const Comparison& comparison, std::uint32_t action) {
  const Binding& binding = comparison.binding;
  if (comparison.weave.callers == 0)
    return *binding.code->find(replace_all(comparison.weave.program->main_class, ".", "/"));
  return binding.actions[action].receiver != nullptr ? *binding.actions[action].receiver
                                                     : *binding.actions[action].method->owner;
}

// A test takes one of three shapes. It makes the driver's calls and checks each; or it gives the rig a script of
// answers and actions, and then starts the code; or it has the rig try the schedules of calls that overlap.
class TestWriter {
 public:
  TestWriter(const Comparison& comparison, std::uint32_t action)
      : comparison_(comparison),
        binding_(comparison.binding),
        weave_(comparison.weave),
        specification_(comparison.monitor.specification()),
        source_(comparison, neighbour_of_test(comparison, action)) {
    refuse_chance();
    declare_replacements();
  }

  void show(EventSpan events) {
    refuse_what_would_really_run(events);
    const Event& last = events.back();
    if (const auto overlap = first_overlap(events); overlap && weave_.callers > 1) {
      const std::uint32_t state = make_calls(events.first(*overlap));
      overlap_calls(events.subspan(*overlap), state);
      return;
    }
    refuse_own_threads(events);
    const Event& entered = entry_of(events);
    if (entered.is_driven && last.disagreement->form != Disagreement::Form::extra) {
      make_calls(events);
      return;
    }
    script(events, last.is_inner);
    if (last.is_inner) line("rig.inside();");
    const std::string action = key_of(last.subject);
    if (last.disagreement->form == Disagreement::Form::extra) {
      line(fmt::format("rig.never({}, () -> {});", action,
                       joined_by(has_arguments(last.subject, entered.arguments), " && ")));
    } else {
      line(fmt::format("rig.then({}, () -> {{", action));
      check_call("rig.outcome()", last, "  ");
      line("});");
    }
    start_code(events);
  }

  void show(const Lack& lack) {
    if (weave_.callers > 0) cannot_follow("the call would end the JVM, or never end");
    const Events& all = lack.way.events;
    const auto is_last = [](const Event& event) { return ends_call(event) && !event.is_inner; };
    const EventSpan events(all.begin(), std::ranges::find_if(all | std::views::reverse, is_last).base());
    refuse_what_would_really_run(all);
    refuse_own_threads(all);
    script(events, false);
    std::set<std::string> cases;
    std::set<std::uint32_t> moving;
    bool is_any_call = true;
    for (const Trial& trial : comparison_.monitor.trials()) {
      const Move move = specification_.moves(lack.state, binding_.actions[trial.action], trial.inputs).front();
      if (move.is_allowed() && move.next != lack.state) moving.insert(trial.action);
      if (trial.action != lack.action) continue;
      is_any_call &= move.rule == lack.rule;
      if (move.rule == lack.rule) cases.insert(is_trial(trial));
    }
    if (is_any_call) cases.clear();
    if (cases.size() > most_sought_cases)
      cannot_follow("the rule covers too many combinations of arguments and inputs");
    std::string harmless;
    for (std::uint32_t action = 0; action < binding_.actions.size(); ++action)
      harmless += moving.contains(action) ? "" : ", " + key_of(action);
    line(fmt::format("rig.seek({}, () -> {}{});", key_of(lack.action), joined_by(cases, "\n          || "), harmless));
    start_code(events);
  }

  [[nodiscard]] std::string text(const std::string& name, const std::string& message) const {
    std::set<std::string> packages{java_string(source_.package())};
    for (const Class* type : binding_.code->own()) packages.insert(java_string(JavaSource::package_of(*type)));
    std::string imports;
    for (const char* type :
         {"lang.invoke.MethodHandle", "lang.invoke.MethodHandles", "lang.invoke.MethodType", "util.ArrayList",
          "util.Arrays", "util.Collection", "util.Collections", "util.HashMap", "util.HashSet", "util.LinkedHashMap",
          "util.LinkedList", "util.List", "util.Map", "util.Set", "util.TreeMap", "util.concurrent.CompletableFuture"})
      imports += fmt::format("import java.{};\n", type);
    return fmt::format(test_frame,
                       fmt::arg("package", source_.package().empty() ? "" : "package " + source_.package() + ";\n\n"),
                       fmt::arg("imports", imports), fmt::arg("message", java_text(message)), fmt::arg("name", name),
                       fmt::arg("packages", joined_by(packages, ", ")), fmt::arg("methods", joined_by(hooked_, ", ")),
                       fmt::arg("switches", switches_threads_), fmt::arg("body", body_),
                       fmt::arg("rig", text_of(java_helpers(), "test_rig.java.txt")));
  }

 private:
  void line(const std::string& text) { body_ += "      " + text + "\n"; }

  [[nodiscard]] std::string key_of(std::size_t action) const {
    return JavaSource::key_of(*binding_.actions[action].method);
  }

  // Both calls of an input's method go by the name that it is bound with.
  [[nodiscard]] const Method& replaced_by(const Stub& stub) const {
    return stub.source ? *binding_.sources[*stub.source].method : *stub.method;
  }

  static std::string as_arguments(const std::vector<std::string>& values) {
    const bool may_spread =
        values.size() == 1 && (values.front().starts_with("new ") || values.front().ends_with("null"));
    return values.empty() ? "" : fmt::format(", {}{}", may_spread ? "(Object) " : "", fmt::join(values, ", "));
  }

  void declare_replacements() {
    std::set<std::string> seen;
    for (const Stub& stub : weave_.stubs) {
      const Method& method = replaced_by(stub);
      if (method.is_constructor() || !seen.insert(JavaSource::key_of(method)).second) continue;
      std::vector<std::string> values;
      for (const Recipe& recipe : stub.domain) {
        if (recipe.form == Recipe::Form::literal || recipe.form == Recipe::Form::field)
          values.push_back(source_.of(recipe));
      }
      hooked_.insert(java_string(method.member.name));
      line(fmt::format("rig.replace({}{});", JavaSource::key_of(method), as_arguments(values)));
    }
  }

  // The search has tried each value, and a real generator would give one of its own.
  void refuse_chance() const {
    for (std::size_t i = 0; i < weave_.sites.size(); ++i) {
      const Site& site = weave_.sites[i];
      if (!comparison_.monitor.has_passed(i) || !is_call(site.method->instructions[site.instruction].op)) continue;
      const MemberName name = site.method->operand_of(site.instruction);
      const Method* called = binding_.code->method(name);
      if (called != nullptr && !called->owner->is_own() && contains_any(name.owner, {"Random", "/Verify"}) &&
          is_one_of(name.name, {"nextInt", "nextLong", "nextBoolean", "getInt", "getBoolean"}) &&
          weave_.outside.reason(*called, *called->owner).empty())
        cannot_follow(fmt::format("{} draws a random value, which a test cannot control; name the method with --opaque",
                                  site.method->title()));
    }
  }

  // A constructor cannot be replaced, and one of a library's might open a window or a connection.
  void refuse_what_would_really_run(EventSpan events) const {
    for (const Event& event : events) {
      const Method* method = event.form == Event::Form::stub ? weave_.stubs[event.subject].method : nullptr;
      if (method != nullptr && method->is_constructor() && !method->owner->is_own() &&
          method->owner->name != "java/util/Scanner")
        cannot_follow(fmt::format("it would really make a {}; make it in a method, and name that with --opaque",
                                  method->owner->title()));
    }
  }

  void refuse_own_threads(EventSpan events) const {
    const auto is_elsewhere = [&](const Event& event) {
      return event.thread != events.front().thread && event.form != Event::Form::site;
    };
    if (weave_.callers < 2 && std::ranges::any_of(events, is_elsewhere))
      cannot_follow("the run depends on the timing of threads that the code starts, which a test cannot control");
  }

  // Where the first call begins that another one overlaps.
  static std::optional<std::size_t> first_overlap(EventSpan events) {
    std::optional<std::size_t> begun;
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (events[i].is_inner) continue;
      if (events[i].form == Event::Form::enters && begun) return begun;
      if (events[i].form == Event::Form::enters) begun = i;
      if (ends_call(events[i])) begun.reset();
    }
    return std::nullopt;
  }

  // Of the call that the events end in.
  static const Event& entry_of(EventSpan events) {
    return *std::ranges::find_if(events | std::views::reverse, [&](const Event& event) {
      return event.form == Event::Form::enters && event.subject == events.back().subject;
    });
  }

  void note_answer(const Event& event) {
    if (event.form == Event::Form::input || event.form == Event::Form::unread) {
      const Source& source = binding_.sources[event.subject];
      answers_[JavaSource::key_of(*source.method)].push_back(
          source_.of(source.values[event.position], source.method->result()));
    } else if (event.form == Event::Form::stub && weave_.stubs[event.subject].domain.size() > 1) {
      const Stub& stub = weave_.stubs[event.subject];
      answers_[JavaSource::key_of(*stub.method)].push_back(source_.of(stub.domain[event.position]));
    }
  }

  // The driver picks a call's inputs some time before it makes it.
  void note_answers_of_call(EventSpan from_entry) {
    const Event& entered = from_entry.front();
    for (const std::size_t number : binding_.actions[entered.subject].sources) {
      const std::uint32_t input = binding_.sources[number].input;
      const Integer position = entered.inputs.at(input) - binding_.design().inputs[input].local.range.min;
      note_answer({.form = Event::Form::input, .subject = number, .position = static_cast<std::size_t>(position)});
    }
    for (const Event& event : from_entry) {
      if (event.thread != entered.thread) continue;
      if (ends_call(event) && !event.is_inner) break;
      if (event.form != Event::Form::unread) note_answer(event);
    }
  }

  void give_answers(const std::string& indent = "") {
    for (auto& [method, values] : std::exchange(answers_, {})) {
      while (values.size() > 1 && values.back() == values[values.size() - 2]) values.pop_back();
      line(fmt::format("{}rig.answer({}{});", indent, method, as_arguments(values)));
    }
  }

  void make_objects() {
    for (std::size_t i = 0; i < weave_.shared.size(); ++i)
      line(fmt::format("var {} = {};", source_.shared_name(i), source_.of(weave_.shared[i])));
  }

  [[nodiscard]] std::string exception_of(const Move& move) const {
    return source_.type_name(binding_.exceptions.at(move.reply->thrown)->descriptor()) + ".class";
  }

  [[nodiscard]] std::string result_of(const Move& move, std::size_t action) const {
    return source_.text_of(move.shown_result(), binding_.actions[action].method->result());
  }

  [[nodiscard]] std::string value_in(std::uint32_t state, const Observer& observer) const {
    const Integer wanted = specification_.read(state, observer.variable, observer.element);
    return source_.text_of(binding_.design().variables[observer.variable].domain->show(wanted), observer.path.type());
  }

  void check_call(const std::string& call, const Event& ended, const std::string& indent = "") {
    const Move& move = ended.move;
    const std::string rule = java_string(move.name());
    if (must_throw(move)) {
      line(fmt::format("{}assertThrows({}, () -> {}, {});", indent, exception_of(move), call, rule));
    } else if (move.reply != nullptr) {
      line(fmt::format("{}assertEquals({}, rig.text({}), {});", indent, result_of(move, ended.subject), call, rule));
    } else {
      line(fmt::format("{}{}; // {}", indent, call, java_text(move.name())));
    }
    const Disagreement* found = ended.disagreement;
    if (found == nullptr || found->form != Disagreement::Form::value || !found->observer) return;
    const Observer& observer = binding_.observers[*found->observer];
    line(fmt::format("{}Object actual = {};", indent, source_.observed(observer.path)));
    line(fmt::format("{}assertEquals({}, rig.text(actual), {});", indent, value_in(move.next, observer),
                     java_string(observer.cell.text)));
  }

  // It gives the state that they lead to.
  std::uint32_t make_calls(EventSpan events) {
    for (const Event& event : EventSpan(events.begin(), std::ranges::find_if(events, &Event::is_driven))) {
      if (event.form != Event::Form::unread) note_answer(event);
    }
    give_answers();
    make_objects();
    std::uint32_t state = 0;
    std::optional<std::size_t> begun;
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (events[i].is_driven) begun = i;
      if (!ends_call(events[i]) || events[i].is_inner) continue;
      state = events[i].move.next;
      if (!begun) continue;
      note_answers_of_call(events.subspan(*begun));
      give_answers();
      check_call(source_.call(events[*begun]), events[i]);
      begun.reset();
    }
    return state;
  }

  // Inner actions are part of it only within the last call, since only there is their order the point.
  void script(EventSpan events, bool ends_inside) {
    std::vector<std::string> keys;
    for (std::size_t action = 0; action < binding_.actions.size(); ++action) {
      keys.push_back(key_of(action));
      hooked_.insert(java_string(binding_.actions[action].method->member.name));
    }
    line(fmt::format("rig.watch({});", fmt::join(keys, ", ")));
    const auto is_outer_end = [](const Event& event) {
      return event.form == Event::Form::completes && !event.is_inner;
    };
    const auto last_call = std::ranges::find_if(events | std::views::reverse, is_outer_end).base();
    for (auto event = events.begin(); event != events.end(); ++event) {
      note_answer(*event);
      if (event->form != Event::Form::completes || (event->is_inner && (!ends_inside || event < last_call))) continue;
      give_answers();
      line(fmt::format("{}rig.then({}); // {}", event->is_inner ? "rig.inside(); " : "", key_of(event->subject),
                       java_text(event->move.name())));
    }
    give_answers();
  }

  [[nodiscard]] std::vector<std::string> has_arguments(std::size_t action, std::span<const JavaValue> values) const {
    std::vector<std::string> conditions;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Slot& slot = binding_.actions[action].slots[i];
      if (!slot.input) continue;
      std::string value = fmt::format("rig.argument({})", slot.parameter);
      if (slot.field != nullptr)
        value = fmt::format("rig.field({}, {}).get({})", java_string(java::dotted(slot.field->owner->name)),
                            java_string(slot.field->member.name), value);
      conditions.push_back(fmt::format("rig.text({}).equals({})", value, JavaSource::text_of(values[i])));
    }
    return conditions;
  }

  [[nodiscard]] std::string is_trial(const Trial& trial) const {
    const Action& action = binding_.actions[trial.action];
    std::vector<JavaValue> values;
    values.reserve(action.slots.size());
    for (std::size_t i = 0; i < action.slots.size(); ++i) values.push_back(action.slots[i].tried[trial.arguments[i]]);
    std::vector<std::string> conditions = has_arguments(trial.action, values);
    for (const std::size_t number : action.sources) {
      const Source& source = binding_.sources[number];
      const Integer position = trial.inputs.at(source.input) - binding_.design().inputs[source.input].local.range.min;
      conditions.push_back(fmt::format("rig.answered({}, {})", JavaSource::key_of(*source.method),
                                       JavaSource::text_of(source.values[position])));
    }
    return joined_by(conditions, " && ");
  }

  void attempt(const Event& entered, std::size_t number, const std::string& indent) {
    const std::string call = source_.call(entered);
    const bool is_void = binding_.actions[entered.subject].method->result() == "V";
    line(
        fmt::format("{}rig.attempt({}, () -> {});", indent, number, is_void ? "{ " + call + "; return null; }" : call));
  }

  void start_code(EventSpan events) {
    if (weave_.callers == 0) {
      std::vector<std::string> arguments;
      std::ranges::transform(weave_.program->arguments, std::back_inserter(arguments), java_string);
      line(fmt::format("{}.main(new String[] {{{}}});",
                       source_.type_name(neighbour_of_test(comparison_, 0).descriptor()), fmt::join(arguments, ", ")));
      return;
    }
    make_objects();
    std::size_t number = 0;
    for (const Event& event : events) {
      if (event.is_driven) attempt(event, number++, "");
    }
  }

  void overlap_calls(EventSpan events, std::uint32_t state) {
    if (events.back().is_inner) cannot_follow("the fault is in an action inside one of several calls that overlap");
    std::map<std::uint32_t, std::vector<std::size_t>> entries;  // by thread
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (events[i].is_driven) entries[events[i].thread].push_back(i);
    }
    switches_threads_ = true;
    std::vector<const Event*> calls;
    for (const auto& [thread, own] : entries) {
      line(calls.empty() ? "rig.together(() -> {" : "}, () -> {");
      for (const std::size_t at : own) {
        note_answers_of_call(events.subspan(at));
        give_answers("  ");
        attempt(events[at], calls.size(), "  ");
        calls.push_back(&events[at]);
      }
    }
    line("});");
    if (calls.size() > most_overlapping_calls)
      cannot_follow(fmt::format("more than {} calls overlap", most_overlapping_calls));
    std::vector<std::size_t> observers;  // that have an object
    const std::vector<JavaValue>& observed = events.back().completion.observed;
    for (std::size_t i = 0; i < observed.size(); ++i) {
      if (observed[i].form == JavaValue::Form::null) continue;
      line(fmt::format("String value{} = rig.text({}); // {}", i, source_.observed(binding_.observers[i].path),
                       java_text(binding_.observers[i].name)));
      observers.push_back(i);
    }
    std::set<std::string> outcomes;
    add_outcomes(calls, observers, state, std::vector<std::string>(calls.size()), outcomes);
    std::string values;
    for (const std::size_t i : observers)
      values += fmt::format(" + {} + value{}", java_string(", " + binding_.observers[i].name + " = "), i);
    line(fmt::format("assertTrue({},\n          \"no order of the calls gives the results \" + rig.results(){});",
                     joined_by(outcomes, "\n          || "), values));
  }

  // What each order of the calls gives. Those that have their `replies` are done.
  void add_outcomes(std::span<const Event* const> calls, std::span<const std::size_t> observers, std::uint32_t state,
                    std::vector<std::string> replies, std::set<std::string>& outcomes) const {
    if (std::ranges::count(replies, "") == 0) {
      for (const std::size_t i : observers)
        replies.push_back(fmt::format("value{}.equals({})", i, value_in(state, binding_.observers[i])));
      outcomes.insert(joined_by(replies, " && "));
      return;
    }
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (!replies[i].empty() || (i > 0 && calls[i - 1]->thread == calls[i]->thread && replies[i - 1].empty()))
        continue;
      const std::vector<Move> moves =
          specification_.moves(state, binding_.actions[calls[i]->subject], calls[i]->inputs);
      if (!moves.front().is_allowed())
        cannot_follow("the rules do not allow the calls in every order that a test might meet");
      for (const Move& move : moves | std::views::filter(&Move::is_allowed)) {
        replies[i] = must_throw(move) ? fmt::format("rig.threw({}, {})", i, exception_of(move))
                     : move.reply != nullptr
                         ? fmt::format("rig.returned({}, {})", i, result_of(move, calls[i]->subject))
                         : fmt::format("rig.returned({})", i);
        add_outcomes(calls, observers, move.next, replies, outcomes);
      }
      replies[i].clear();
    }
  }

  const Comparison& comparison_;
  const Binding& binding_;
  const Weave& weave_;
  const Specification& specification_;
  JavaSource source_;
  std::set<std::string> hooked_{java_string("exit")};
  bool switches_threads_ = false;
  std::map<std::string, std::vector<std::string>> answers_;  // that are not yet given
  std::string body_;
};

}  // namespace

std::string unit_test_of(const Comparison& comparison, const Story& story, const std::string& class_name) {
  const Disagreement& found = *story.events.back().disagreement;
  TestWriter writer(comparison, found.action);
  writer.show(story.events);
  return writer.text(class_name, found.message);
}

std::string unit_test_of(const Comparison& comparison, const Lack& lack, const std::string& message,
                         const std::string& class_name) {
  TestWriter writer(comparison, lack.action);
  writer.show(lack);
  return writer.text(class_name, message);
}

}  // namespace hanrei::conformance
