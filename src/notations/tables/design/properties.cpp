#include "notations/tables/design/properties.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/phrases.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using Form = engine::Goal::Form;

bool is_declared(const Token& token, const Symbols& symbols) {
  return symbols.find(token.text) != nullptr || symbols.is_value_name(token.text);
}

bool is_temporal(const std::vector<Token>& tokens, const Symbols& symbols) {
  const auto word = [&](std::size_t i) {
    return i < tokens.size() && tokens[i].kind == Token::Kind::word ? lower_ascii(tokens[i].text) : "";
  };
  if (is_one_of(word(0), {"ltl", "eventually"}) ||
      (word(0) == "always" && is_one_of(word(1), {"reachable", "eventually"}) && !is_declared(tokens[1], symbols)))
    return true;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if ((word(i) == "leads" && word(i + 1) == "to") ||
        (is_one_of(word(i), {"precedes", "eventually"}) && !is_declared(tokens[i], symbols)))
      return true;
  }
  return false;
}

// A temporal property is not checked, but a slip in it is still an error.
void check_names(const std::vector<Token>& tokens, const Place& place, Symbols& symbols) {
  for (const Token& token : tokens) {
    const bool is_keyword =
        token.text.find_first_not_of("GFXUWRV") == std::string::npos ||
        is_one_of(lower_ascii(token.text), {"always", "never", "reachable", "eventually", "leads", "to", "precedes",
                                            "after", "before", "between", "ltl", "until", "next", "release",
                                            "weakuntil", "stronguntil", "equivalent", "true", "false"});
    if (token.kind != Token::Kind::word || is_keyword || is_declared(token, symbols) ||
        symbols.use_phrase(token.text) != nullptr)
      continue;
    throw InputError(place, "unknown name " + quoted_text(token.text), did_you_mean(token.text, symbols.names()));
  }
}

Property read_property(const Record& record, const Scope& scope) {
  const Text text = record.required("property");
  const std::string statement = single_line(text.text);
  const std::string name = single_line(record["name"].text);
  Property property{{Form::unsupported, name.empty() ? statement : name, statement, text.place}};
  const std::vector<Token> tokens = scope.symbols.lexer().tokens(statement);
  if (is_temporal(tokens, scope.symbols)) {
    check_names(tokens, text.place, scope.symbols);
    property.goal.reason = "temporal properties are not supported";
    return property;
  }
  const std::string keyword = lower_ascii(tokens.front().text);
  if (!is_one_of(keyword, {"always", "never", "reachable"})) {
    const std::vector<std::string> forms{"always", "never", "reachable", "eventually"};
    throw InputError(
        text.place, quoted_text(statement) + " is not a property",
        near_miss(keyword, forms) ? did_you_mean(keyword, forms) : "write 'always P', 'never P' or 'reachable P'");
  }
  const Expr condition = Parser(scope, {std::string(trim(statement.substr(keyword.size()))), text.place}).condition();
  for_each_part(condition, [&](const Expr& part) {
    if (part->form != guarded::Form::local) return;
    throw InputError(
        text.place,
        quoted_text(scope.design.inputs[part->id].name) + " is an Environment variable, which has no value in a state",
        "copy it to a variable where it is read, and test that");
  });
  property.goal.form = keyword == "reachable" ? Form::reachable : Form::always;
  property.condition = keyword == "never" ? negation(condition) : condition;
  return property;
}

Property read_conflict(const Record& record, const Scope& scope) {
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
  return {{Form::unsupported,
           name.empty() ? "conflict " + single_line(controllers.text) : name,
           listed(parts),
           controllers.place,
           {},
           "Conflicts rows are not supported"}};
}

}  // namespace

std::vector<Property> read_properties(const Document& document, const Scope& scope) {
  std::vector<Property> properties{
      {{Form::safety, "safety", "no impossible or unhandled event, overflow, runtime error or deadlock"}}};
  std::unordered_set<std::string> names{"safety"};
  ErrorCollector errors;
  for (const Record& record : document[Reserved::properties]) {
    errors.attempt([&] {
      const engine::Goal& goal = properties.emplace_back(read_property(record, scope)).goal;
      if (!names.insert(goal.name).second)
        throw InputError(record["name"].place, "there is already a check called " + quoted_text(goal.name),
                         "rename this one");
    });
  }
  for (const Record& record : document[Reserved::conflicts]) {
    errors.attempt([&] { properties.push_back(read_conflict(record, scope)); });
  }
  errors.throw_if_any();
  return properties;
}

}  // namespace hanrei::tables
