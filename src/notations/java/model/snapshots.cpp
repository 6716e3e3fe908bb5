#include "notations/java/model/snapshots.hpp"

#include <algorithm>

#include "notations/java/machine/paused_frames.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t objects_in_list = 16;
constexpr std::uint32_t exited = UINT32_MAX;  // in place of the count of threads
constexpr std::size_t least_worth_pinning = 1000;

static_assert(std::has_unique_object_representations_v<ThreadStatus> &&
              std::has_unique_object_representations_v<Access> && std::has_unique_object_representations_v<Object>);

void append_bytes(std::vector<std::uint32_t>& words, const void* bytes, std::size_t size) {
  const std::size_t end = words.size();
  words.resize(end + size / 4);
  if (size > 0) std::memcpy(&words[end], bytes, size);
}

const Object& object_in(Store::Words words) { return *reinterpret_cast<const Object*>(words.data()); }

bool is_collection_code(const Class& type) {
  return type.name.starts_with("java/util/") && !type.name.starts_with("java/util/concurrent/");
}

bool remembers_count(const Field* field) {
  return is_collection_code(*field->owner) && (field->name.ends_with("ModCount") || field->name == "expectedCount" ||
                                               field->owner->name.ends_with("SubList"));
}

}  // namespace

StoredMachine::StoredMachine(Runtime& runtime, Store& store, bool has_watched_fields) : vm(runtime), store_(store) {
  vm.has_watched_fields = has_watched_fields;
  vm.identify_state = [this] {
    const std::uint32_t state = save();
    std::size_t size = 64;
    for (const std::uint32_t object : saved_objects_) size += store_.at(object).size();
    return std::pair(state, size);
  };
}

std::uint32_t StoredMachine::initial_state() {
  load_pinned(0);
  vm.start_program();
  loaded_ = loaded_overlays_ = 0;
  overlays_.clear();
  return save();
}

std::uint32_t StoredMachine::host_word(const Store& store, std::uint32_t state) {
  return store.at(state)[word_of_host];
}

std::size_t StoredMachine::threads_in(Store::Words root) {
  return root[thread_count] == exited ? 0 : root[thread_count];
}

void StoredMachine::load(std::uint32_t state) {
  const Store::Words root = store_.at(state);
  load_threads(root);
  if (std::exchange(loaded_, state) == state) {
    vm.heap.undo();
    return;
  }
  if (root[pinned_list] != pinned_) load_pinned(root[pinned_list]);
  const Store::Words lists = root.subspan(root_header + vm.threads.size());
  loaded_lists_.resize(lists.size());
  const std::size_t count = lists.empty() ? 0 : (lists.size() - 1) * objects_in_list + store_.at(lists.back()).size();
  loaded_objects_.resize(count);
  objects_.resize(count);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    if (std::exchange(loaded_lists_[i], lists[i]) == lists[i]) continue;
    std::size_t position = i * objects_in_list;
    for (const std::uint32_t object : store_.at(lists[i])) {
      loaded_objects_[position] = object;
      objects_[position++] = &object_in(store_.at(object));
    }
  }
  vm.heap.start_from(objects_, first_loose_ - Heap::first_own);
  const Store::Words pairs = store_.at(loaded_overlays_ = root[overlay_list]);
  overlays_.clear();
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    overlays_.push_back({pairs[i], pairs[i + 1]});
    vm.heap.overlay(pairs[i], object_in(store_.at(pairs[i + 1])));
  }
}

void StoredMachine::load_pinned(std::uint32_t list) {
  pinned_ = list;
  const Store::Words numbers = list == 0 ? Store::Words() : store_.at(list);
  std::vector<const Object*> objects(numbers.size());
  std::ranges::transform(numbers, objects.begin(), [&](std::uint32_t number) { return &object_in(store_.at(number)); });
  vm.heap.start_from(objects);
  first_loose_ = Heap::first_own + objects.size();
}

