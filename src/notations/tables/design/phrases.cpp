#include "notations/tables/design/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "notations/tables/design/fault.hpp"
#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/document.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

bool has_symbol(const std::vector<Token>& tokens, Words symbols) {
  return std::ranges::any_of(
      tokens, [&](const Token& token) { return token.kind == Token::Kind::symbol && is_one_of(token.text, symbols); });
}

// Names and numbers with operators between them; a sentence has two words in a row.
bool is_shaped_like_expression(const std::vector<Token>& tokens) {
  const auto is_operand = [](const Token& token) {
    return token.kind != Token::Kind::symbol && token.kind != Token::Kind::end;
  };
  return std::ranges::adjacent_find(
             tokens, [&](const Token& a, const Token& b) { return is_operand(a) && is_operand(b); }) == tokens.end();
}

// The end of the machine's name and its index: the first dot that is not inside brackets or inside a longer name.
std::pair<std::size_t, std::size_t> find_receiver(const Text& text, const Design& design) {
  const std::string_view address = text.text;
  std::optional<std::size_t> found;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < design.machines.size(); ++i) {
    const std::string& name = names.emplace_back(design.machines[i].name);
    if (!address.starts_with(name) || (found && names[*found].size() > name.size())) continue;
    if (const std::string_view rest = trim(address.substr(name.size())); rest.starts_with('.') || rest.starts_with('['))
      found = i;
  }
  if (!contains(address, ".")) {
    throw InputError(text.place, quoted_text(address) + " does not name a machine and an event",
                     "write it as 'send Machine.event'");
  }
  if (!found) {
    const std::string_view typed = trim(address.substr(0, address.find_first_of(".[")));
    throw InputError(text.place, "unknown machine " + quoted_text(typed), did_you_mean(typed, names));
  }
  std::size_t end = names[*found].size();
  for (int depth = 0; end < address.size() && (depth > 0 || address[end] != '.'); ++end) {
    depth += address[end] == '[' ? 1 : address[end] == ']' ? -1 : 0;
  }
  if (end == address.size())
    throw InputError(text.place, "the index in " + quoted_text(address) + " is not followed by an event");
  return {*found, end};
}

std::optional<std::size_t> find_event(const Machine& machine, std::string_view name) {
  std::vector<std::size_t> by_alias;
  for (std::size_t i = 0; i < machine.events.size(); ++i) {
    if (machine.events[i].name == name) return i;
  }
  for (std::size_t i = 0; i < machine.events.size(); ++i) {
    if (std::ranges::count(names_in_label(machine.events[i].name), name) > 0) by_alias.push_back(i);
  }
  return by_alias.size() == 1 ? std::optional(by_alias.front()) : std::nullopt;
}

}  // namespace

Address read_address(const Text& text, const Design& design) {
  const auto [number, dot] = find_receiver(text, design);
  const Machine& machine = design.machines[number];
  Address address{number, text.text.substr(0, dot)};
  std::string_view name = trim(std::string_view(text.text).substr(dot + 1));
  auto event = find_event(machine, name);
  if (const std::size_t open = name.find('('); !event && open != std::string_view::npos && name.ends_with(')')) {
    address.arguments = list_items(name.substr(open + 1, name.size() - open - 2));
    name = trim(name.substr(0, open));
    event = find_event(machine, name);
  }
  if (!event) {
    std::vector<std::string> names;
    names.reserve(machine.events.size());
    for (const Event& known : machine.events) names.push_back(known.name);
    throw InputError(text.place, fmt::format("{} is not an event of {}", quoted_text(name), machine.name),
                     did_you_mean(name, names));
  }
  address.event = *event;
  return address;
}

void PhraseReader::Prose::add(const Text& text) {
  if (seen.insert(text.text).second) in_order.push_back(text);
}

Expr PhraseReader::guard(const Text& text, const Scope& scope) {
  if (const Text* meaning = symbols_.use_phrase(text.text)) {
    return Parser(scope, {bare_guard(meaning->text), meaning->place}).condition();
  }
  const bool has_parameters = scope.event != nullptr && !scope.event->parameters.empty();
  if (const auto known = free_choices_.find(text.text);
      known != free_choices_.end() && !has_parameters && !contains(text.text, "self")) {
    prose_guards_.add(text);
    return design_.inputs[known->second].local;
  }
  try {
    return Parser(scope, text).condition();
  } catch (const TooComplex&) {
    throw;
  } catch (const InputError&) {
    if (is_code_guard(text.text, scope)) throw;
  }
  prose_guards_.add(text);
  const auto [entry, is_new] = free_choices_.try_emplace(text.text);
  if (is_new) entry->second = design_.add_input(text.text, Input::Role::prose, boolean_domain());
  return design_.inputs[entry->second].local;
}

