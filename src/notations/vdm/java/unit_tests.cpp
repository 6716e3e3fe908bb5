// What VDMUnit needs to know about the classes of tests, written out so that there is no reflection.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/vdm/java/generator.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::javagen {
namespace {

// The operations of a class that take nothing and whose names start with "test".
std::vector<const Definition*> tests_of(const Class& subject) {
  std::vector<const Definition*> tests;
  for (const Class* ancestor : subject.lineage) {
    for (const Definition* member : ancestor->definitions) {
      const bool is_test = member->kind == DefinitionKind::operation && member->parameters[0].empty() &&
                           member->name.starts_with("test") && !member->is_constructor;
      if (is_test && !ancestor->is_library && &dispatch(subject, *member) == member) tests.push_back(member);
    }
  }
  return tests;
}

}  // namespace

// Writes the body of an operation that VDMUnit leaves unspecified, if it is one.
bool Generator::test_support(const Definition& callable, const std::vector<Code>& parameters) {
  const std::string member = qualified_name(callable);
  if (!class_->is_library || callable.body == nullptr || callable.body->kind != Kind::not_yet_specified) return false;
  if (member == "TestRunner`println") {
    line("Library.println(" + listed_code(parameters) + ");");
    line("return;");
    return true;
  }
  if (member == "TestRunner`samples") {
    std::vector<Code> samples;
    for (const Class& subject : spec_.classes) {
      if (subject.name != "TestCase" && !plan_[subject].is_abstract &&
          std::ranges::count(subject.lineage, "TestCase", &Class::name) > 0)
        samples.push_back({"new " + plan_[subject].name + "()"});
    }
    line("return Seq.of(" + listed_code(samples) + ");");
    return true;
  }
  if (!is_one_of(member, {"TestCase`runTest", "TestSuite`testNames", "TestSuite`anotherOf"})) return false;
  const Code test = parameters.empty() ? self() : parameters[0];
  for (const Class& subject : spec_.classes) {
    if (subject.is_library || plan_[subject].is_abstract || !descends_from(subject, *test.type.object_class)) continue;
    const std::string& name = plan_[subject].name;
    open(fmt::format("if ({}.getClass() == (Object) {}.class)", test.text, name));
    std::vector<Code> names;
    for (const Definition* operation : tests_of(subject)) {
      names.push_back({java_literal(operation->name), {Form::text}});
      if (callable.name != "runTest") continue;
      open(fmt::format("if (getName().equals({}))", names.back().text));
      line(fmt::format("(({}) this).{}();", plan_[*operation->owner].name, plan_[*operation].name));
      line("return;");
      close();
    }
    if (callable.name != "runTest")
      line("return " + (callable.name == "anotherOf" ? "new " + name + "()" : "Seq.of(" + listed_code(names) + ")") +
           ";");
    close();
  }
  fail("there is no such test");
  return true;
}

}  // namespace hanrei::vdm::javagen
