#include "notations/java/machine/heap.hpp"

#include <fmt/format.h>

#include "notations/java/machine/endings.hpp"

namespace hanrei::java {
namespace {

[[noreturn]] void overflow_heap() {
  throw Unsupported{fmt::format("the program's heap grows past {} MiB or {} million objects, perhaps without end",
                                Heap::most_bytes / mebibyte, Heap::most_objects / 1'000'000)};
}

Object& copy_into(Arena& arena, const Object& object) {
  return *static_cast<Object*>(std::memcpy(arena.allocate(object.total_size()), &object, object.total_size()));
}

}  // namespace

const Object& Heap::original(Ref ref) {
  if (originals_[ref] == nullptr) {
    originals_[ref] = runtime_.boot_object(ref, is_booting_);
    fetched_.push_back(ref);
  }
  return *originals_[ref];
}

const Object& Heap::fetch(Ref ref) { return *(table_[ref] = &original(ref)); }

Object& Heap::copy(Ref ref) {
  changes_.push_back({ref, table_[ref]});
  Object& object = copy_into(arena_, *table_[ref]);
  object.flags |= Object::owned;
  table_[ref] = &object;
  return object;
}

Ref Heap::allocate(const Class& type, std::size_t size, std::uint32_t length) {
  size = (size + 7) & ~std::size_t{7};
  if (size > mebibyte) {
    if (size > most_bytes) overflow_heap();
    runtime_.budget.require(size);
  }
  if (arena_.used() > 3 * most_bytes) overflow_heap();
  Ref ref = end_;
  if (!free_.empty()) {
    ref = free_.back();
    free_.pop_back();
  } else if (end_ == first_own + most_objects) {
    overflow_heap();
  } else {
    ++end_;
  }
  auto* object = new (arena_.allocate(sizeof(Object) + size))
      Object{&type, static_cast<std::uint32_t>(size), length, 0, 0, 0, Object::present | Object::owned};
  std::memset(object->data(), 0, size);
  table_[ref] = object;
  return ref;
}

void Heap::share(Ref ref) {
  const auto mark = [&](Ref found) {
    if (found < first_own || table_[found]->is_shared()) return;
    writable(found).flags |= Object::shared;
    pending_.push_back(found);
  };
  for (mark(ref); !pending_.empty();) {
    const Object& object = *table_[pending_.back()];
    pending_.pop_back();
    object.for_each_ref([&](std::uint32_t offset) { mark(object.get<Ref>(offset)); });
  }
}

void Heap::collect(std::vector<Ref> roots) {
  runtime_.budget.require(arena_.used());
  std::vector<bool> is_live(end_ - inherited_end_);
  const auto keep = [&](Ref ref) {
    const Object& object = copy_into(spare_, *table_[ref]);
    table_[ref] = &object;
    object.for_each_ref([&](std::uint32_t offset) {
      if (const Ref next = object.get<Ref>(offset); next >= inherited_end_) roots.push_back(next);
    });
  };
  for (const Change& change : changes_) keep(change.ref);
  while (!roots.empty()) {
    const Ref ref = roots.back();
    roots.pop_back();
    if (ref < inherited_end_ || is_live[ref - inherited_end_]) continue;
    is_live[ref - inherited_end_] = true;
    keep(ref);
  }
  free_.clear();
  for (Ref ref = end_; ref-- > inherited_end_;) {
    if (!is_live[ref - inherited_end_]) free_.push_back(ref);
  }
  std::swap(arena_, spare_);
  spare_.clear();
  if (arena_.used() > most_bytes) overflow_heap();
  collect_at_ = std::min(2 * arena_.used(), most_bytes) + least_between_collections + std::size_t{8} * free_.size();
}

void Heap::undo() {
  for (const auto& [ref, before] : changes_) table_[ref] = before;
  changes_.clear();
  free_.clear();
  arena_.clear();
  end_ = inherited_end_;
  collect_at_ = least_between_collections;
}

void Heap::start_from(std::span<const Object* const> objects, std::size_t kept) {
  undo();
  for (const auto& [ref, before] : overlaid_) table_[ref] = before;
  overlaid_.clear();
  if (const std::uint32_t version = runtime_.boot_version(); is_booting_ || version != boot_version_) {
    boot_version_ = version;
    for (const Ref ref : fetched_) table_[ref] = originals_[ref] = nullptr;
    fetched_.clear();
  }
  std::ranges::copy(objects, &table_[first_own + kept]);
  end_ = inherited_end_ = first_own + kept + objects.size();
}

std::vector<Ref> Heap::changed_boot_objects() const {
  std::vector<Ref> refs;
  for (const auto* list : {&overlaid_, &changes_}) {
    for (const Change& change : *list) {
      if (change.ref < first_own) refs.push_back(change.ref);
    }
  }
  return refs;
}

void Heap::overlay(Ref ref, const Object& version) {
  overlaid_.push_back({ref, table_[ref]});
  table_[ref] = &version;
}

}  // namespace hanrei::java