bool PhraseReader::is_code_guard(const std::string& text, const Scope& scope) const {
  constexpr std::size_t shortest_telling_name = 3;
  const std::vector<Token> tokens = symbols_.lexer().tokens(text);
  const bool compares = has_symbol(tokens, {"==", "!=", "=", "<", "<=", ">", ">="});
  if (!compares && !is_shaped_like_expression(tokens)) return false;
  const bool declares_data = std::ranges::count(design_.variables, Variable::Role::declared, &Variable::role) > 0 ||
                             std::ranges::count(design_.inputs, Input::Role::environment, &Input::role) > 0;
  if (declares_data && contains_any(text, {"==", "!=", "&&", "||"})) return true;
  std::vector<std::string> names = scope.visible_names();
  const auto is_known = [&](const Token& token) {
    return std::ranges::count(names, token.text) > 0 || symbols_.is_phrase(token.text);
  };
  if (std::ranges::any_of(tokens, is_known)) return true;
  names.insert(names.end(), {"else", "true", "false"});
  // Many words are one character away from a short name, so those names count only in a comparison.
  if (!compares)
    std::erase_if(names, [](const std::string& name) {
      return code_points(name).size() < (name.size() == display_width(name) ? 2 : shortest_telling_name);
    });
  return std::ranges::any_of(
      tokens, [&](const Token& token) { return token.kind == Token::Kind::word && near_miss(token.text, names); });
}

bool PhraseReader::is_code_action(const std::string& text) const {
  return symbols_.is_phrase(text) || is_send_shaped(text) || assigned_name(text);
}

// Does it end in ".event" or "::event", for an event of some machine?
bool PhraseReader::names_an_event(std::string_view text) const {
  const std::size_t cut = text.find_last_of(".:");
  if (cut == std::string_view::npos || cut == 0 || (text[cut] == ':' && text[cut - 1] != ':')) return false;
  const std::string_view name = text.substr(cut + 1, text.find('(', cut) - cut - 1);
  return std::ranges::any_of(design_.machines, [&](const Machine& machine) {
    return std::ranges::count(machine.events, name, &Event::name) > 0;
  });
}

void PhraseReader::add_action(const Text& text, const Scope& scope, Effect& effect) {
  expansions_ = 0;
  if (!symbols_.is_phrase(text.text) && add_reply(text, scope, effect)) return;
  if (is_code_action(text.text)) {
    add_code(text, scope, effect, 0);
    return;
  }
  const std::vector<Token> tokens = symbols_.lexer().tokens(text.text);
  if (symbols_.find(tokens.front().text) != nullptr && tokens[1].kind == Token::Kind::symbol &&
      contains_any(text.text, {"=", "++", "--"})) {
    add_code(text, scope, effect, 0);  // a variable with spaces in its name
    return;
  }
  if (const auto pieces = list_items(text.text);
      pieces.size() > 1 &&
      std::ranges::any_of(pieces, [&](const std::string& piece) { return is_code_action(piece); })) {
    for (const std::string& piece : pieces) add_action({piece, text.place}, scope, effect);
    return;
  }
  refuse_broken_code(text, scope);
  prose_actions_.add(text);
  effect.prose.push_back(text.text);
}

void PhraseReader::add_code(const Text& text, const Scope& scope, Effect& effect, int depth) {
  constexpr int deepest_phrase = 50;
  constexpr std::size_t most_actions = 1000;
  if (depth > deepest_phrase || ++expansions_ > most_actions || effect.actions.size() >= most_actions) {
    throw InputError(text.place, fmt::format("this comes to more than the limit of {} actions", most_actions),
                     depth > 0 ? "does a phrase of the Glossary refer to itself?" : "");
  }
  const bool is_own_meaning = depth > 0 && (is_send_shaped(text.text) || assigned_name(text.text));
  if (const Text* meaning = is_own_meaning ? nullptr : symbols_.use_phrase(text.text)) {
    for (const std::string& action : split_actions(meaning->text))
      add_code({action, meaning->place}, scope, effect, depth + 1);
  } else if (add_reply(text, scope, effect)) {
    return;
  } else if (const auto pieces = list_items(text.text); pieces.size() > 1) {
    for (const std::string& piece : pieces) add_code({piece, text.place}, scope, effect, depth + 1);
  } else if (is_send_shaped(text.text)) {
    effect.actions.emplace_back(send(text, scope));
  } else {
    effect.actions.emplace_back(Parser(scope, text).assignment());
  }
}

