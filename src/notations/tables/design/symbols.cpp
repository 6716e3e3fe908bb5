#include "notations/tables/design/symbols.hpp"

#include "notations/tables/layout/cell_line.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {

namespace {

// Letter case, a closing stop and the long-vowel mark (ヒータ, ヒーター) make no other phrase.
std::string phrase_key(std::string_view text) {
  remove_suffix(text, {".", "。"});
  return replace_all(lower_ascii(text), "ー", "");
}

}  // namespace

bool Symbols::is_phrase(const std::string& text) const { return phrase_numbers_.contains(phrase_key(text)); }

void Symbols::declare(const Text& name, const Symbol& symbol) {
  if (is_one_of(lower_ascii(name.text), {"true", "false", "self", "and", "or", "not", "else", "send"})) {
    throw InputError(name.place, quoted_text(name.text) + " is a word of the language", "choose another name");
  }
  const auto [entry, is_new] = symbols_.try_emplace(name.text, symbol, name.place);
  if (!is_new) {
    throw InputError(name.place, quoted_text(name.text) + " is already declared at " + entry->second.second.cell,
                     "give each table, variable and constant a name of its own");
  }
  names_.push_back(name.text);
  lexer_.learn(name.text);
}

void Symbols::define_phrase(const Text& phrase, const Text& meaning) {
  for (const std::string& form : {bare_action(phrase.text), bare_guard(phrase.text)}) {
    const auto [entry, is_new] = phrase_numbers_.try_emplace(phrase_key(form), phrases_.size());
    if (entry->second != phrases_.size() && phrases_[entry->second].meaning.text != meaning.text) {
      throw InputError(phrase.place,
                       quoted_text(form) + " already has a meaning at " + phrases_[entry->second].phrase.place.cell);
    }
    lexer_.learn(form);
  }
  phrases_.push_back({phrase, meaning});
}

void Symbols::add_value_name(const std::string& name) {
  value_names_.insert(name);
  lexer_.learn(name);
}

Symbols Symbols::constants() const {
  Symbols result;
  for (const std::string& name : names_) {
    const auto& [symbol, place] = symbols_.at(name);
    if (std::holds_alternative<Constant>(symbol)) result.declare({name, place}, symbol);
  }
  return result;
}

const Symbols::Symbol* Symbols::find(const std::string& name) const {
  const auto entry = symbols_.find(name);
  return entry == symbols_.end() ? nullptr : &entry->second.first;
}

const Text* Symbols::use_phrase(const std::string& text) {
  const auto entry = phrase_numbers_.find(phrase_key(text));
  if (entry == phrase_numbers_.end()) return nullptr;
  phrases_[entry->second].used = true;
  return &phrases_[entry->second].meaning;
}

const Input* Scope::parameter(std::string_view name) const {
  for (std::size_t i = 0; event != nullptr && i < event->parameters.size(); ++i) {
    if (const Input& input = design.inputs[event->parameters[i]]; input.name == name) return &input;
  }
  return nullptr;
}

std::vector<std::string> Scope::visible_names() const {
  std::vector<std::string> names = symbols.names();
  for (std::size_t i = 0; event != nullptr && i < event->parameters.size(); ++i) {
    names.push_back(design.inputs[event->parameters[i]].name);
  }
  if (machine != nullptr && machine->has_instances) names.emplace_back("self");
  return names;
}

}  // namespace hanrei::tables
