#include "notations/tables/decisions/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/declarations.hpp"
#include "notations/tables/design/parser.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

DomainRef read_values(const std::string& values, const Place& place, const Scope& scope) {
  const std::size_t by = values.rfind(" by ");
  if (by == std::string::npos || !contains(values, "..")) {
    const bool is_one =
        !contains_any(values, {",", "..", "~", "〜", "{"}) && !is_one_of(key_of(values), {"bool", "boolean"});
    const Type type = read_type({is_one ? "{" + values + "}" : values, place}, scope);
    if (!type.dimensions.empty()) throw InputError(place, "an argument cannot be an array");
    return type.domain;
  }
  const Interval range = read_type({values.substr(0, by), place}, scope).domain->stored;
  const Integer step = Parser(scope, {values.substr(by + 4), place}).constant();
  if (step < 1 || range.size() / static_cast<std::uint64_t>(step) >= Domain::longest_list)
    throw InputError(place, fmt::format("the step must be positive, and give at most {} values", Domain::longest_list));
  std::vector<Integer> numbers{range.min};
  while (range.max - numbers.back() >= step) numbers.push_back(numbers.back() + step);
  return numbers_domain(std::move(numbers));
}

std::vector<std::string> compared_texts(const std::vector<Token>& tokens) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool is_compared = i > 0 && (tokens[i - 1].is("==") || tokens[i - 1].is("!=") || tokens[i - 1].is("="));
    if (tokens[i].kind == Token::Kind::quoted || (is_compared && tokens[i].kind == Token::Kind::word))
      texts.push_back(tokens[i].text);
  }
  return texts;
}

// Every text that a parameter could be compared with or assigned to.
DomainRef text_domain(const Document& document, const Design& design, const Symbols& symbols) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (symbols.find(name) == nullptr && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  const auto add_words = [&](const std::string& text) {
    std::ranges::for_each(compared_texts(symbols.lexer().tokens(text)), add);
  };
  for (const Variable& variable : design.variables) std::ranges::for_each(variable.domain->names, add);
  for (const Input& input : design.inputs) std::ranges::for_each(input.domain->names, add);
  for (const Record& record : document[Reserved::glossary]) add_words(record["meaning"].text);
  for (const RuleTable& table : document.rules) {
    for (const RuleTable::Line& line : table.lines) {
      for (const Text& stub : line.stubs) add_words(stub.text);
      for (const Text& entry : line.entries) {
        add_words(entry.text);
        if (line.band == Band::condition && rule_mark(entry.text) == RuleMark::none)
          std::ranges::for_each(list_items(entry.text), add);
      }
    }
  }
  for (const MachineTable& table : document.machines) {
    for (const auto& [key, cell] : table.cells) {
      for (const AlternativeText& alternative : cell.alternatives)
        std::ranges::for_each(alternative.guard.holds, add_words);
    }
  }
  add("null");
  add(std::string(other_value));
  return names_domain(std::move(names));
}

}  // namespace

std::vector<Parameter> read_arguments(const Text& text, const Scope& scope) {
  std::vector<std::pair<std::string, std::string>> written;
  const std::string groups = replace_all(text.text, "\n", ";");
  for (const std::string_view group : split(groups, ';')) {
    if (is_nothing(trim(group))) continue;
    written.emplace_back();
    for (std::string_view item : split(group, ',')) {
      const std::size_t sign = item.find_first_of(":=\"");
      if (sign != std::string_view::npos && item[sign] != '"') {
        if (!written.back().second.empty()) written.emplace_back();
        written.back().first = trim(item.substr(0, sign));
        item.remove_prefix(sign + 1);
      }
      written.back().second += (written.back().second.empty() ? "" : ", ") + std::string(trim(item));
    }
  }
  std::vector<Parameter> parameters;
  parameters.reserve(written.size());
  for (const auto& [name, values] : written) parameters.push_back({name, read_values(values, text.place, scope)});
  return parameters;
}

void add_parameters(std::span<const Parameter> parameters, const Document& document, Event& event, Design& design,
                    Symbols& symbols) {
  for (const auto& [name, domain] : parameters) {
    if (name.empty() || symbols.find(name) != nullptr ||
        Scope{design, symbols, nullptr, &event}.parameter(name) != nullptr)
      continue;
    if (contains(name, ".")) symbols.add_value_name(name);  // so that "order.total" is one word
    event.parameters.push_back(
        design.add_input(name, Input::Role::parameter, domain ? domain : text_domain(document, design, symbols)));
  }
}

}  // namespace hanrei::tables
