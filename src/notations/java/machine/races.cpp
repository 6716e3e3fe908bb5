// Threads switch only where they synchronise, which loses no behaviour of a program without data races. Races are
// found from each thread's trail: its accesses to shared objects since it last waited for its turn.
//
// If there is a race, then in some run two threads are about to make its two accesses. Take the first such. Each thread
// has come there from its last turn by actions that commute with all others, so one of them may as well have made its
// whole step, and the other then meets the access in that one's trail. Conversely, nothing orders an access in a trail
// before what another thread does, except a lock that was released later in the same step. Such releases are in the
// trail too, and a thread that acquires the lock removes all that came before.
//
// Trails are part of the state, so unlike vector clocks they lose nothing when two runs meet.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/java/machine/machine.hpp"

namespace hanrei::java {
namespace {

bool conflict(const Access& a, const Access& b) {
  return a.object == b.object && a.begin < b.end && b.begin < a.end && ((a.mode | b.mode) & Access::write) != 0 &&
         (a.mode & b.mode & Access::synchronising) == 0;
}

std::string name_location(const Field& field, std::uint32_t offset) {
  const Class& owner = *field.owner;
  if (owner.element == 0) return fmt::format("{}.{}", source_name(owner.descriptor()), field.name);
  return fmt::format("element {} of an array of {}", offset / owner.element_size, source_name(field.descriptor));
}

// An array may be of a subtype of the one that a property reads it as.
bool is_watched(const Field& field) {
  if (field.is_watched.get()) return true;
  if (field.owner->element != 'L') return false;
  const Class& component = *field.owner->component;
  const auto is_read_as = [](const Class* type) {
    const Class* array = type->array.get();
    return array != nullptr && array->fields.front().is_watched.get();
  };
  return component.element != 0 || std::ranges::any_of(component.ancestors, is_read_as) ||
         std::ranges::any_of(component.all_interfaces, is_read_as);
}

bool is_in_action(std::span<const Frame> frames) {
  for (const Frame& frame : frames | std::views::reverse) {
    if (frame.code->inherits == 0 || (frame.flags & Frame::stands_apart) != 0) break;
    if ((frame.flags & Frame::acts) != 0) return true;
  }
  return false;
}

std::string_view verb_of(const Access& access) { return (access.mode & Access::write) != 0 ? "writes" : "reads"; }

}  // namespace

void compact(std::vector<Access>& trail) {
  auto kept = trail.begin();
  for (auto first = trail.begin(); first != trail.end();) {
    const auto last = std::find_if(first, trail.end(), [](const Access& access) { return access.is_release(); });
    std::sort(first, last);
    const auto stretch = kept;
    for (; first != last; ++first) {
      Access* before = kept == stretch ? nullptr : &kept[-1];
      if (before != nullptr && before->object == first->object && before->code == first->code &&
          before->line == first->line && before->mode == first->mode && before->end >= first->begin) {
        before->end = std::max(before->end, first->end);
      } else {
        *kept++ = *first;
      }
    }
    if (first == trail.end()) break;
    if (kept != trail.begin()) *kept++ = *first;
    ++first;
  }
  trail.erase(kept, trail.end());
}

bool Machine::access(Ref ref, const Field& field, std::uint32_t begin, std::uint32_t end, std::uint16_t mode) {
  if (!heap.at(ref).is_shared()) return true;
  const bool writes = (mode & Access::write) != 0;
  // A property must see every value, even where there is only one thread.
  if (writes && has_watched_fields && is_watched(field) && !has_turn() && nested_ == 0 && thread().atomic == 0)
    return pause(Wait::turn);
  if (!is_concurrent_ || thread().hushed > 0) return true;
  const bool is_volatile = field.is(flag::is_volatile);
  const bool synchronises = is_volatile || (mode & Access::synchronising) != 0;
  if (writes) runtime.learn(field, Sharing::written);
  if (is_quiet() && !synchronises) return true;
  const Sharing sharing = field.sharing.get();
  if (sharing == Sharing::constant) return true;
  if (is_quiet()) {
    acquired(ref, Access::of_lock);
    return true;
  }
  // An action must not be left half done.
  const bool needs_turn = synchronises || sharing == Sharing::racy || (writes && is_in_action(frames()));
  if (needs_turn && !take_turn()) return false;
  if (is_volatile) return true;
  if (synchronises || field.is_cache || (mode & Access::tolerant) != 0 || !runtime.options.check_races ||
      (field.owner->element != 0 && frame_->code->method->owner->tolerates_races)) {
    if (sharing == Sharing::racy) return true;
    mode |= Access::tolerant;
  }
  record(ref, field, {.object = ref, .mode = mode, .begin = begin, .end = end});
  return true;
}

void Machine::record(Ref ref, const Field& field, Access access) {
  Thread& self = thread();
  std::vector<Access>& trail = self.trail;
  std::uint32_t& recent =
      recent_accesses_[(ref * 0x9E3779B1U + access.begin * 0x85EBCA77U + access.mode * 0xC2B2AE3DU) >> 24U];
  if (recent >= fresh_accesses_ && recent < trail.size()) {
    const Access& old = trail[recent];
    if (old.object == ref && old.begin == access.begin && old.end == access.end && old.mode == access.mode) return;
  }
  if (const Site where = (access.mode & Access::tolerant) == 0 ? site() : Site{}; where.code != nullptr) {
    access.code = where.code->id;
    access.line = where.line;
  }
  for (const Thread& other : threads) {
    if (&other == &self) continue;
    for (const Access& theirs : other.trail) {
      if (!conflict(access, theirs)) continue;
      if (((access.mode | theirs.mode) & Access::tolerant) == 0) report_race(field, access, other, theirs);
      runtime.learn(field, Sharing::racy);
    }
  }
  if (trail.size() >= compact_at_) {
    compact(trail);
    fresh_accesses_ = trail.size();
    compact_at_ = 2 * trail.size() + 4096;
  }
  recent = trail.size();
  trail.push_back(access);
}

void Machine::report_race(const Field& field, const Access& mine, const Thread& other, const Access& theirs) {
  const std::string location = name_location(field, std::max(mine.begin, theirs.begin));
  const Place here = place();
  const Place there = runtime.place_of(runtime.code_with_id(theirs.code), theirs.line);
  const auto text = [](const Place& place) { return fmt::format("{}:{}", place.file, place.line); };
  const auto [first, second] = std::minmax({text(here), text(there)});
  throw Failure{engine::Kind::race,
                fmt::format("data race on {}: '{}' {} it and '{}' {} it, with no synchronisation between them",
                            location, name_of(other), verb_of(theirs), name_of(thread()), verb_of(mine)),
                here,
                fmt::format("{} {} {}", field.name, first, second),
                {{there, fmt::format("'{}' {} it here", name_of(other), verb_of(theirs))},
                 {here, fmt::format("'{}' {} it here", name_of(thread()), verb_of(mine))}}};
}

void Machine::acquired(Ref ref, std::uint16_t what) {
  for (Thread& other : threads) {
    if (&other == &thread()) continue;
    const auto release = std::ranges::find(other.trail | std::views::reverse, Access{.object = ref, .mode = what});
    other.trail.erase(other.trail.begin(), release.base());
  }
}

void Machine::released(Ref ref, std::uint16_t what) {
  std::vector<Access>& trail = thread().trail;
  if (trail.empty()) return;
  trail.push_back({.object = ref, .mode = what});
  fresh_accesses_ = trail.size();
}

bool Machine::lock(Ref ref, bool quietly) {
  const Object& monitor = object(ref);
  const bool is_new = monitor.owner != current_ + 1;
  if (is_new) {
    if (monitor.is_shared() && !quietly && !take_turn(Wait::monitor, ref)) return false;
    if (monitor.owner != 0) return block(Wait::monitor, ref);
    if (is_concurrent_ && monitor.is_shared()) {
      if (!quietly && !is_quiet()) note("locks", ref);
      acquired(ref, Access::of_monitor);
    }
  }
  if (monitor.entries == UINT16_MAX) throw Unsupported{"a monitor is entered 65,535 times over"};
  Object& own = heap.writable(ref);
  own.owner = current_ + 1;
  ++own.entries;
  return true;
}

// To unlock only lets others go on, so it needs no turn of its own (Lipton, "Reduction", 1975).
void Machine::unlock(Ref ref) {
  if (object(ref).owner != current_ + 1)
    throw_new("java/lang/IllegalMonitorStateException", "current thread is not owner");
  Object& own = heap.writable(ref);
  if (--own.entries > 0) return;
  own.owner = 0;
  if (own.is_shared() && !is_quiet() && thread().hushed == 0) released(ref, Access::of_monitor);
}

}  // namespace hanrei::java
