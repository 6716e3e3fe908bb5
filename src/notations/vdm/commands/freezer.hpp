#pragma once

#include "notations/vdm/compiler/program.hpp"
#include "notations/vdm/machine/world.hpp"
#include "values/store.hpp"

namespace hanrei::vdm::exec {

// Interns worlds, so that a state is one number, and brings them back. A cell remembers what it was interned as, so the
// work for a step is in what the step changed.
class Freezer {
 public:
  using Frozen = values::Value;

  Freezer(Program& program, const Budget& budget) : program_(program), store_(budget) {}

  // With `source`, every thread but `changed` is as it was in that state.
  std::uint64_t freeze(const World& world, std::optional<std::uint64_t> source = {}, std::size_t changed = 0);
  // With `changed`, the other threads are taken to be right already.
  void thaw(std::uint64_t state, World& world, std::optional<std::size_t> changed = {});
  // What all threads have in common, and each thread.
  [[nodiscard]] values::Values common_parts(std::uint64_t state) const;
  [[nodiscard]] values::Values threads_of(std::uint64_t state) const;
  [[nodiscard]] bool has_ended(Frozen thread) const { return store_.items(thread)[0].number() == 0; }
  // The state `donor`, but with every thread except one as it is in `state`.
  std::uint64_t with_other_threads(std::uint64_t donor, std::size_t kept, std::uint64_t state);

  // As engine::TreeCourier has them. A node is the number of a state, or of a part of one.
  void open(std::uint64_t node, std::vector<std::uint64_t>& content, std::vector<std::uint64_t>& children) const;
  std::uint64_t assemble(std::span<const std::uint64_t> content, std::span<const std::uint64_t> children);

 private:
  [[nodiscard]] values::Values parts_of(std::uint64_t state) const;
  // Of the items that have been pushed from `first` on.
  Frozen make(std::size_t first, std::uint32_t tag = 0);
  void push_number(std::size_t number) { pending_.push_back(values::integer(static_cast<std::int64_t>(number))); }
  void push(const Value& value, int depth = 0);
  void push_thread(const Thread& thread, bool is_main);
  Value thawed(Frozen frozen);
  void thaw_thread(Frozen frozen, Thread& thread);

  Program& program_;
  values::Store store_;
  std::vector<Frozen> pending_;
  std::vector<Value> recent_ = std::vector<Value>(1U << 16U);  // cells, by the low bits of their numbers
};

}  // namespace hanrei::vdm::exec
