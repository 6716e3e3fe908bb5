#include "notations/promela/text/macros.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/nesting.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using Kind = Token::Kind;

constexpr int deepest_arguments = 200;

}  // namespace

std::optional<Position> Macros::find(std::string_view name) const {
  const auto macro = macros_.find(name);
  return macro == macros_.end() ? std::nullopt : std::optional(macro->second.at);
}

void Macros::define(std::span<const Token> line) {
  Macro macro{line[0].at};
  std::size_t next = 1;
  if (next < line.size() && line[next].is("(") && !line[next].is_spaced) {
    auto& parameters = macro.parameters.emplace();
    for (++next; next < line.size() && !line[next].is(")"); ++next) {
      const bool follows_name = line[next - 1].kind == Kind::name;
      if (macro.is_variadic || (follows_name ? !line[next].is(",") : line[next].kind != Kind::name)) {
        if (macro.is_variadic || !line[next].is("..."))
          sources_.fail(line[next], quoted_text(line[next].text) + " cannot stand among the parameters of a macro");
        macro.is_variadic = true;
        if (!follows_name) parameters.emplace_back("__VA_ARGS__");
      } else if (!follows_name) {
        parameters.push_back(line[next].text);
      }
    }
    if (next++ == line.size()) sources_.fail(line[1], "the parameters of the macro are not closed", "add ')'");
  }
  macro.body.assign(line.begin() + static_cast<std::ptrdiff_t>(next), line.end());
  macros_.insert_or_assign(line[0].text, std::move(macro));
}

const Token* Macros::peek(Tokens& input) {
  for (; !input.empty() && input.back().kind == Kind::end; input.pop_back())
    macros_.at(input.back().text).is_active = false;
  return input.empty() ? nullptr : &input.back();
}

Token Macros::take(Tokens& input) {
  Token token = input.back();
  input.pop_back();
  if (token.kind != Kind::name) return token;
  const auto macro = macros_.find(token.text);
  token.is_final |= macro != macros_.end() && macro->second.is_active;
  return token;
}

Tokens Macros::expand(std::span<const Token> text) {
  Tokens input(text.rbegin(), text.rend());
  Tokens output;
  Token gap;  // what stood before the macros that have just been replaced
  while (peek(input) != nullptr) {
    Token token = take(input);
    token.starts_line |= gap.starts_line;
    token.is_spaced |= std::exchange(gap, {}).is_spaced;
    const auto found = token.kind == Kind::name && !token.is_final ? macros_.find(token.text) : macros_.end();
    if (found == macros_.end() || (found->second.parameters && (peek(input) == nullptr || !input.back().is("(")))) {
      if (token.is("__LINE__")) token = {Kind::number, sources_.keep(std::to_string(token.at.line)), token.at};
      output.push_back(token);
      continue;
    }
    Macro& macro = found->second;
    const Tokens body =
        substitute(token, macro, macro.parameters ? take_arguments(token, macro, input) : std::vector<Tokens>{});
    input.push_back({Kind::end, token.text});
    input.insert(input.end(), body.rbegin(), body.rend());
    if (!body.empty()) input.back().is_spaced = false;
    macro.is_active = true;
    gap = token;
  }
  return output;
}

std::vector<Tokens> Macros::take_arguments(const Token& name, const Macro& macro, Tokens& input) {
  const std::size_t wanted = macro.parameters ? macro.parameters->size() : 0;
  std::vector<Tokens> arguments(1);
  input.pop_back();
  for (int depth = 0;;) {
    if (peek(input) == nullptr)
      sources_.fail(name, "the arguments of the macro " + quoted_text(name.text) + " are not closed", "add ')'");
    Token token = take(input);
    count(1, name);
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    if (depth < 0) break;
    token.starts_line = false;
    if (depth == 0 && token.is(",") && (!macro.is_variadic || arguments.size() != wanted)) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  if (wanted == 0 && arguments.size() == 1 && arguments.front().empty()) arguments.clear();
  if (macro.is_variadic && arguments.size() + 1 == wanted) arguments.emplace_back();
  if (arguments.size() != wanted) {
    sources_.fail(name, fmt::format("the macro {} takes {}, not {}", quoted_text(name.text),
                                    counted(wanted, "argument"), arguments.size()));
  }
  return arguments;
}

Tokens Macros::substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments) {
  const Nesting nesting(depth_, deepest_arguments, [&] { sources_.fail(name, nested_past(deepest_arguments)); });
  const std::vector<std::string_view> parameters = macro.parameters.value_or(std::vector<std::string_view>{});
  const auto argument_at = [&](std::size_t i) -> const Tokens* {
    const auto found = i < macro.body.size() ? std::ranges::find(parameters, macro.body[i].text) : parameters.end();
    return found == parameters.end() ? nullptr : &arguments[found - parameters.begin()];
  };
  Tokens result;
  bool has_left = false;
  for (std::size_t i = 0; i < macro.body.size(); ++i) {
    Token token = macro.body[i];
    if (token.is("##")) continue;
    const bool is_pasted = i > 0 && macro.body[i - 1].is("##");
    token.written = std::exchange(token.at, name.at);
    token.macro = name.text;
    Tokens piece{token};
    if (const Tokens* quoted = token.is("#") ? argument_at(i + 1) : nullptr) {
      piece[0].kind = Kind::string;
      piece[0].text = sources_.keep('"' + replace_all(spelling_of(*quoted), "\"", "\\\"") + '"');
      count(piece[0].text.size(), name);
      ++i;
    } else if (const Tokens* argument = argument_at(i)) {
      piece = is_pasted || (i + 1 < macro.body.size() && macro.body[i + 1].is("##")) ? *argument : expand(*argument);
      if (!piece.empty()) piece[0].is_spaced = token.is_spaced;
    }
    count(piece.size() + 1, name);
    if (is_pasted && has_left) {
      paste(result, piece);
    } else {
      result.insert(result.end(), piece.begin(), piece.end());
      has_left = !piece.empty();
    }
  }
  count(1, name);
  return result;
}

void Macros::paste(Tokens& left, const Tokens& right) {
  if (right.empty()) {
    if (left.back().is(",")) left.pop_back();  // ", ## __VA_ARGS__"
    return;
  }
  const Token model = left.back();
  left.pop_back();
  count(model.text.size() + right[0].text.size(), model);
  for (const Token& joined :
       tokenize(sources_.keep(fmt::format("{}{}", model.text, right[0].text)), model.at.file, sources_)) {
    left.push_back({joined.kind, joined.text, model.at, false, model.is_spaced, false, model.macro, model.written});
  }
  left.insert(left.end(), right.begin() + 1, right.end());
}

void Macros::count(std::size_t tokens, const Token& name) {
  constexpr std::size_t tokens_per_check = 4096;
  if (produced_ / tokens_per_check != (produced_ + tokens) / tokens_per_check) budget_.check();
  produced_ += tokens;
  if (produced_ > most_tokens) {
    sources_.fail(name, fmt::format("macros expand past the limit of {} tokens", with_commas(most_tokens)),
                  "look for macros that each use the next several times");
  }
}

}  // namespace hanrei::promela
