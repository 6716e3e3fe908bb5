// Prints the report of a result that is made by hand, for what no small model gives: `specimens NAME`.

#include <iostream>
#include <map>

#include "report/html.hpp"

namespace {

using hanrei::engine::Check;
using hanrei::engine::Kind;
using hanrei::engine::Result;
using hanrei::engine::Trace;
using hanrei::engine::Verdict;
using hanrei::engine::Violation;

Result violated_by(const Violation& violation) {
  return {.checks = {{.name = "claim", .verdict = Verdict::violated, .violations = {violation}}}};
}

// Steps that have no place, no moves and no values.
Trace bare_run(const std::vector<std::pair<std::string, std::string>>& events) {
  Trace trace;
  for (const auto& [actor, event] : events) trace.steps.push_back({.description = {.actor = actor, .event = event}});
  return trace;
}

std::string contrast() {
  const Violation violation{
      .kind = Kind::invariant,
      .message = "the order of two events decides the outcome",
      .contrast = {
          {"coin first", bare_run({{"User", "wake"}, {"User", "coin"}, {"Till", "cancel"}, {"Till", "refund"}})},
          {"cancel first", bare_run({{"User", "wake"}, {"Till", "cancel"}, {"User", "coin"}})}}};
  return hanrei::report::to_html(violated_by(violation), {}, {}, "contrast");
}

std::string collections() {
  Trace trace = bare_run({{"P", "rotate"}, {"P", "update"}});
  trace.initial = {{"queue", "[a, b(1, 2), c]"}, {"map", "{(1, {x, y}), (2, {})}"}, {"a[0]", "0"}, {"a[1]", "0"}};
  trace.steps[0].changes = {{"queue", "[a, b(1, 2), c]", "[b(1, 2), c, d]"}};
  trace.steps[1].changes = {{"map", "{(1, {x, y}), (2, {})}", "{(1, {x, z}), (2, {})}"}, {"a[1]", "0", "7"}};
  return hanrei::report::to_html(violated_by({.kind = Kind::deadlock, .trace = trace}), {}, {}, "collections");
}

std::string doubts() {
  const Result result{.checks = {{.name = "idle", .verdict = Verdict::holds, .is_vacuous = true},
                                 {.name = "deep", .verdict = Verdict::inconclusive, .reason = "memory ran out"}},
                      .assumptions = {"no run meets x == 3"},
                      .diagnostics = {{.severity = hanrei::Severity::warning, .message = "a cell is blank"}}};
  return hanrei::report::to_html(result, {}, {}, "doubts");
}

std::string exhibits() {
  using hanrei::engine::Tone;
  const hanrei::Place second{"m.txt", 2};
  const Result result{.exhibits = {{"mutants",
                                    "Mutants",
                                    {"change", "fate"},
                                    {{{"< to <=", "caught"}, {"m.txt", 1}, Tone::good},
                                     {{"= to <", "caught"}, second, Tone::good},
                                     {{"= to >", "survived"}, second, Tone::bad}}}},
                      .summary = {{"measured", "2 of 3 caught"}}};
  return hanrei::report::to_html(result, {.files = {{"m.txt", "x < 1\ny = 2\nend\n"}}}, {}, "exhibits");
}

// Two messages alike wait in one queue, and a third is never taken.
std::string twins() {
  Trace trace = bare_run({{"A", "send"}, {"B", "send"}, {"A", "send"}, {"C", "take"}, {"C", "take"}});
  for (const std::size_t sender : {0, 1}) trace.steps[sender].description.sends = {{"C", "m"}};
  trace.steps[2].description.sends = {{"other", "m"}};
  for (const std::size_t taker : {3, 4}) trace.steps[taker].description.takes = {"C", "m"};
  return hanrei::report::to_html(violated_by({.kind = Kind::deadlock, .trace = trace}), {}, {}, "twins");
}

std::string overlong() {
  Trace trace = bare_run(std::vector<std::pair<std::string, std::string>>(100'007, {"P", "count"}));
  trace.initial = {{"n", "0"}};
  for (std::size_t i = 0; i < trace.steps.size(); ++i)
    trace.steps[i].changes = {{"n", std::to_string(i), std::to_string(i + 1)}};
  return hanrei::report::to_html(violated_by({.kind = Kind::deadlock, .trace = trace}), {}, {}, "overlong");
}

// Every text that a page can show is the same piece of markup.
std::string markup() {
  const std::string text = "</script></title></pre><!--<script><img src=x onerror=alert(1)>&lt;'{0}\xff";
  const hanrei::Place place{.file = text, .line = 1, .column = 1, .cell = text};
  const Trace trace{.initial = {{text, "0"}},
                    .steps = {{.description = {.actor = text,
                                               .event = text,
                                               .place = place,
                                               .inputs = {{text, text}},
                                               .notes = {text},
                                               .moves = {{text, 0, 0}},
                                               .sends = {{text, text}},
                                               .is_stimulus = true},
                               .changes = {{text, "0", text}}}}};
  const Violation violation{Kind::assertion, text, place, trace, text, 0, {{text, trace}}, {{place, text}}};
  const Result result{.checks = {Check{text, text, place, Verdict::violated, text, {violation}}},
                      .assumptions = {text},
                      .value = text,
                      .diagnostics = {{hanrei::Severity::warning, place, text}},
                      .exhibits = {{text, text, {text}, {{{text}, place}, {{text}, {text, 1}}}}},
                      .summary = {{text, text}}};
  const hanrei::engine::Listing listing{.tables = {{text, text, {text}, {text}, {{.text = text, .address = text}}}},
                                        .files = {{text, text}}};
  const std::vector<hanrei::engine::Diagram> diagrams{{.name = text, .states = {text}, .arrows = {{{0}, 0, text}}}};
  return hanrei::report::to_html(result, listing, diagrams, text);
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, std::string (*)()> specimens{
      {"contrast", contrast}, {"collections", collections}, {"doubts", doubts},    {"twins", twins},
      {"overlong", overlong}, {"markup", markup},           {"exhibits", exhibits}};
  if (count != 2 || !specimens.contains(arguments[1])) return 2;
  std::cout << specimens.at(arguments[1])();
}
