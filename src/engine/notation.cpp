#include "engine/notation.hpp"

#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::engine {

std::vector<std::string> Request::values_of(std::string_view name) const {
  std::vector<std::string> values;
  for (const NamedValue& given : settings) {
    if (given.name == name) values.push_back(given.value);
  }
  return values;
}

std::optional<std::string> Request::setting(std::string_view name) const {
  const std::vector<std::string> values = values_of(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

void fail_in_expression(const std::string& expression, const InputError& error) {
  throw InputError({}, "in " + quoted_text(expression) + ": " + error.what());
}

std::vector<std::size_t> select_goals(std::span<const Goal> goals, std::span<const std::string> names) {
  std::vector<std::string> known;
  for (const Goal& goal : goals) known.push_back(goal.name);
  std::vector<std::string> wanted;
  for (const std::string& name : names) {
    if (std::ranges::count(known, wanted.emplace_back(single_line(normalize(name)))) > 0) continue;
    throw InputError({}, "there is no property called " + quoted_text(name), did_you_mean(name, known));
  }
  std::vector<std::size_t> selected;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (names.empty() || std::ranges::count(wanted, known[i]) > 0) selected.push_back(i);
  }
  return selected;
}

}  // namespace hanrei::engine
