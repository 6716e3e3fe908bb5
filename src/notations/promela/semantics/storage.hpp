#pragma once

#include "notations/promela/semantics/system.hpp"

namespace hanrei::promela {

// A pid, for as long as a process of one proctype has it. Each has its own variables and its own code.
struct Instance {
  std::uint32_t pid = 0;
  std::uint32_t proctype = 0;

  friend auto operator<=>(const Instance&, const Instance&) = default;
};

// How much room a state has. More instances only add variables and channels; the others keep their numbers.
struct Shape {
  std::vector<Instance> instances;  // the active processes first
  // If these are empty, every instance is used and every variable has the range of its type.
  std::vector<bool> is_used;
  std::vector<Interval> ranges;
};

// The subject of the outgrowth by which a proctype is run with a pid that has no instance. Its value is the pid.
inline constexpr std::uint32_t first_proctype_subject = 1U << 29U;

// What a free slot or a removed process has.
inline Integer blank_value(const guarded::Variable& variable) {
  return std::clamp<Integer>(0, variable.range.min, variable.range.max);
}

// The channels that one declaration makes, in one instance.
struct Queues {
  const Variable* declaration = nullptr;
  const ChannelType* type = nullptr;
  std::optional<std::uint32_t> owner;
  Integer first_id = 0;
  Integer slots = 0;  // of each; it may be less than the capacity
  guarded::Variable length;
  std::vector<guarded::Variable> fields;

  [[nodiscard]] bool is_rendezvous() const { return type->capacity == 0; }
  [[nodiscard]] Integer end_id() const { return first_id + declaration->length; }
};

// Where everything of a Shape lies among the variables of a guarded program.
class Storage {
 public:
  struct Origin {
    enum class Role : std::uint8_t { exact, data, channel, fixed, queue_length };

    Role role = Role::exact;  // `fixed` is set only when its process starts
    Interval full_range;
    std::pair<const void*, std::size_t> kin;  // the same for all instances of a declaration
    std::optional<std::uint32_t> instance;
  };

  struct Process {
    guarded::Variable control;
    guarded::Variable priority;
    std::uint32_t first_variable = 0;
    std::uint32_t end_variable = 0;
  };

  Storage(const System& system, Shape given);

  [[nodiscard]] bool is_used(std::size_t instance) const { return shape.is_used.empty() || shape.is_used[instance]; }
  [[nodiscard]] std::optional<std::uint32_t> instance_for(Instance wanted) const;
  // Null for a variable that never changes from what its declaration says. A local one needs its instance.
  [[nodiscard]] const guarded::Variable* variable_for(std::uint32_t variable,
                                                      std::optional<std::uint32_t> instance) const;
  [[nodiscard]] const Queues& queues_of(std::uint32_t variable, std::optional<std::uint32_t> instance) const;

  Shape shape;
  std::vector<guarded::Variable> variables;
  std::vector<Origin> origins;     // by variable
  std::vector<Process> processes;  // by instance
  std::vector<Queues> queues;      // by id
  guarded::Variable process_count;
  guarded::Variable last_pid;
  guarded::Variable trace_location;

 private:
  using Key = std::pair<std::uint32_t, std::optional<std::uint32_t>>;

  guarded::Variable add(Origin origin, std::uint64_t length);
  void add_declared(std::uint32_t number, std::optional<std::uint32_t> instance, bool is_parameter);
  void add_queues(const Variable& declaration, const ChannelType& type, std::optional<std::uint32_t> instance);
  [[nodiscard]] Key key_of(std::uint32_t variable, std::optional<std::uint32_t> instance) const;

  const Spec& spec_;
  std::map<Key, std::uint32_t> declared_;
  std::map<Key, std::size_t> declared_queues_;
  std::map<Instance, std::uint32_t> instances_;
  std::uint64_t values_ = 0;
  Position declaring_;
};

}  // namespace hanrei::promela
