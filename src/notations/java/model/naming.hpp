#pragma once

#include <map>

#include "notations/java/machine/machine.hpp"

// A machine's state in the user's words. Nothing here runs Java code.
namespace hanrei::java {

// `kind` is that of a field.
std::string value_text(Machine& vm, Slot value, char kind);

// What the static fields of the user's classes lead to, as far as is worth showing.
class Names {
 public:
  explicit Names(Machine& vm);

  // "Main.accounts[0]", or else what kind of thing it is: "an Account".
  [[nodiscard]] std::string of(Ref object) const;
  // Whether `values` has its fields or elements.
  [[nodiscard]] bool shows(Ref object) const;

  std::vector<engine::NamedValue> values;

 private:
  void add(std::string name, Slot value, char kind);
  void open(Ref object);

  Machine& vm_;
  std::map<Ref, std::string> paths_;
  std::vector<Ref> queue_;
  std::size_t opened_ = 0;
};

struct Standstill {
  std::string message;
  std::vector<engine::Remark> remarks;  // one for each thread
};

// Of a state in which no thread can go on.
Standstill describe_standstill(Machine& vm);

}  // namespace hanrei::java
