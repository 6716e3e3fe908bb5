#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "notations/vdm/compiler/code.hpp"
#include "notations/vdm/compiler/sparse_table.hpp"
#include "notations/vdm/loading.hpp"

namespace hanrei::vdm::exec {

// What a search takes to be so of a variable while several threads can reach it. Then only a contested one needs a step
// for each access. An access that shows otherwise raises it, and the search starts again.
enum class Sharing : std::uint8_t { read_only, own_thread_only, contested };

// An instance variable, a static variable, a constant, or a history counter, which has no definition.
struct Variable {
  const Definition* definition = nullptr;
  std::string name;
  int static_slot = -1;
  Sharing sharing = Sharing::read_only;
};

enum class History : std::uint8_t { req, act, fin, active, waiting };

// What stands between a call of an operation and its body.
struct Gate {
  struct Exclusion {
    int counter;  // `#active` of a rival
    const Definition* mutex;
  };

  std::vector<const Definition*> permissions;
  std::vector<Exclusion> exclusions;
  std::array<int, 5> counters{-1, -1, -1, -1, -1};  // by History. Only those that some guard reads are kept
};

// The objects of one class. Slot 0 says whether the object is still under construction.
struct Layout : Shape {
  struct Invariant {
    Routine* routine;
    std::vector<int> variables;
  };

  const Class* object_class = nullptr;
  SparseTable<int, -1> slots;  // by variable; -1 if it has none
  std::vector<bool> watched;   // by variable: an invariant reads it
  bool watches_all = false;
  std::vector<int> watched_in_others;  // variables of other objects that an invariant names
  SparseTable<Routine*> methods;       // by the number of the routine that is called, once that has been looked up
  std::vector<Invariant> invariants;
  std::unordered_map<const Definition*, Gate> gates;
  Value blank;

  [[nodiscard]] int slot_of(int variable) const { return slots[variable]; }
};

struct RecordShape : Shape {
  const RunType* type = nullptr;
};

struct Mode {
  bool schedules = false;  // the code lets a search stop a thread before anything that others can see
  bool chooses = false;    // it asks for loose choices, and does not just take the first
};

// Thrown by a Program that holds back. Steps with the same need would add the same.
struct HeldBack {
  std::uint64_t need;
};

// The code of a specification, which is made as it is needed. For one thread at a time.
class Program {
 public:
  using NativeFinder = Native (*)(const Definition& definition);

  Program(Specification& specification, Mode mode, NativeFinder find_native);

  [[nodiscard]] const Spec& spec() const { return specification_.spec(); }
  [[nodiscard]] Specification& specification() { return specification_; }
  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] Native native_for(const Definition& definition) const { return find_native_(definition); }
  [[nodiscard]] bool has_threads() const { return has_threads_; }
  [[nodiscard]] bool has_invariants_about_others() const { return has_invariants_about_others_; }
  [[nodiscard]] bool has_equality_clauses() const { return has_equality_clauses_; }

  Routine& routine(const Origin& origin);
  Routine& routine(const Definition& callable) { return routine({.definition = &callable}); }
  Routine& method(Layout& layout, Routine& declared);
  void prepare(Routine& routine);

  [[nodiscard]] const std::map<Origin, Routine>& routines() const { return routines_; }
  [[nodiscard]] const Shape& shape(std::uint32_t number) const { return *shapes_[number]; }

  const RunType* type(const Type& type, const TypeArguments& arguments = {});
  Layout& layout(const Class& object_class);
  // Null if nothing guards or counts the operation there.
  const Gate* gate(Layout& layout, const Definition& operation);
  [[nodiscard]] bool may_have_gate(const Definition& operation) const { return gated_.contains(operation.name); }
  [[nodiscard]] bool is_counted(const Definition& operation, History history) const;
  [[nodiscard]] bool is_overridden(const Definition& member) const { return overridden_.contains(&member); }

  int variable(const Definition& definition);
  int counter(const Definition& operation, History history);
  [[nodiscard]] std::deque<Variable>& variables() { return variables_; }

  Value quote_named(const std::string& name) { return quote(*quotes_.insert(name).first); }
  FieldSite* field_site(const std::string& name) { return &field_sites_.emplace_back(FieldSite{name}); }
  const Fault* keep(Fault fault) { return &faults_.emplace_back(std::move(fault)); }

  // Routines, shapes and variables are numbered as they are first needed. Processes that exchange states must agree on
  // the numbers, so while they search, whatever would add one throws HeldBack.
  bool holds_back = false;
  void ask_for(std::uint64_t need);
  // What a file has held is known in the same way, so that a checkpoint is refused if that has changed.
  void note_reading(std::uint64_t digest);
  // A digest of what has been added, in its order.
  [[nodiscard]] std::uint64_t knowledge() const;

  // The statements and branches that have been run.
  std::unordered_set<const Node*> reached;

 private:
  void ask_for(const void* subject) { ask_for(reinterpret_cast<std::uintptr_t>(subject)); }
  void survey();
  void number(Shape& shape, std::string name);
  const RunType* made_type(const Type& type, const TypeArguments& arguments);
  const RunType* defined_type(const Type& type);
  void add_invariant(Layout& layout, const Definition& invariant);
  void add_counters(Layout& layout, const Definition& guard);
  void add_slot(Layout& layout, int variable);
  void add_guards(Gate& gate, const Class& object_class, const Definition& operation);

  Specification& specification_;
  Mode mode_;
  NativeFinder find_native_;
  bool has_threads_ = false;
  bool has_equality_clauses_ = false;
  bool has_invariants_about_others_ = false;
  std::size_t surveyed_ = 0;
  std::size_t static_count_ = 0;
  std::uint64_t additions_ = 0;
  std::set<std::uint64_t> readings_;
  std::set<std::string> quotes_;
  std::set<std::string> gated_;
  std::set<std::pair<std::string, History>> counted_;
  std::unordered_set<const Definition*> overridden_;
  std::vector<const Shape*> shapes_{nullptr};
  std::deque<RecordShape> records_;
  std::deque<FieldSite> field_sites_;
  std::deque<Fault> faults_;
  std::deque<Variable> variables_;
  std::unordered_map<const Definition*, int> variable_numbers_;
  std::map<std::tuple<const Class*, std::string, History>, int> counters_;
  std::map<std::pair<const Definition*, bool>, RunType> defined_types_;
  int type_depth_ = 0;
  std::map<std::tuple<TypeKind, bool, std::string, std::vector<const RunType*>>, RunType> built_types_;
  std::unordered_map<const Class*, Layout> layouts_;
  std::map<Origin, Routine> routines_;
};

History history_named(std::string_view word);
// The fields of a module's state, in order.
std::vector<const Definition*> state_variables(const Class& module);
// The one without parameters, or null.
Definition* default_constructor(const Class& object_class);
// Every node at or below this one.
void for_each_node(const Node* node, const std::function<void(const Node&)>& visit);

}  // namespace hanrei::vdm::exec
