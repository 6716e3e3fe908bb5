#include "notations/tables/design/properties.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/phrases.hpp"
#include "notations/tables/design/temporal.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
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

Goal read_conflict(const Record& record, const Scope& scope) {
  const Text controllers = record.required("controllers");
  for (const std::string& item : list_items(controllers.text)) {
    const std::string name = item.substr(0, item.find_first_of(".["));
    if (std::get_if<Symbols::MachineName>(scope.symbols.find(name)) == nullptr) {
      throw InputError(controllers.place, "unknown machine " + quoted_text(name),
                       did_you_mean(name, scope.symbols.names()));
    }
  }
  std::vector<std::string> parts;
  for (const std::string_view column : {"expect", "never"}) {
    const Text events = record[column];
    if (is_nothing(events.text)) continue;
    for (const std::string& item : list_items(events.text)) read_address({item, events.place}, scope.design);
    parts.push_back(fmt::format("{} {}", column, single_line(events.text)));
  }
  const std::string name = single_line(record["name"].text);
  return {Form::unsupported,
          name.empty() ? "conflict " + single_line(controllers.text) : name,
          listed(parts),
          controllers.place,
          {},
          "Conflicts rows are not supported"};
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
    errors.attempt([&] { properties.goals.push_back(read_conflict(record, scope)); });
  }
  errors.throw_if_any();
  return properties;
}

}  // namespace hanrei::tables
