#pragma once

#include "bridges/extraction/execution/state.hpp"

namespace hanrei::extraction {

// Past these a method, or a value, is over-approximated. A step is an instruction, or as much other work.
inline constexpr std::uint64_t most_steps = 600'000;
inline constexpr std::size_t largest_formula = 300;
// The JDK may then throw, skip members or go on, as the class of the collection has it.
inline constexpr const char* changed_under_way = "it changes a collection while it goes through it";

struct Call {
  java::Op op = java::Op::invokestatic;
  java::MemberName name;
  Values arguments;  // the receiver first

  [[nodiscard]] bool has_receiver() const { return op != java::Op::invokestatic; }
  [[nodiscard]] const Value& operator[](std::size_t i) const { return arguments[i]; }
  [[nodiscard]] std::size_t size() const { return arguments.size(); }
};

// A round of a loop over a collection, with any of its members.
struct Sweep {
  int start = 0;  // all unknowns of the round are newer
  Contents contents;
  Value element;
  std::vector<Symbol> bound;
  Formula member;  // absent if the contents are unknown

  [[nodiscard]] bool has_no_repeats() const { return member && !contents.size; }
};

// Runs bytecode on symbolic values. The code is written as if there were one path: where it could go several ways it
// calls decide() or choose(), and explore() runs it again for each. The paths through a call are explored once, and
// those that end alike are merged, so that checks and queries do not multiply the paths of their callers.
class Executor {
 public:
  using Work = std::function<Value()>;
  using Round = std::function<bool(Values&)>;  // false if it leaves the loop

  // What it learns goes into `findings`. If those grow, paths may have been dropped, and all must be run again.
  Executor(Schema& schema, Findings& findings, const Budget& budget);

  // paths.cpp
  [[nodiscard]] State first_state() const;
  // From `state`, with paths that end alike merged. Throws TooHard.
  Outcomes run_from(State start, const Work& work);
  // These two leave the state as it was, and give null if it is too hard.
  std::shared_ptr<const Outcomes> explored(const Work& work);
  std::optional<Value> merged(const Work& work);
  bool decide(const Formula& predicate);
  std::size_t choose(std::size_t count);
  void assume(const Formula& predicate);
  // The predicate, without what the path has settled.
  Formula known(const Formula& predicate);
  Formula pick_constant(const Formula& term);
  // A new number, which is the same when the path is run again.
  int serial();
  [[noreturn]] void fail(std::string_view exception) const;
  [[noreturn]] void learn(std::set<const Field*> Findings::* kind, const Field& field);
  // In the domain's code, rather than in a helper that it calls.
  [[nodiscard]] Site site() const;
  int note(const std::string& what) { return unknowns.note({site().place(), what}); }
  void approximate(const std::string& what) { state.notes.insert(note(what)); }
  [[nodiscard]] bool has_changed() const;

  // values.cpp
  Value integer(const Formula& term) { return {Value::Kind::scalar, &schema.shape_of("I"), term}; }
  Value boolean(const Formula& predicate) { return {Value::Kind::scalar, &schema.shape_of("Z"), predicate}; }
  Value optional_of(Value content);
  // Any value. The same key gives the same one.
  Value any(const std::string& key, const Shape& shape, const Source& source, bool may_be_null);
  Value any(const Shape& shape, const Source& source, bool may_be_null);
  Value lost(const Shape& shape, const std::string& why, bool may_be_null = false);
  Formula lost_truth(const std::string& why) { return lost(schema.shape_of("Z"), why).term; }
  Formula new_unknown(const Type& type, const Source& source, const std::function<Formulas(const Formula&)>& define);
  // For something that is part of, or follows from, the term.
  Source source_within(const Formula& term, const Field* field, const std::string& why);
  // Records that outside code provides values of the shape.
  void admit(const Shape& shape);
  Formula as_number(const Value& value);
  Formula as_truth(const Value& value);
  // As a value of the shape's sort. It must not be null.
  Formula pack(const Value& value, const Shape& shape);
  Formulas leaves_of(const Value& value, const Shape& shape);
  Value unpack(const Formula& term, const Shape& shape);
  Value from_leaves(std::span<const Formula>& leaves, const Shape& shape);
  Value cast(const Value& value, std::string_view descriptor);
  Formula is_instance(const Value& value, std::string_view class_name);
  Formula same_reference(const Value& first, const Value& second);
  // Objects.equals()
  Formula equal_values(const Value& first, const Value& second);
  bool test_null(const Value& value);
  // Throws NullPointerException where it is null.
  Value dereference(const Value& value);
  // Whether the term is an entity that was made after all that the formula mentions.
  [[nodiscard]] bool is_newer(const Formula& term, const Formula& formula) const;

  // heap.cpp
  [[nodiscard]] const Cell& cell(int number) const;
  Cell& edit(int number);
  int allocate(Cell cell);
  Value create(std::string_view class_name);
  // What an object has become, if it was stored.
  Value followed(const Value& value);
  Value get_field(const Value& object, const Field& field);
  void put_field(const Value& object, const Field& field, const Value& value);
  Value get_static(const java::MemberName& name);
  void put_static(const java::MemberName& name, const Value& value);
  // The object behind an enum's constant, if that is known.
  std::optional<Value> enum_object(const Value& constant);
  // Makes an object of a cell part of the state: an entity, or the root.
  Value publish(const Value& object);
  // Outside code gets it. `now` is false if that code runs only after the method.
  void escape(const Value& value, bool now = true);

