#pragma once

#include <algorithm>
#include <optional>

#include "notations/java/machine/endings.hpp"
#include "notations/java/machine/heap.hpp"
#include "notations/java/machine/threads.hpp"

namespace hanrei::java {

class Machine;

struct Frame {
  // No thread switches here unless this one must wait, and nothing races. Methods of the JDK inherit it.
  static constexpr std::uint8_t quiet = 1;
  static constexpr std::uint8_t repeats = 2;   // afterwards the caller tries its instruction again
  static constexpr std::uint8_t boundary = 4;  // C++ called it
  static constexpr std::uint8_t owns_timer = 8;
  // It is quiet from each turn that it gets until it calls the program's own code. See natives/library_actions.cpp.
  static constexpr std::uint8_t acts = 16;
  static constexpr std::uint8_t stands_apart = 32;  // from the action of its caller

  const Code* code;
  const Operation* at;
  Slot* slots;
  Ref monitor;  // of a synchronized method
  std::uint8_t flags;
};

// A line of the program.
struct Site {
  const Code* code = nullptr;
  int line = 0;

  friend bool operator==(const Site&, const Site&) = default;
};

// Is told what a step does, just before it does it.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_output(std::string_view /*text*/, bool /*is_error*/) {}
  // Only if is_detailed():
  virtual void on_write(Ref /*object*/, const Field& /*field*/, std::uint32_t /*offset*/, Slot /*value*/) {}
  virtual void on_action(std::string_view /*verb*/, Ref /*subject*/) {}
  virtual void on_choice(const std::string& /*name*/, const std::string& /*value*/) {}
  [[nodiscard]] virtual bool is_detailed() const { return false; }
};

enum class Outcome : std::uint8_t { moved, disabled, failed, unsupported, excluded, outdated };

struct Decision {
  std::uint64_t taken = 0;
  std::uint64_t count = 0;

  friend auto operator<=>(const Decision&, const Decision&) = default;
};

// Values of Thread.threadStatus.
inline constexpr std::uint32_t runnable_status = 5;
inline constexpr std::uint32_t terminated_status = 2;

// Positive, and well mixed.
std::uint32_t identity_hash_from(std::uint32_t seed, std::uint32_t count);
// The bytes of a String: Latin-1 if that will do, or else UTF-16.
std::string compact_string(std::u16string_view text);

// A Java virtual machine that runs one thread at a time, for one step: an action that other threads can see, and then
// all that it does until the next such action.
//
// An instruction that has to stop says so by a result of false. It must not have changed anything, for it is run again
// from its beginning when its thread goes on.
class Machine {
 public:
  static constexpr unsigned most_threads = 250;
  static constexpr std::size_t deepest_stack = 16'000;

  explicit Machine(Runtime& shared, bool is_booting = false);

  // Makes the state in which `main` is about to be called.
  void start_program();
  // It follows `decisions`, and adds a first alternative for each choice beyond them. After `failed` and `unsupported`,
  // `failure` says why. Only after `moved` and `disabled` is the state of any use.
  Outcome step(unsigned number);
  // About how much the last step did, in calls and backward jumps.
  [[nodiscard]] std::uint64_t effort() const { return spent_ - fuel_; }
  // Null unless `object` is a thread that has been started.
  [[nodiscard]] Thread* thread_of(Ref object) {
    const auto found = std::ranges::find(threads, object, &Thread::object);
    return object == 0 || found == threads.end() ? nullptr : &*found;
  }
  // Lets call() be used outside a step.
  void act_as(Ref thread_object);
  // Writes the running thread's frames to its Thread.
  void pack();
  // The top of the user's code in a thread that is not running.
  Site site_of(const Thread& thread);

