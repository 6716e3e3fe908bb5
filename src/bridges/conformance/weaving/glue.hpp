#pragma once

#include "bridges/conformance/weaving/idioms.hpp"
#include "bridges/conformance/weaving/weave.hpp"

namespace hanrei::conformance {

// Writes the classes that the user's are joined to: the way to the monitor, stubs, stand-ins and the driver. The
// members that take a CodeWriter add calls of those to other code.
class Glue {
 public:
  static constexpr std::string_view driver_name = "hanrei/Driver";

  Glue(const Binding& binding, Maker& maker, Weave& weave);

  static void pass_site(CodeWriter& out, std::size_t site);
  // The arguments are in their slots.
  void enter(CodeWriter& out, std::size_t number, const Class& receiver) const;
  // The result, or the exception, stays on the stack.
  static void leave(CodeWriter& out, std::string_view type, bool throws);
  // The object in slot zero is now the one to observe, if it is of a class that is observed.
  void watch_this(CodeWriter& out, const Class& type) const;

  // In place of a call. `result` and `element` are what the caller takes the result for, if it is known.
  void call_stub(CodeWriter& out, Stub stub, std::string_view result, std::string_view element);
  void push(CodeWriter& out, const Recipe& recipe);

  // The names and bytes of the classes.
  std::vector<std::pair<std::string, std::string>> finish() &&;

 private:
  void define(const std::string& name, std::string_view descriptor, const std::function<void(CodeWriter&)>& body);
  void define_senders();
  void define_endings();
  void define_observer(std::size_t number);
  void define_stub(std::size_t number);
  std::string stand_in(const Class& type, const std::string& name);
  std::string driver();
  void drive(CodeWriter& out, std::size_t number);
  void push_whether_unobserved(CodeWriter& out, const Method& method, const Class& receiver) const;
  void watch(CodeWriter& out, const Class& type, unsigned slot) const;

  const Binding& binding_;
  const CodeBase& code_;
  Maker& maker_;
  Weave& weave_;
  ClassWriter writer_;
  std::map<std::pair<const Method*, std::string>, std::size_t> stub_numbers_;
  std::vector<const Class*> stand_ins_;
};

}  // namespace hanrei::conformance
