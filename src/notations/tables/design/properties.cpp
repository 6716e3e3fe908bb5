#include "notations/tables/design/properties.hpp"

#include <fmt/format.h>

#include "notations/tables/design/conflict_row.hpp"
#include "notations/tables/design/temporal.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using engine::Goal;
using Form = Goal::Form;

Goal read_property(const Record& record, const Scope& scope, std::vector<Expr>& conditions) {
  const Text text = record.required("property");
  const std::string statement = single_line(text.text);
  const std::string name = single_line(record["name"].text);
  Goal goal{Form::unsupported, name.empty() ? statement : name, statement, text.place};
  read_statement(scope, {statement, text.place}, goal, conditions);
  return goal;
}

}  // namespace

Properties read_properties(const Document& document, const Scope& scope) {
  Properties properties{
      {{Form::safety, "safety", "no impossible or unhandled event, overflow, runtime error or deadlock"}}};
  std::unordered_set<std::string> names{"safety"};
  ErrorCollector errors;
  for (const Record& record : document[Reserved::properties]) {
    errors.attempt([&] {
      const Goal& goal = properties.goals.emplace_back(read_property(record, scope, properties.conditions));
      if (!names.insert(goal.name).second)
        throw InputError(record["name"].place, "there is already a check called " + quoted_text(goal.name),
                         "rename this one");
    });
  }
  for (const Record& record : document[Reserved::conflicts]) {
    errors.attempt([&] {
      add_conflict_row(record, scope, properties);
      std::string& name = properties.goals.back().name;
      const std::string written = name;
      for (int number = 2; !names.insert(name).second; ++number) name = fmt::format("{} ({})", written, number);
    });
  }
  errors.throw_if_any();
  return properties;
}

}  // namespace hanrei::tables
