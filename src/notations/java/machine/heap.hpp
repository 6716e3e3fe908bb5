#pragma once

#include "notations/java/machine/runtime.hpp"

namespace hanrei::java {

// One machine's objects. Those of the boot heap and of the state that it started from are copied when first written.
class Heap {
 public:
  static constexpr Ref first_own = 1U << 21U;  // those below are the boot heap's
  static constexpr Ref most_objects = 1U << 24U;
  static constexpr std::size_t most_bytes = std::size_t{1} << 29U;

  struct Change {
    Ref ref;
    const Object* before;
  };

  Heap(Runtime& runtime, bool is_booting) : runtime_(runtime), is_booting_(is_booting) {}

  // Null for the null reference, and for a boot object that at() has not met.
  [[nodiscard]] const Object* const* table() const { return table_.data(); }
  // Not for the null reference.
  const Object& at(Ref ref) { return table_[ref] != nullptr ? *table_[ref] : fetch(ref); }
  Object& writable(Ref ref) {
    const Object& object = at(ref);
    return (object.flags & Object::owned) != 0 ? const_cast<Object&>(object) : copy(ref);
  }
  // Throws Unsupported past the limits.
  Ref allocate(const Class& type, std::size_t size, std::uint32_t length);
  // Marks it, and all that it leads to.
  void share(Ref ref);

  [[nodiscard]] bool is_due_for_collection() const { return arena_.used() > collect_at_; }
  // No object changes its number.
  void collect(std::vector<Ref> roots);

  // Takes back every change since start_from().
  void undo();
  // Its own objects are those that it had, up to `kept`, and then these. No overlay is left.
  void start_from(std::span<const Object* const> objects, std::size_t kept = 0);
  void overlay(Ref ref, const Object& version);
  // The boot heap's own version.
  const Object& original(Ref ref);

  // To objects that it did not allocate itself.
  [[nodiscard]] std::span<const Change> changes() const { return changes_; }
  // Some may come twice.
  [[nodiscard]] std::vector<Ref> changed_boot_objects() const;
  [[nodiscard]] Ref end() const { return end_; }

 private:
  static constexpr std::size_t least_between_collections = std::size_t{4} << 20U;

  const Object& fetch(Ref ref);
  Object& copy(Ref ref);

  Runtime& runtime_;
  bool is_booting_;
  Reserved<const Object*> table_{first_own + most_objects};
  Reserved<const Object*> originals_{first_own};
  std::uint32_t boot_version_ = 0;
  Arena arena_;
  Arena spare_;
  std::size_t collect_at_ = least_between_collections;
  Ref inherited_end_ = first_own;
  Ref end_ = first_own;
  std::vector<Ref> free_;
  std::vector<Change> changes_;
  std::vector<Ref> fetched_;
  std::vector<Change> overlaid_;
  std::vector<Ref> pending_;
};

}  // namespace hanrei::java
