#include "notations/promela/syntax/reading.hpp"

#include <fmt/format.h>

#include <ranges>

#include "support/suggestion.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {

void Reading::open_scope() {
  scopes_.emplace_back();
  path_.push_back(++opened_);
}

void Reading::close_scope() {
  scopes_.pop_back();
  path_.pop_back();
}

void Reading::declare(const Token& name, Symbol symbol) {
  const auto [entry, is_new] = scopes_.back().emplace(name.text, std::pair(std::move(symbol), name.at));
  if (is_new) return;
  tokens.fail(
      name,
      fmt::format("{} is also declared at {}", quoted_text(name.text), spec.sources.line_of(entry->second.second)),
      "rename one of them");
}

const Symbol* Reading::lookup(std::string_view name) const {
  for (const Scope& scope : scopes_ | std::views::reverse) {
    if (const auto entry = scope.find(name); entry != scope.end()) return &entry->second.first;
  }
  return nullptr;
}

void Reading::fail_on_unknown(const Token& name) const {
  std::vector<std::string> known;
  for (const Scope& scope : scopes_ | std::views::reverse) {
    for (const auto& entry : scope) known.emplace_back(entry.first);
  }
  tokens.fail(name, quoted_text(name.text) + " is not declared",
              near_miss(name.text, known) ? did_you_mean(name.text, known) : "declare it before this");
}

}  // namespace hanrei::promela
