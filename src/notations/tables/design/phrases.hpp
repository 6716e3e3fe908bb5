#pragma once

#include <utility>

#include "notations/tables/design/parser.hpp"

namespace hanrei::tables {

// Gives a guard or an action its meaning: that of the Glossary, that of code, or none, as prose. Text that is shaped
// like code is never prose, so that a slip of the hand cannot turn into a proof.
class PhraseReader {
 public:
  PhraseReader(Design& design, Symbols& symbols) : design_(design), symbols_(symbols) {}

  Expr guard(const Text& text, const Scope& scope);
  void add_action(const Text& text, const Scope& scope, Effect& effect);

  // What was taken as prose since the last call, each once.
  std::vector<Text> take_prose_guards() { return take(prose_guards_); }
  std::vector<Text> take_prose_actions() { return take(prose_actions_); }

 private:
  struct Prose {
    std::vector<Text> in_order;
    std::unordered_set<std::string> seen;

    void add(const Text& text);
  };

  static std::vector<Text> take(Prose& prose) { return std::exchange(prose, {}).in_order; }
  [[nodiscard]] bool is_code_guard(const std::string& text, const Scope& scope) const;
  [[nodiscard]] bool is_code_action(const std::string& text) const;
  [[nodiscard]] bool names_an_event(std::string_view text) const;
  void add_code(const Text& text, const Scope& scope, Effect& effect, int depth);
  bool add_reply(const Text& text, const Scope& scope, Effect& effect) const;
  void refuse_broken_code(const Text& text, const Scope& scope) const;
  Send send(const Text& text, const Scope& scope);

  Design& design_;
  Symbols& symbols_;
  std::unordered_map<std::string, std::uint32_t> free_choices_;
  Prose prose_guards_;
  Prose prose_actions_;
  std::size_t expansions_ = 0;
};

// The machine and the event that "M.event" names, with what stands between and after them.
struct Address {
  std::size_t machine = 0;
  std::string receiver;  // "M" or "M[i]"
  std::size_t event = 0;
  std::vector<std::string> arguments;
};

Address read_address(const Text& text, const Design& design);

}  // namespace hanrei::tables