bool PhraseReader::add_reply(const Text& text, const Scope& scope, Effect& effect) const {
  Reply reply{.after = effect.actions.size(), .text = text};
  std::string_view rest = text.text;
  if (remove_prefix(rest, {"throws "})) {
    if (contains(rest, " ")) return false;
    reply.thrown = rest;
  } else if (remove_prefix(rest, {"returns "})) {
    try {
      reply.value = Parser(scope, {std::string(rest), text.place}).term();
    } catch (const InputError&) {
      // In a state table, "returns the coin" is prose like any other.
      if (scope.machine == nullptr && is_code_guard(std::string(rest), scope)) throw;
      return false;
    }
  } else {
    return false;
  }
  if (effect.reply && scope.machine == nullptr)
    throw InputError(
        text.place,
        fmt::format("a rule says both {} and {}", quoted_text(effect.reply->text.text), quoted_text(text.text)),
        "keep one of them");
  effect.reply = std::move(reply);
  effect.prose.push_back(text.text);
  return true;
}

void PhraseReader::refuse_broken_code(const Text& text, const Scope& scope) const {
  const std::vector<Token> tokens = symbols_.lexer().tokens(text.text);
  const auto refuse = [&](const std::string& way_out) {
    throw InputError(text.place, quoted_text(text.text) + " is shaped like code, but is no action",
                     way_out + ", or give it a meaning in the Glossary ('/' for none)");
  };
  if (names_an_event(text.text)) refuse("write 'send Machine.event'");
  if (tokens.front().text == "assert" && tokens[1].is("(")) refuse("write '[condition] ×', or a row of Properties");
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token& next = tokens[i + 1];
    if (token.kind != Token::Kind::word) continue;
    const Symbols::Symbol* symbol = symbols_.find(token.text);
    const bool has_dot = next.is("[") || (next.is(".") && tokens[i + 2].kind != Token::Kind::end);
    const bool is_send = lower_ascii(token.text) == "send" || (i == 0 && near_miss(token.text, {{"send"}}));
    if ((std::get_if<Symbols::MachineName>(symbol) != nullptr && has_dot) ||
        (is_send && has_symbol(tokens, {"."}) && !text.text.ends_with('.'))) {
      refuse("write 'send Machine.event'");
    }
    const bool is_known = symbol != nullptr || scope.parameter(token.text) != nullptr;
    if (is_known && next.kind == Token::Kind::symbol &&
        is_one_of(next.text, {"=", "==", "!=", "<", "<=", ">", ">=", "+", "+=", "-=", "["})) {
      refuse("write '[guard] name = value; name = value -> State'");
    }
  }
}

Send PhraseReader::send(const Text& text, const Scope& scope) {
  const Address address = read_address({std::string(trim(std::string_view(text.text).substr(4))), text.place}, design_);
  Machine& machine = design_.machines[address.machine];
  Event& event = machine.events[address.event];
  if (address.arguments.size() != event.parameters.size()) {
    throw InputError(
        text.place,
        fmt::format("{}.{} takes {}, not {}", machine.name, event.name, counted(event.parameters.size(), "argument"),
                    address.arguments.size()),
        event.parameters.empty() ? "parameters are declared in its table, as in 'coin(value: 10, 100)'" : "");
  }
  Send result{address.machine, Parser(scope, {address.receiver, text.place}).instance_of(machine), address.event};
  for (std::size_t i = 0; i < event.parameters.size(); ++i) {
    const Input& parameter = design_.inputs[event.parameters[i]];
    const guarded::FaultId fault = Fault{Fault::Form::argument, event.parameters[i]}.id();
    result.arguments.push_back(Parser(scope, {address.arguments[i], text.place}).stored(*parameter.domain, fault));
  }
  event.role = Event::Role::queued;
  return result;
}

}  // namespace hanrei::tables
