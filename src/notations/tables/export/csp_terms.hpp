#pragma once

#include <utility>

#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

// What each variable and local stands for at one point of a step, as a CSPm term that needs no brackets. A queue is
// one sequence of events, under the variable for its length.
struct CspScope {
  std::map<std::uint32_t, std::string> variables;
  std::map<std::uint32_t, std::string> locals;
};

// The CSPm for a design's names and expressions. Every value is a number, and a name that is not ASCII is numbered.
class CspTerms {
 public:
  explicit CspTerms(const Design& design);

  std::string identifier(std::string_view name);
  // The parameters of the design's processes.
  [[nodiscard]] const CspScope& state() const { return state_; }
  [[nodiscard]] const std::string& input(std::uint32_t number) const { return inputs_[number]; }
  [[nodiscard]] const std::string& machine(std::size_t number) const { return machines_[number]; }
  [[nodiscard]] const std::string& channel(std::size_t machine, std::size_t event) const {
    return channels_[machine][event];
  }
  // The named values and the channels of the events.
  [[nodiscard]] const std::string& declarations() const { return declarations_; }
  // Of those functions that a term has used.
  [[nodiscard]] std::string functions() const;

  std::string number(const Expr& expression, const CspScope& scope);
  std::string truth(const Expr& expression, const CspScope& scope);
  // By name if it is a constant of this variable's type.
  std::string value(std::uint32_t variable, const Expr& stored, const CspScope& scope);
  std::string event(const Send& send, const CspScope& scope);
  // Of a variable that has several; otherwise the variable itself.
  std::string element(std::uint32_t variable, const Expr& index, const CspScope& scope);
  std::string with_element(std::uint32_t variable, const Expr& index, const std::string& value, const CspScope& scope);
  std::string call(std::string_view function, const std::vector<std::string>& arguments);

  // Whether a term since the last call may pass the 32 bits that FDR computes in.
  bool take_wide() { return std::exchange(is_wide_, false); }

 private:
  void declare_channels(const Machine& machine);
  std::string operation(const Expr& expression, const CspScope& scope);
  [[nodiscard]] bool is_array(std::uint32_t variable) const;

  const Design& design_;
  std::set<std::string> taken_;
  std::set<std::string, std::less<>> called_;
  CspScope state_;
  std::vector<std::vector<std::string>> values_;  // by variable
  std::vector<std::string> inputs_;
  std::vector<std::string> machines_;
  std::vector<std::vector<std::string>> channels_;
  std::string declarations_;
  bool is_wide_ = false;
};

std::string csp_comment(std::string_view text);
std::string csp_set(Interval range);
// "NAME(a, b)" with the variables of the scope, or "NAME" if there are none.
std::string csp_process(const std::string& name, const CspScope& scope);

}  // namespace hanrei::tables
