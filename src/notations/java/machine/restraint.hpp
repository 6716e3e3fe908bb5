#pragma once

#include <cstdint>
#include <string_view>

namespace hanrei::java {

// The numbers of classes, code and boot objects depend on the order in which they were first needed. Processes that
// exchange states must agree on them, so their searching threads add nothing to the Runtime while one of these lasts.
class Restraint {
 public:
  enum class Form : std::uint8_t {
    none,
    holds_back,  // what would add something throws Outdated
    only_looks   // it reads a state, and no other state will depend on what it saw
  };

  explicit Restraint(Form form);
  Restraint(const Restraint&) = delete;
  Restraint& operator=(const Restraint&) = delete;
  ~Restraint();

  // Of the calling thread.
  static Form current();
  // The same for steps that were held back for the same reason.
  static std::uint64_t last_need();
  // To be called before anything is added.
  static void ask_for(std::uint64_t need);
  static void ask_for(std::string_view name);
  static void ask_for(const void* subject) { ask_for(reinterpret_cast<std::uintptr_t>(subject)); }

 private:
  Form outer_;
};

}  // namespace hanrei::java