  // Objects. Null is thrown as NullPointerException, and an object of the wrong class as a damaged program.
  const Object& object(Ref ref) {
    if (ref == 0) throw_new("java/lang/NullPointerException");
    return heap.at(ref);
  }
  const Class& class_of(Ref ref) { return *object(ref).type; }
  const Object& instance(Ref ref, const Class& type);
  // Of an instance. If a subclass hides it, it is still the superclass's.
  const Field& field_of(Ref ref, std::string_view name);
  // These are no actions: they neither switch threads nor race.
  Slot get(Ref ref, const Field& field);
  void set(Ref ref, const Field& field, Slot value);
  Slot get(Ref ref, std::string_view name) { return get(ref, field_of(ref, name)); }
  void set(Ref ref, std::string_view name, Slot value) { set(ref, field_of(ref, name), value); }
  // The array's elements must be of this kind; 'B' stands for booleans too.
  const Object& array(Ref ref, char kind);
  Slot element(Ref ref, std::int32_t index);
  void set_element(Ref ref, std::int32_t index, Slot value);
  void check_index(const Object& elements, std::int32_t index) {
    if (static_cast<std::uint32_t>(index) >= elements.length) throw_out_of_bounds(elements, index);
  }
  // The class must be initialised.
  Ref allocate(const Class& type) { return heap.allocate(type, type.size, 0); }
  Ref new_array(const Class& array_type, std::int32_t length);
  Ref new_string(std::u16string_view text);
  Ref new_string(std::string_view text) { return new_string(utf16_of(text)); }
  std::u16string chars_of(Ref string);
  std::string text_of(Ref string) { return utf8_of(chars_of(string)); }
  const Class& mirrored(Ref mirror);
  std::uint32_t identity_hash(Ref ref);

  // Runs a method to its end, with no other thread in between: so only for code that cannot wait, choose or race. A
  // wide argument takes two slots. What it throws comes as Thrown. No garbage is collected meanwhile.
  Slot call(const Method& method, std::span<const Slot> arguments);
  Slot call(std::string_view owner, std::string_view name, std::string_view descriptor,
            std::initializer_list<Slot> arguments = {});
  Ref construct(std::string_view type, std::string_view descriptor, std::initializer_list<Slot> arguments = {});
  [[noreturn]] void throw_new(std::string_view type, const std::optional<std::string>& message = std::nullopt);
  // False if the class's initialiser has to run first.
  bool initialise(const Class& type) { return type.is_ready.get() || initialise_slowly(type); }

  // Whether it is initialised, or has no code of the program's to run for that.
  bool is_past_initialising(const Class& type);

  // The running thread.
  Thread& thread() { return threads[current_]; }
  [[nodiscard]] unsigned current() const { return current_; }
  // The innermost is the last. A native has none.
  [[nodiscard]] std::span<Frame> frames() const { return {frames_.data() + 1, frame_ + 1}; }
  [[nodiscard]] bool is_booting() const { return is_booting_; }
  [[nodiscard]] bool is_quiet() const { return nested_ > 0 || (frame_->flags & Frame::quiet) != 0; }
  // Ends the quiet of the innermost frames.
  void speak_up();
  // Whether there are other threads to reckon with.
  [[nodiscard]] bool is_concurrent() const { return is_concurrent_; }
  // The innermost line of the user's code, or failing that of any.
  [[nodiscard]] Site site() const;
  [[nodiscard]] Place place() const;
  std::string name_of(const Thread& thread);

  // To be asked before an action that other threads can see.
  bool take_turn(Wait why = Wait::turn, Ref subject = 0);
  // Whether the step began with this instruction.
  [[nodiscard]] bool has_turn() const { return frame_ == turn_frame_ && frame_->at == turn_at_ && fuel_ == turn_fuel_; }
  // Both give false. After block(), the thread has no step until it gets past the instruction.
  bool pause(Wait why, Ref subject = 0);
  bool block(Wait why, Ref subject = 0);
  // Bytes of an object are about to be read or written, in a mode of Access.
  bool access(Ref ref, const Field& field, std::uint32_t begin, std::uint32_t end, std::uint16_t mode);
  // Writes a field or an element, after access().
  void write(Ref ref, const Field& field, std::uint32_t offset, unsigned width, Slot value);
  bool lock(Ref ref, bool quietly = false);
  void unlock(Ref ref);
  // `what` is one of the releases of Access.
  void acquired(Ref ref, std::uint16_t what);
  void released(Ref ref, std::uint16_t what);
  void note(std::string_view verb, Ref subject = 0) const {
    if (is_detailed_ && nested_ == 0) observer->on_action(verb, subject);
  }
  // A number below `count`. Every one is tried.
  std::uint64_t choose(std::uint64_t count);
  // Ends the step before a choice of the program's, so that the choice has a state of its own.
  bool prepare_choice();
  void start_thread(Ref thread_object);
  void end_thread();
  // One that is no daemon, and so keeps the program running.
  [[nodiscard]] bool has_user_thread() const;
  // After a thread has come or gone.
  void count_threads();

