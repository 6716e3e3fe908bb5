#pragma once

#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

// The Promela for a system's names and expressions. Every name gets a prefix or a suffix, so that none can be a word
// of Promela or of the C that SPIN generates; a name that is not ASCII is numbered.
class PromelaTerms {
 public:
  explicit PromelaTerms(const System& system);

  [[nodiscard]] const std::string& variable(std::uint32_t id) const { return variables_[id]; }
  [[nodiscard]] std::string element(std::uint32_t id, const Expr& index) const;
  [[nodiscard]] const std::string& machine(std::size_t number) const { return machines_[number]; }
  [[nodiscard]] std::string channel(std::size_t machine, const Expr& instance) const;
  // A channel has no way to take an event from the middle, so a machine that defers keeps its queue in an array.
  [[nodiscard]] bool uses_channel(std::size_t machine) const { return uses_channel_[machine]; }
  [[nodiscard]] std::string message(std::size_t machine, const Expr& code) const;
  // The expression, by name if it is a constant of this variable's type.
  [[nodiscard]] std::string value(std::uint32_t variable, const Expr& stored) const;
  [[nodiscard]] std::string expression(const Expr& expression, int outer_precedence = 0) const;
  // The #define lines for states, named values and events.
  [[nodiscard]] const std::string& definitions() const { return definitions_; }

  std::string identifier(std::string_view prefix, std::string_view name);

 private:
  std::string define(std::string_view prefix, const std::string& name, Integer value);
  [[nodiscard]] std::string operation(const Expr& expression, int outer_precedence) const;

  const System& system_;
  std::set<std::string> taken_;
  std::string definitions_;
  std::vector<std::string> variables_;
  std::vector<std::vector<std::string>> values_;  // by variable
  std::vector<std::string> machines_;
  std::vector<bool> uses_channel_;
  std::vector<std::vector<std::string>> messages_;
  std::map<std::uint32_t, std::size_t> channel_lengths_;  // variable to machine
};

// True where the expression can be worked out without a fault.
Expr is_defined(const Expr& expression);

std::string promela_type(Interval range);
std::string promela_comment(std::string_view text);

}  // namespace hanrei::tables
