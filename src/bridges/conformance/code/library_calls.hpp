#pragma once

#include "bridges/conformance/code/flow.hpp"

// Which calls of the JDK can be left out, or given other values, without losing an exception or a call of the user's
// code.
namespace hanrei::conformance {

bool is_buffer(std::string_view type);
// A collection, a text buffer or an atomic number.
bool is_container(std::string_view type);
// Whatever a container holds or lacks, it changes nothing, and fails only on null or on a wrong format.
bool only_reads(const Method& called);
bool only_prints(const Method& called);
bool may_ask_for_text(const Method& called);
bool changes_container(const Method& called);
// It changes a container, and can fail only on what that does not tolerate.
bool changes_safely(const Method& called);

struct Tolerance {
  bool is_known = false;  // it has no bound, and no order that its members must fit
  bool refuses_null = false;
  bool hashes = false;
};
Tolerance tolerance_of(std::string_view container);

// What the instructions of one method show about the operands of a call.
class Evidence {
 public:
  Evidence(const CodeBase& code, const Method& method) : operands(method), code_(code), method_(method) {}

  [[nodiscard]] bool is_never_null(std::size_t call, std::size_t slot) const;
  // A string, a box or a constant of an enum, whose hashCode() is the JDK's.
  [[nodiscard]] bool is_plain_key(std::size_t call, std::size_t slot) const;
  // It takes no format, or a constant one that fits its arguments.
  [[nodiscard]] bool formats_safely(std::size_t call, const Method& called) const;
  // Of merge(): the function only does arithmetic.
  [[nodiscard]] bool merges_safely(std::size_t call) const;
  // Of iterator(): its loop calls nothing that could change the collection.
  [[nodiscard]] bool iterates_safely(std::size_t call) const;

  const Operands operands;

 private:
  [[nodiscard]] std::string_view type_given_by(std::size_t source) const;
  [[nodiscard]] std::vector<std::string_view> types_in_array(std::size_t call, std::size_t slot) const;

  const CodeBase& code_;
  const Method& method_;
};

}  // namespace hanrei::conformance
