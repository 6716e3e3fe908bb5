#pragma once

#include <bit>

#include "notations/java/machine/machine.hpp"

// Methods that are written in C++, whether or not the class has them as native.
namespace hanrei::java {

template <typename T>
Slot slot_of(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<Slot>(value);
  } else if constexpr (sizeof(T) == 8) {
    return static_cast<Slot>(value);
  } else {
    return static_cast<std::uint32_t>(value);
  }
}

// A native that does nothing returns zero or null. If something of the Machine gives false, it must return at once.
struct Call {
  enum class Sequel : std::uint8_t { returns, returns_and_pauses, runs_bytecode, has_called };

  Machine& vm;
  const Method& method;
  Slot* arguments;
  Slot result = 0;
  Sequel sequel = Sequel::returns;
  std::uint8_t frame_flags = 0;  // for the bytecode, if that runs

  // By slots: the receiver is the first, and a long or a double takes two.
  [[nodiscard]] Ref ref(std::size_t slot) const { return static_cast<Ref>(arguments[slot]); }
  [[nodiscard]] std::int32_t int32(std::size_t slot) const { return static_cast<std::int32_t>(arguments[slot]); }
  [[nodiscard]] std::int64_t int64(std::size_t slot) const { return static_cast<std::int64_t>(arguments[slot]); }
  [[nodiscard]] double float64(std::size_t slot) const { return std::bit_cast<double>(arguments[slot]); }
  [[nodiscard]] std::string text(std::size_t slot) const { return vm.text_of(ref(slot)); }
  [[nodiscard]] const Class& type(std::size_t slot) const { return vm.mirrored(ref(slot)); }

  // The class of the method that calls it.
  [[nodiscard]] const Class& caller() const { return *vm.frames().back().code->method->owner; }

  // The type must be as wide as the method's result.
  template <typename T>
  void give(T value) {
    result = slot_of(value);
  }
  // The method's own bytecode runs after all.
  void decline() { sequel = Sequel::runs_bytecode; }
  // The same, in a frame that is Frame::quiet.
  void run_quietly() {
    frame_flags = Frame::quiet;
    decline();
  }
  // Another method runs in its place, as part of the program: it may wait, choose and race. It must give the same kind
  // of result. An Assembler can write one that does more around the call.
  void continue_as(const Method& other, std::span<const Slot> other_arguments);
};

class Natives {
 public:
  // `method` is "name" for every overload, "name(descriptor)result" for one, or "*" for each that is not a constructor
  // or initialiser. Of several that fit, the last wins. `owner` must be a literal.
  void add(std::string_view owner, std::string_view method, Native native);
  void add(std::string_view owner, std::initializer_list<std::string_view> methods, const Native& native);
  // They do nothing.
  void ignore(std::string_view owner, std::initializer_list<std::string_view> methods);
  // They run quietly. That is right for the JDK's caches and bookkeeping, and for nothing that the program can share.
  void silence(std::string_view owner, std::initializer_list<std::string_view> methods);
  void give(std::string_view owner, std::initializer_list<std::string_view> methods, Slot result);

  void attach(Class& type) const;

  // Makes an access method of VarHandle for one call site's descriptor.
  std::function<Native(std::string_view name, std::string_view descriptor)> variable_access;

 private:
  std::unordered_map<std::string_view, std::vector<std::pair<std::string, Native>>> by_owner_;
};

}  // namespace hanrei::java