void StoredMachine::load_threads(Store::Words root) {
  vm.has_exited = root[thread_count] == exited;
  vm.host_word = root[word_of_host];
  vm.clock = static_cast<std::int64_t>(root[clock_low] | Slot{root[clock_high]} << 32U);
  vm.threads.resize(threads_in(root));
  loaded_threads_.assign(root.begin() + root_header, root.begin() + root_header + std::ssize(vm.threads));
  for (std::size_t i = 0; i < vm.threads.size(); ++i) {
    Thread& thread = vm.threads[i];
    Store::Words words = store_.at(loaded_threads_[i]);
    const auto take = [&](std::size_t count) { return std::exchange(words, words.subspan(count)).first(count); };
    std::memcpy(static_cast<void*>(static_cast<ThreadStatus*>(&thread)), take(sizeof(ThreadStatus) / 4).data(),
                sizeof(ThreadStatus));
    for (auto* part : {&thread.frames, &thread.refs}) {
      const Store::Words held = take(take(1)[0]);
      part->assign(held.begin(), held.end());
    }
    thread.trail.resize(words.size_bytes() / sizeof(Access));
    is_at_start_ = vm.threads.size() == 1 && thread.wait == Wait::start;
    if (!words.empty()) std::memcpy(static_cast<void*>(thread.trail.data()), words.data(), words.size_bytes());
  }
}

std::uint32_t StoredMachine::add(Store::Words words, std::uint32_t likely) {
  return likely != 0 && store_.is(likely, words) ? likely : store_.add(words, cursor_);
}

bool StoredMachine::is_unchanged(const Object& object) {
  bool is_same = (object.flags & Object::owned) == 0;
  object.for_each_ref([&](std::uint32_t offset) {
    const Ref ref = object.get<Ref>(offset);
    is_same &= renumber(ref) == ref;
  });
  if (is_same) return true;
  scratch_.clear();
  append_bytes(scratch_, &object, object.total_size());
  auto& copy = *reinterpret_cast<Object*>(scratch_.data());
  copy.flags &= ~Object::owned;
  object.for_each_ref([&](std::uint32_t offset) { copy.put(offset, renumber(object.get<Ref>(offset))); });
  return false;
}

std::uint32_t StoredMachine::save_overlays() {
  new_overlays_ = overlays_;
  for (const Heap::Change& change : vm.heap.changes()) {
    if (change.ref >= first_loose_) continue;
    const auto place = std::ranges::lower_bound(new_overlays_, change.ref, {}, &Overlay::ref);
    if (place == new_overlays_.end() || place->ref != change.ref) new_overlays_.insert(place, {change.ref, 0});
  }
  list_.clear();
  for (auto [ref, version] : new_overlays_) {
    if (!is_unchanged(vm.heap.at(ref))) {
      const Object& original = ref < Heap::first_own ? vm.heap.original(ref)
                                                     : object_in(store_.at(store_.at(pinned_)[ref - Heap::first_own]));
      if (std::memcmp(scratch_.data(), &original, original.total_size()) == 0) continue;
      version = add(scratch_, version);
    }
    list_.insert(list_.end(), {ref, version});
  }
  return add(list_, loaded_overlays_);
}

void StoredMachine::save_new_objects() {
  while (saved_objects_.size() < order_.size()) {
    const Ref ref = order_[saved_objects_.size()];
    const std::uint32_t loaded = ref - first_loose_ < loaded_objects_.size() ? loaded_objects_[ref - first_loose_] : 0;
    const Object& object = vm.heap.at(ref);
    const Counting& counting = counting_of(*object.type);
    is_count_remembered_ |= counting.remembers;
    if (counting.count != nullptr && object.get<std::uint32_t>(counting.count->offset) != 0)
      counts_.emplace_back(saved_objects_.size(), counting.count->offset);
    saved_objects_.push_back(is_unchanged(object) ? loaded : add(scratch_, loaded));
  }
}

const StoredMachine::Counting& StoredMachine::counting_of(const Class& type) {
  if (type.id >= countings_.size()) countings_.resize(type.id + 1);
  Counting& counting = countings_[type.id];
  if (std::exchange(counting.type, &type) == &type) return counting;
  // A subclass of the user's can read the count, and keep it anywhere.
  const auto count = std::ranges::find(type.layout, "modCount", &Field::name);
  const bool is_private = count != type.layout.end() && type.is_jdk() && is_collection_code(*(*count)->owner);
  counting.count = is_private && !(*count)->is_watched.get() ? *count : nullptr;
  counting.remembers = std::ranges::any_of(type.layout, remembers_count);
  return counting;
}

