#pragma once

#include <algorithm>
#include <filesystem>

#include "notations/vdm/compiler/program.hpp"
#include "notations/vdm/machine/history.hpp"
#include "notations/vdm/machine/world.hpp"
#include "support/budget.hpp"

namespace hanrei::vdm::exec {

// What the libraries can reach. A search neither prints nor writes files.
struct Surroundings {
  std::function<void(std::string_view)> print;
  std::vector<std::filesystem::path> inputs;  // never written
  std::string encoding = "utf-8";
  std::string last_error;
  std::set<std::string> unwritten;
  std::map<std::string, Routine*> data;  // texts that have been read as values
};

// One step of a search: a thread does one thing that others can see, and all that they cannot see before and after it.
struct Turn {
  std::span<const std::uint8_t> shared;  // by object: another thread can reach it
  bool has_company = false;
  bool all_are_shared = false;
  bool trusts_sharing = true;  // as the variables have it
  int stop_before = 0;
  engine::StepDescription* narration = nullptr;

  bool has_acted = false;
  bool has_chosen = false;
  bool has_moved = true;
  bool changes_others = false;  // it starts or stops a thread
  bool was_long = false;        // it was ended only because it went on for so long
  std::optional<Frame> action;
  // Atomic stretches are counted. If one turns out to be a second action, the turn is taken again, and ends before it.
  int stretches = 0;
  int doubtful_stretch = 0;
  int second_action = 0;
};

// Thrown when a run has passed over every way to make a choice, and so is none.
struct NoSuchRun {};
// Thrown by an access that Variable::sharing did not allow for.
struct WiderSharing {
  int variable;
  Sharing needed;
};

inline constexpr std::size_t most_searched_threads = 64;

enum class Flow : std::uint8_t { going, finished, paused, blocked };

// Runs compiled code. A thread's whole state is in the World, so that `run` and `check` are one machine.
class Machine {
 public:
  Machine(Program& program, const Budget& budget) : program(program), budget_(budget), histories_(program) {}

  Program& program;
  World world;
  Surroundings surroundings;
  Choices* choices = nullptr;
  std::function<bool(const Value& steps)> is_new_test;
  std::uint64_t slices_left = UINT64_MAX;  // of about a thousand calls or rounds each

  // Runs the threads in turn until the main one ends. Throws Fault, and leaves the world as it was at that moment.
  Value run(Routine& main, Values self_and_arguments = {});
  // Replaces all threads by a main one.
  void begin(Routine& main, Values self_and_arguments = {});
  Flow take_turn(std::size_t thread, Turn& turn);
  void free_unreachable_objects();

  // No other thread runs meanwhile.
  Value call(Routine& routine, Values self_and_arguments);
  Value apply(const Value& function, Values arguments);
  // The constructor may be null. The object takes the place of the first value.
  Value construct(const Class& object_class, const Definition* constructor, std::vector<Value> self_and_arguments);
  bool meets_invariant(const Value& value, const RunType& type);
  bool has_type(const Value& value, const RunType& type, int depth = 0);
  Value& static_variable(int variable);
  [[nodiscard]] Layout& layout_of(const Value& object) const;

  [[nodiscard]] const Thread& current() const { return *thread_; }
  // Of a thread that is at a gate: why it cannot pass, or nothing if it can.
  std::optional<engine::Remark> obstacle(Thread& thread);
  // The innermost place in the user's text, and the calls that led there.
  [[nodiscard]] Place place_of(const Thread& thread) const;
  [[nodiscard]] Place place_of(const Frame& frame) const;
  [[nodiscard]] std::vector<engine::Remark> calls_of(const Thread& thread) const;
  [[nodiscard]] std::string name_of(const Thread& thread) const;
  // What the frame is about to do, whatever the values: "reads balance".
  [[nodiscard]] std::string action_of(const Frame& frame) const;
  std::vector<engine::Remark> waiting_threads();

 private:
  static constexpr int slice = 1000;

  // interpreter.cpp
  Flow execute(std::size_t floor);
  void push_frame(Routine& routine, std::size_t base);
  void check_measure(const Instruction& in, const Value& measure) const;
  bool end_slice();

  // instructions.cpp
  Value& at(int index) { return thread_->stack[thread_->frames.back().base + index]; }
  Value take(int index, bool is_temporary);
  Flow perform(const Instruction& in);
  void perform_on_values(const Instruction& in);
  void perform_on_functions(const Instruction& in);
  Flow perform_control(const Instruction& in);
  Flow perform_choice(const Instruction& in);
  Flow perform_call(const Instruction& in);
  void enter_closure(const Instruction& in);
  void jump_or_not(const Instruction& in, bool truth) { thread_->frames.back().pc += truth == in.sense ? in.a : 1; }
  Value call_loosely(Routine& routine, const Value& self_and_arguments);
  void raise(Value thrown);
  void reach_probe(const Instruction& in);

  // typing.cpp
  bool has_parts(const Value& value, const RunType& type, int depth);
  void require(const Value& value, const RunType& type);
  void seal(const Value& record);
  void put(const Instruction& in);
  Value enumerate(const RunType& type, bool is_for_implicit);
  Value all_values(const RunType& type);

  // objects.cpp
  Flow write_variable(const Instruction& in);
  Flow perform_on_objects(const Instruction& in);
  Value allocate(Layout& layout);
  const Value& read(const Value& object, int variable);
  Value& slot_of(const Value& object, int variable);
  Value field_of(const Value& whole, FieldSite& site);
  void check_invariants(const Value& object, int variable);
  void check_callers_invariants(int variable);
  void check_state_invariant(const Class& module);
  bool relate(const Instruction& in);
  void remember(const Value& root, Value& copies);
  void recall(Value& copies, const Value& only);

  // threads.cpp
  Flow perform_on_threads(const Instruction& in);
  Flow pass_gate(const Instruction& in);
  void start(const Value& object);
  void stop(const Value& object);
  const Gate* gate_of(const Definition& operation);
  const Definition* closed_by(const Gate& gate);
  void count(const Gate& gate, History history, int change);
  // These are false if the turn must end first.
  bool may_begin_stretch();
  bool may_act(bool is_visible);
  bool may_access(const Value& object, int variable, const Value* written);
  [[nodiscard]] bool is_shared(const Value& object) const;

  const Budget& budget_;
  Histories histories_;
  bool can_stop_ = std::ranges::count(program.spec().nodes, Kind::stop, &Node::kind) > 0;
  Thread* thread_ = nullptr;
  Turn* turn_ = nullptr;
  int fuel_ = slice;
  int slices_in_turn_ = 0;
  int nesting_ = 0;
  std::uint64_t writes_ = 0;
  std::uint64_t progress_ = 0;  // it changes whenever a thread does something that may open a gate
  std::int64_t threads_started_ = 0;
  std::size_t first_free_ = 0;
  std::size_t collect_at_ = 1U << 16U;
  const RunType* broken_ = nullptr;  // the type whose invariant was last found false, and of what
  Value breaker_;
  std::unordered_map<const RunType*, Value> enumerated_;
  std::map<Value, Value, ValueOrder> loose_results_;  // by the function and its arguments
};

Native find_native(const Definition& definition);

}  // namespace hanrei::vdm::exec