  // slots.cpp
  Value load(const Slot& slot, const Formula& owner);
  void store(const Slot& slot, const Formula& owner, const Value& value, bool is_new);
  // Refuses a null that the field's variable cannot hold.
  void check_stored(const Field& field, const Value& value);
  Value collection_of(Contents contents, bool is_read_only = false);
  Contents contents_of(const Value& collection);
  // If it only gives a key of a map another value, an iterator that is at that key may go on.
  void set_contents(const Value& collection, const Contents& contents, const Value& rewritten_key = {});
  // With `members` of these shapes.
  Contents symbolic(const Contents& contents, const Shape* key, const Shape& element);
  // Unknown contents that may include these, and the value.
  Contents blurred(const Contents& contents, const Value& added = {});
  void forget_variable(std::size_t variable, const std::string& why);
  void forget_slot(const Slot& slot, const std::string& why);
  void forget_effects(const Effects& effects, const std::string& why);

  // calls.cpp
  Value invoke(Call call);
  Value call(const Method& method, const Values& arguments);
  // Calls a lambda, or the one method of any other functional object.
  Value apply(const Value& function, const Values& arguments, std::string_view result = "Ljava/lang/Object;");
  // Of code that is not run: any result, and its arguments escape.
  Value foreign(const Call& call);

  // loops.cpp
  // The same `position`, if it is given, has the same member.
  Sweep sweep_of(const Contents& contents, const std::string& hint = {}, const Formula& position = {});
  // Goes on either after the whole collection, which gives true, or after any number of rounds.
  bool summarise(Values& locals, const Sweep* sweep, const Round& round, int iterator = -1);
  // Whether the unknown belongs to one round.
  [[nodiscard]] SymbolTest local_to(const Sweep& sweep) const;

  Schema& schema;
  Survey& survey;
  Findings& findings;
  Unknowns unknowns;
  State state;
  bool is_initialising = false;
  bool keeps_refusals = false;  // paths that throw before they change anything
  std::vector<Site> stack;
  std::uint64_t steps = 0;
  std::set<const Field*> entry_sources;  // the maps of which this method may hold entries
  std::set<int> unfollowed;              // notes of the calls that leave the code

 private:
  struct Turn {
    std::size_t taken = 0;
    std::size_t count = 1;
    std::shared_ptr<const Outcomes> outcomes;
  };
  struct Trail {
    std::vector<Turn> turns;
    std::size_t next = 0;
  };

  Turn& turn(const std::function<Turn()>& first_time);
  Outcomes explore(const Work& work);
  void collect_garbage(Outcome& outcome, int first_new) const;
  Outcomes merge(Outcomes outcomes);
  Outcome join(Outcomes alike, bool are_truths);
  [[nodiscard]] bool may_be_caught() const;

  Value make_any(const Shape& shape, const Source& source, bool may_be_null);
  Value any_collection(const Shape& shape, const Source& source);
  Formula validity_of(const Shape& shape, const Formulas& leaves);
  Formula token_of(const Value& value, const Shape& shape);
  Formula equal_objects(const Value& a, const Value& b);

  Value outside_field(const Value& object, const Field& field);
  std::optional<Value> static_value(const Field& field);
  void escape_collection(const Value& collection, bool now);
  void escape_entries();
  void escape_through(const Method& method, std::string_view descriptor);
  void disturb_iterators(const Value& collection, const Value& rewritten_key);
  void fill(const Value& now, const Contents& contents);
  Formula narrowed(Formula function, const Formula& owner);
  void assign(const Slot& slot, std::size_t variable, const Formula& owner, const Formula& value);
  void store_collection(const Slot& slot, const Formula& owner, const Value& value, bool is_new);

  Value dispatch(const Call& call);
  Value dispatch_on_token(const Call& call);
  Value not_followed(const Method& method, const Values& arguments);
  void may_throw(const Call& call);
  void rework(Value collection, const std::string& why);
  bool reaches_state(const Value& value, int depth = 0);

  const Budget& budget_;
  Trail* trail_ = nullptr;
  std::string hardship_;
  std::map<std::string, Value> memory_;
  std::map<std::string, Formula> wholes_;  // the tokens whose only field an unknown is
  std::map<int, std::shared_ptr<const Cell>> permanent_;
  std::map<const Class*, int> statics_;  // their cells; negative where that is unknown
  std::map<const Shape*, std::pair<Formulas, Formula>> validities_;
  std::set<int> escaping_;
};

// A model of a method of the JDK, of a common library or of a repository. Nothing if there is none.
std::optional<Value> library_call(Executor& executor, const Call& call);
std::optional<Value> library_constant(Executor& executor, const java::MemberName& name);

// Runs the instructions of one method.
Value interpret(Executor& executor, const Method& method, const Values& arguments, std::size_t first = 0,
                std::size_t end = SIZE_MAX);

}  // namespace hanrei::extraction