  Runtime& runtime;
  Heap heap;
  std::vector<Thread> threads;
  std::int64_t clock = 0;  // nanoseconds since the start
  std::uint32_t host_word = 0;
  bool has_exited = false;

  std::vector<Decision> decisions;
  Failure failure;
  Observer* observer = nullptr;
  bool has_watched_fields = false;
  // The same number for the same state, and about how many words it has. It is how a silent loop is found.
  std::function<std::pair<std::uint32_t, std::size_t>()> identify_state;
  std::vector<const Class*> initialised;  // by a booting machine

 private:
  friend struct Call;

  struct Selection {
    const Class* type;
    const Method* called;
    const Method* target;
  };
  struct Probe {
    const Frame* frame = nullptr;
    const Operation* at = nullptr;
    std::vector<std::uint32_t> frames;
    std::optional<std::uint32_t> state;
    std::uint64_t work = 0;
  };

  void interpret();
  void run_frames();
  bool run_rare(const Operation& operation);
  const void* link(const Operation& operation) {
    const void* target = operation.link.get();
    return target != nullptr ? target : runtime.link(*frame_->code, operation);
  }
  const Method& select(const Class& type, const Method& called);
  const Method& select_slowly(const Class& type, const Method& called);
  bool invoke_slowly(const Method& method, Slot* arguments);
  bool run_native(const Method& method, Slot* arguments, std::uint8_t& flags);
  void push(const Method& method, Slot* slots, std::uint8_t flags);
  // Gives the flags of the frame.
  std::uint8_t pop();
  bool unwind(Ref throwable);
  bool initialise_slowly(const Class& type);
  Ref new_arrays(const Class& type, std::span<const Slot> lengths);
  [[noreturn]] void throw_out_of_bounds(const Object& elements, std::int32_t index);
  [[noreturn]] void reject_confusion() const;
  void collect_if_due() {
    if (heap.is_due_for_collection() && nested_ == 0) collect();
  }
  void collect();

  void begin_step(unsigned number);
  void unpack();
  void resume_action();
  bool refuel();
  bool is_going_round();
  void record(Ref ref, const Field& field, Access access);
  [[noreturn]] void report_race(const Field& field, const Access& mine, const Thread& other, const Access& theirs);

  bool is_booting_;
  Code no_code_;
  Reserved<Frame> frames_;
  Reserved<Slot> slots_;
  Frame* frame_;
  const Frame* frame_limit_;
  const Slot* slot_limit_;
  unsigned current_ = 0;
  unsigned nested_ = 0;
  Slot returned_ = 0;
  std::optional<Outcome> stop_;
  std::size_t next_decision_ = 0;
  bool is_concurrent_ = false;
  bool is_detailed_ = false;
  // The flags of an object that call for a closer look at an access.
  std::uint8_t read_mask_ = 0;
  std::uint8_t write_mask_ = Object::owned;

  const Frame* turn_frame_ = nullptr;
  const Operation* turn_at_ = nullptr;
  std::int64_t turn_fuel_ = 0;

  // A call or a backward jump takes one unit of fuel.
  std::int64_t fuel_ = 0;
  std::uint64_t spent_ = 0;  // by the time the fuel runs out
  std::uint64_t next_probe_ = 0;
  std::uint32_t boot_version_ = 0;
  Probe probe_;

  std::vector<Selection> selections_;
  std::map<std::pair<const Class*, const Method*>, const Method*> all_selections_;
  std::vector<Access> earlier_trail_;
  std::array<std::uint32_t, 256> recent_accesses_{};  // positions in the trail
  std::size_t fresh_accesses_ = 0;                    // where those since the last release begin
  std::size_t compact_at_ = 0;
};

}  // namespace hanrei::java
