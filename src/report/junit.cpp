#include "report/junit.hpp"

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "report/terminal.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::report {
namespace {

// XML has no way to write a control character, or bytes that are not text.
void set_attribute(pugi::xml_node node, const char* name, const std::string& text) {
  node.append_attribute(name) = printable(decode(text, "utf-8")).c_str();
}

void add_outcome(pugi::xml_node test, const char* element, std::string_view type, const std::string& message,
                 const std::string& details) {
  const pugi::xml_node node = test.append_child(element);
  set_attribute(node, "type", std::string(type));
  set_attribute(node, "message", message);
  node.text() = decode(details, "utf-8").c_str();
}

}  // namespace

std::string to_junit(const engine::Result& result, const std::string& title) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  set_attribute(suite, "name", title);
  const auto add_test = [&](const std::string& name, const Place& place) {
    pugi::xml_node test = suite.append_child("testcase");
    set_attribute(test, "classname", title);
    set_attribute(test, "name", name);
    if (!place.file.empty()) set_attribute(test, "file", place.file);
    if (place.line > 0) test.append_attribute("line") = place.line;
    return test;
  };
  for (const engine::Check& check : result.checks) {
    const pugi::xml_node test =
        add_test(check.name, check.violations.empty() ? check.place : check.violations[0].place);
    if (check.verdict == engine::Verdict::inconclusive) add_outcome(test, "error", "inconclusive", check.reason, "");
    if (check.violations.empty()) continue;
    std::ostringstream details;
    write_violations(check, {}, details);
    add_outcome(test, "failure", name_of(check.violations[0].kind), check.violations[0].message, details.str());
  }
  std::ostringstream diagnostics;
  write_diagnostics(result.diagnostics, {}, diagnostics);
  if (result.verdict() == engine::Verdict::error) {
    const Diagnostic& first = *std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
    add_outcome(add_test("input", first.place), "error", "error", first.message, diagnostics.str());
  } else if (result.checks.empty()) {
    const pugi::xml_node test = add_test("input", {});
    if (result.limit) add_outcome(test, "error", "inconclusive", describe(*result.limit), "");
  }
  for (const auto& [name, path] :
       {std::pair{"tests", "testcase"}, {"failures", "testcase/failure"}, {"errors", "testcase/error"}})
    suite.append_attribute(name) = suite.select_nodes(path).size();
  if (result.statistics) suite.append_attribute("time").set_value(result.statistics->time.count(), 3);
  write_summary(result, {}, diagnostics);
  suite.append_child("system-out").text() = decode(diagnostics.str(), "utf-8").c_str();
  std::ostringstream out;
  document.save(out, "  ");
  return std::move(out).str();
}

}  // namespace hanrei::report
