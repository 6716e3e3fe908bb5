#include "notations/vdm/machine/world.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace hanrei::vdm::exec {
namespace {

bool is_plain(const Value& value) { return value.is_cell() ? value.cell().is_plain : !value.is(Tag::object); }

}  // namespace

void trace_objects(Values roots, Values objects, const std::function<bool(std::size_t)>& meet) {
  std::vector<const Value*> open;
  std::vector<const Value*> entered;
  std::unordered_set<const Cell*> shared;
  const auto add = [&](Values values) {
    for (const Value& value : values) {
      if (!is_plain(value)) open.push_back(&value);
    }
  };
  add(roots);
  while (!open.empty()) {
    const Value& value = *open.back();
    open.pop_back();
    if (value.is(Tag::object)) {
      const auto index = static_cast<std::size_t>(value.payload());
      if (index < objects.size() && objects[index].is_cell() && meet(index)) add(objects[index].items());
    } else if (entered.size() < 256 || shared.insert(&value.cell()).second) {
      entered.push_back(&value);
      add(value.items());
      if (value.is(Tag::map)) add(value.map_values());
    }
  }
  for (const Value* value : entered | std::views::reverse) {
    value->cell().is_plain = std::ranges::all_of(value->items(), is_plain) &&
                             (!value->is(Tag::map) || std::ranges::all_of(value->map_values(), is_plain));
  }
}

Values live_registers(const Thread& thread) {
  if (thread.frames.empty()) return Values(thread.stack).first(thread.stack.empty() ? 0 : 1);
  const Frame& top = thread.frames.back();
  return Values(thread.stack).first(top.base + top.site().live);
}

std::size_t Choices::choose(std::size_t count) {
  if (count == 1) return 0;
  if (next_ == trail_.size()) trail_.push_back({0, count});
  return trail_[next_++].taken;
}

bool Choices::advance() {
  trail_.resize(std::exchange(next_, 0));
  while (!trail_.empty() && ++trail_.back().taken == trail_.back().count) trail_.pop_back();
  return !trail_.empty();
}

}  // namespace hanrei::vdm::exec