// A collection counts its modifications, so adding and removing never comes back to a state. The count is only ever
// compared with an earlier one, so it is cleared while no iterator, view or method of a collection holds any. What is
// pinned is not cleared, and only that can be older than a pinned iterator.
void StoredMachine::clear_modification_counts() {
  for (const Thread& thread : vm.threads) {
    for (const Code* code : codes_of(thread, vm.runtime)) {
      if (is_collection_code(*code->method->owner)) return;
    }
  }
  for (const auto& [position, offset] : counts_) {
    const Store::Words words = store_.at(saved_objects_[position]);
    scratch_.assign(words.begin(), words.end());
    reinterpret_cast<Object*>(scratch_.data())->put(offset, std::uint32_t{0});
    saved_objects_[position] = store_.add(scratch_, cursor_);
  }
}

std::uint32_t StoredMachine::save_thread(const Thread& thread, std::uint32_t likely) {
  ThreadStatus status = thread;
  for (Ref* ref : {&status.object, &status.subject, &status.blocker}) *ref = renumber(*ref);
  scratch_.clear();
  append_bytes(scratch_, &status, sizeof status);
  scratch_.push_back(thread.frames.size());
  scratch_.insert(scratch_.end(), thread.frames.begin(), thread.frames.end());
  scratch_.push_back(thread.refs.size());
  for (const Ref ref : thread.refs) scratch_.push_back(renumber(ref));
  // A trail keeps no object alive.
  trail_.clear();
  for (Access access : thread.trail) {
    if (access.object >= first_loose_ && numbers_[access.object - first_loose_] == 0) continue;
    access.object = renumber(access.object);
    trail_.push_back(access);
  }
  compact(trail_);
  append_bytes(scratch_, trail_.data(), trail_.size() * sizeof(Access));
  return add(scratch_, likely);
}

std::uint32_t StoredMachine::save() {
  numbers_.assign(vm.heap.end() - first_loose_, 0);
  order_.clear();
  saved_objects_.clear();
  counts_.clear();
  is_count_remembered_ = false;
  std::span<const Thread> threads = vm.threads;
  while (!threads.empty() && (vm.has_exited || threads.back().life == Life::gone))
    threads = threads.first(threads.size() - 1);
  root_ = {vm.has_exited ? exited : static_cast<std::uint32_t>(threads.size()),
           save_overlays(),
           pinned_,
           vm.host_word,
           static_cast<std::uint32_t>(vm.clock),
           static_cast<std::uint32_t>(static_cast<Slot>(vm.clock) >> 32U)};
  // What only stacks lead to changes most, and so comes last, where it renumbers least.
  for (const Thread& thread : threads) renumber(thread.object);
  save_new_objects();
  for (const Thread& thread : threads) {
    for (const Ref ref : thread.refs) renumber(ref);
    renumber(thread.subject);
    renumber(thread.blocker);
    save_new_objects();
  }
  if (!counts_.empty() && !is_count_remembered_) clear_modification_counts();
  for (std::size_t i = 0; i < threads.size(); ++i)
    root_.push_back(save_thread(threads[i], i < loaded_threads_.size() ? loaded_threads_[i] : 0));
  for (std::size_t i = 0; i * objects_in_list < saved_objects_.size(); ++i) {
    const Store::Words rest = std::span(saved_objects_).subspan(i * objects_in_list);
    root_.push_back(
        add(rest.first(std::min(rest.size(), objects_in_list)), i < loaded_lists_.size() ? loaded_lists_[i] : 0));
  }
  return store_.add(root_, cursor_);
}

// States with different pinned heaps never meet again, so it is done only before runs have branched much.
std::uint32_t StoredMachine::save_result() {
  const std::uint32_t state = save();
  const bool is_early = is_at_start_ || (loaded_threads_.size() == 1 && vm.threads.size() > 1);
  if (pinned_ != 0 || !is_early || vm.runtime.options.host != nullptr || vm.has_exited ||
      saved_objects_.size() < least_worth_pinning)
    return state;
  root_[pinned_list] = store_.add(saved_objects_, cursor_);
  root_.resize(root_header + root_[thread_count]);
  return store_.add(root_, cursor_);
}

}  // namespace hanrei::java
