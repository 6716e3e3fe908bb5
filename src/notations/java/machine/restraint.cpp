#include "notations/java/machine/restraint.hpp"

#include <stdexcept>
#include <utility>

#include "notations/java/machine/endings.hpp"

namespace hanrei::java {
namespace {

struct Restrained {
  Restraint::Form form = Restraint::Form::none;
  std::uint64_t need = 0;
};

Restrained& this_thread() {
  thread_local Restrained restrained;
  return restrained;
}

}  // namespace

Restraint::Restraint(Form form) : outer_(std::exchange(this_thread().form, form)) {}

Restraint::~Restraint() { this_thread().form = outer_; }

Restraint::Form Restraint::current() { return this_thread().form; }

std::uint64_t Restraint::last_need() { return this_thread().need; }

void Restraint::ask_for(std::uint64_t need) {
  if (current() == Form::none) return;
  if (current() == Form::only_looks) throw std::logic_error("looking at a state has loaded something");
  this_thread().need = need;
  throw Outdated{};
}

void Restraint::ask_for(std::string_view name) { ask_for(std::hash<std::string_view>{}(name)); }

}  // namespace hanrei::java
