#pragma once

#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "notations/java/classfile/class_file.hpp"
#include "notations/java/classfile/descriptor.hpp"
#include "notations/java/input/program.hpp"

// Loaded classes, and the objects made of them. All searching threads share the classes.
namespace hanrei::java {

// An object's number in one machine; zero is null.
using Ref = std::uint32_t;
// A local or an operand. A narrow value has zeros above it, and a wide one lies in the first of its two slots.
using Slot = std::uint64_t;

struct Assembly;
struct Call;
struct Class;
struct Code;

using Native = std::function<void(Call&)>;

// Written under the runtime's lock or in one direction only, and read by any thread without a lock.
template <typename T>
class Published {
 public:
  Published() = default;
  Published(const Published& other) : value_(other.get()) {}
  Published& operator=(const Published&) = delete;
  ~Published() = default;

  [[nodiscard]] T get() const { return value_.load(std::memory_order_acquire); }
  void set(T value) const { value_.store(value, std::memory_order_release); }

 private:
  mutable std::atomic<T> value_{};
};

// The worst that has been seen done to a field of an object that threads share. See Runtime::learn.
enum class Sharing : std::uint8_t { constant, written, racy };

struct Field {
  const Class* owner = nullptr;
  const Class* holder = nullptr;  // the type of the objects that have it: the owner, or that of its statics
  std::string_view name;
  std::string_view descriptor;
  const Member* member = nullptr;  // null if it is the machine's own
  std::uint32_t offset = 0;        // in bytes, from Object::data()
  std::uint16_t access = 0;
  char kind = 'I';
  bool is_cache = false;  // the JDK races on it on purpose
  Published<Sharing> sharing;
  Published<bool> is_watched;  // a property names it

  [[nodiscard]] bool is(std::uint16_t flags) const { return (access & flags) != 0; }
  [[nodiscard]] unsigned size() const { return 4 * slots_of(kind); }
};

struct Method {
  const Class* owner = nullptr;
  std::string_view name;
  std::string_view descriptor;
  const Member* member = nullptr;  // null if the machine made it; no stack trace shows such a method
  std::uint16_t access = 0;
  std::uint16_t argument_slots = 0;  // with the receiver
  char result = 'V';
  Native native;  // runs in its place
  std::shared_ptr<const Assembly> assembly;
  Published<const Code*> code;
  Published<const Code*> plain_code;  // the same, if a call need do nothing but push a frame

  [[nodiscard]] bool is(std::uint16_t flags) const { return (access & flags) != 0; }
  // "java.util.HashMap.put"
  [[nodiscard]] std::string title() const;
};

struct Class {
  std::vector<const Class*> ancestors;  // from Object down to itself; an interface has only Object
  std::size_t depth = 0;                // its position among them
  char element = 0;                     // the kind of an array's elements
  char primitive = 0;                   // the letter of a primitive type or void
  std::uint8_t element_size = 0;
  Origin origin = Origin::jdk;
  std::uint16_t access = 0;
  bool is_hidden = false;         // a lambda's
  bool tolerates_races = false;   // on arrays, as java.util.concurrent does
  Published<bool> is_ready;       // it is initialised in every state
  std::uint32_t id = 0;           // see Runtime::class_with_id
  std::uint32_t size = 0;         // of an instance's fields, in bytes
  std::string name;               // "java/lang/String", "[I", "int"
  std::string_view container;     // where its file was found
  std::string_view bytes;         // of its file
  std::optional<ClassFile> file;  // none for arrays, primitives and lambdas
  const Class* super = nullptr;
  const Class* component = nullptr;
  std::vector<const Class*> interfaces;      // those that it names
  std::vector<const Class*> all_interfaces;  // and all that it inherits
  std::vector<Field> fields;                 // that it declares; an array has one, which stands for every element
  std::vector<Method> methods;
  std::vector<const Field*> layout;        // the fields of an instance, the inherited ones first
  std::vector<std::uint32_t> ref_offsets;  // of those that are references
  // Its static fields are those of one object, which begins with the state of its initialisation.
  std::unique_ptr<Class> statics_type;
  Ref statics = 0;
  const Method* static_initialiser = nullptr;
  Published<const Method*> initialiser;
  Published<const Class*> array;
  Published<Ref> mirror;

  [[nodiscard]] bool is(std::uint16_t flags) const { return (access & flags) != 0; }
  [[nodiscard]] bool is_jdk() const { return origin == Origin::jdk; }
  [[nodiscard]] bool extends(const Class& other) const {
    return this == &other || (other.depth < ancestors.size() && ancestors[other.depth] == &other);
  }
  // Whether its instances are instances of the other.
  [[nodiscard]] bool is_a(const Class& other) const { return extends(other) || implements_or_covaries(other); }
  [[nodiscard]] bool implements_or_covaries(const Class& other) const;
  [[nodiscard]] std::string descriptor() const;
  [[nodiscard]] std::string_view package() const;

  // Null if there is none. The last two search its supertypes, as resolution does.
  [[nodiscard]] const Method* own_method(std::string_view method, std::string_view type) const;
  [[nodiscard]] const Method* find_method(std::string_view method, std::string_view type) const;
  [[nodiscard]] const Field* find_field(std::string_view field, std::string_view type = {}) const;
  // What a virtual call runs on an instance of this class.
  [[nodiscard]] const Method& select(const Method& called) const;
};

// The fields or elements follow it. A field takes four bytes or eight.
struct Object {
  static constexpr std::uint8_t present = 1;
  static constexpr std::uint8_t owned = 2;   // it is this machine's own copy, and no stored state has it
  static constexpr std::uint8_t shared = 4;  // a static field or a started thread has led to it

  const Class* type = nullptr;
  std::uint32_t size = 0;    // of the data, padded to eight bytes
  std::uint32_t length = 0;  // of an array
  std::uint32_t hash = 0;
  std::uint16_t entries = 0;  // into its monitor
  std::uint8_t owner = 0;     // of its monitor: a thread's number plus one
  std::uint8_t flags = present;

  [[nodiscard]] bool is_shared() const { return (flags & shared) != 0; }
  [[nodiscard]] std::size_t total_size() const { return sizeof(Object) + size; }
  [[nodiscard]] const char* data() const { return reinterpret_cast<const char*>(this + 1); }
  char* data() { return reinterpret_cast<char*>(this + 1); }

  template <typename T>
  [[nodiscard]] T get(std::size_t offset) const {
    T value;
    std::memcpy(&value, data() + offset, sizeof value);
    return value;
  }
  template <typename T>
  void put(std::size_t offset, T value) {
    std::memcpy(data() + offset, &value, sizeof value);
  }
  // A field, or an element with `width` as its size. A byte or a short keeps its sign.
  [[nodiscard]] Slot load(std::size_t offset, char kind, unsigned width) const;
  void store(std::size_t offset, unsigned width, Slot value) { std::memcpy(data() + offset, &value, width); }

  // Visits the offset of each reference.
  template <typename Visit>
  void for_each_ref(const Visit& visit) const {
    if (type->element == 'L') {
      for (std::uint32_t i = 0; i < length; ++i) visit(4 * i);
    } else {
      for (const std::uint32_t offset : type->ref_offsets) visit(offset);
    }
  }
};

}  // namespace hanrei::java
