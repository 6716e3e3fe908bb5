#pragma once

#include "notations/java/machine/machine.hpp"
#include "notations/java/model/store.hpp"

namespace hanrei::java {

// A machine whose states can be stored and loaded.
//
// A state is a tree of stored strings: each object and each thread is one, and lists of their numbers lead to them.
// Objects are numbered in the order in which a walk from the roots meets them, so that garbage and the order of
// allocation leave no trace (Iosif, 2001). Only what differs from the loaded state is hashed.
//
// A large heap that the program has set up on its own is pinned: its objects keep their numbers from then on, and like
// those of the boot heap they are in a state, and on the walk, only where they have changed.
class StoredMachine {
 public:
  // The words of a root. The threads follow, and then the lists of objects.
  enum RootWord : std::uint8_t {
    thread_count,
    overlay_list,
    pinned_list,
    word_of_host,
    clock_low,
    clock_high,
    root_header
  };

  StoredMachine(Runtime& runtime, Store& store, bool has_watched_fields);
  StoredMachine(const StoredMachine&) = delete;
  StoredMachine& operator=(const StoredMachine&) = delete;
  ~StoredMachine() = default;

  std::uint32_t initial_state();
  // It costs little if the state is the one that was loaded last.
  void load(std::uint32_t state);
  // The machine is left as it is. A running thread must have been packed.
  std::uint32_t save();
  // The same at the end of a step.
  std::uint32_t save_result();

  static std::uint32_t host_word(const Store& store, std::uint32_t state);
  static std::size_t threads_in(Store::Words root);

  Machine vm;

 private:
  struct Overlay {
    Ref ref;
    std::uint32_t version;
  };

  // What the objects of a class have to do with a collection's count of modifications.
  struct Counting {
    const Class* type = nullptr;
    const Field* count = nullptr;
    bool remembers = false;
  };

  void load_threads(Store::Words root);
  void load_pinned(std::uint32_t list);
  Ref renumber(Ref ref) {
    if (ref < first_loose_) return ref;
    Ref& number = numbers_[ref - first_loose_];
    if (number == 0) {
      number = first_loose_ + order_.size();
      order_.push_back(ref);
    }
    return number;
  }
  std::uint32_t add(Store::Words words, std::uint32_t likely);
  // Whether it still is what was loaded. If not, `scratch_` has it.
  bool is_unchanged(const Object& object);
  std::uint32_t save_overlays();
  void save_new_objects();
  const Counting& counting_of(const Class& type);
  void clear_modification_counts();
  std::uint32_t save_thread(const Thread& thread, std::uint32_t likely);

  Store& store_;
  Store::Cursor cursor_;

  std::uint32_t loaded_ = 0;
  std::uint32_t pinned_ = 0;  // a list of objects
  Ref first_loose_ = Heap::first_own;
  bool is_at_start_ = false;
  std::uint32_t loaded_overlays_ = 0;
  std::vector<Overlay> overlays_;
  std::vector<std::uint32_t> loaded_threads_;
  std::vector<std::uint32_t> loaded_lists_;
  std::vector<std::uint32_t> loaded_objects_;
  std::vector<const Object*> objects_;

  std::vector<Ref> numbers_;
  std::vector<Ref> order_;
  std::vector<std::uint32_t> saved_objects_;
  std::vector<Overlay> new_overlays_;
  std::vector<std::uint32_t> list_;
  std::vector<std::uint32_t> root_;
  std::vector<std::uint32_t> scratch_;
  std::vector<Access> trail_;
  std::vector<Counting> countings_;                            // by the class's id
  std::vector<std::pair<std::size_t, std::uint32_t>> counts_;  // that are not zero: a saved object and an offset
  bool is_count_remembered_ = false;
};

}  // namespace hanrei::java
