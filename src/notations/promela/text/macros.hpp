#pragma once

#include <unordered_map>

#include "notations/promela/text/token.hpp"
#include "support/budget.hpp"

namespace hanrei::promela {

// Tokens of a model, counting those that macros and inlines give on the way.
inline constexpr std::size_t most_tokens = 4'000'000;

// Macros as C defines them.
class Macros {
 public:
  Macros(Sources& sources, const Budget& budget) : sources_(sources), budget_(budget) {}

  // What follows "#define", starting with the name.
  void define(std::span<const Token> line);
  void undefine(std::string_view name) { macros_.erase(name); }
  // Where it is defined, if it is.
  [[nodiscard]] std::optional<Position> find(std::string_view name) const;

  Tokens expand(std::span<const Token> text);

 private:
  struct Macro {
    Position at;
    std::optional<std::vector<std::string_view>> parameters;
    bool is_variadic = false;
    Tokens body;
    bool is_active = false;
  };

  // `input` is backwards. A token of kind `end` in it marks the end of the macro that it names.
  const Token* peek(Tokens& input);
  Token take(Tokens& input);
  std::vector<Tokens> take_arguments(const Token& name, const Macro& macro, Tokens& input);
  Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments);
  void paste(Tokens& left, const Tokens& right);
  void count(std::size_t tokens, const Token& name);

  Sources& sources_;
  const Budget& budget_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::size_t produced_ = 0;
  int depth_ = 0;
};

}  // namespace hanrei::promela
