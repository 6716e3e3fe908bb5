#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.hpp"

// The tree of a VDM++ or VDM-SL specification. The parser builds it, and the type checker fills in the members that are
// marked "checked". A `Spec` owns every part, and no part ever moves.
namespace hanrei::vdm {

struct Class;
struct Definition;
struct Node;
struct Type;

struct Position {
  int file = 0;  // in Spec::files
  int line = 0;
  int column = 0;  // in characters
};

enum class TypeKind : std::uint8_t {
  any,   // `?`, or not known
  unit,  // `()`
  nil,
  boolean,
  nat1,  // the numbers are in order of inclusion
  nat,
  integer,
  rational,
  real,
  character,
  token,
  quote,      // <name>
  set,        // parts: element
  sequence,   // parts: element
  map,        // parts: key, value
  product,    // parts
  choice,     // parts: a union
  optional,   // parts: one
  record,     // name, parts, fields, definition
  function,   // parts: the parameters, then the result
  operation,  // the same
  named,      // `definition` is a type definition, which may have an invariant
  object,     // object_class; the parser leaves it `named`
  variable,   // @name
};

struct Field {
  std::string name;               // empty if it has none
  bool ignored = false;           // `:-`, so equality passes over it
  bool has_own_equality = false;  // in a running program: an `eq` clause may find different values of it equal
};

struct Type {
  TypeKind kind = TypeKind::any;
  bool non_empty = false;  // set1, seq1
  bool injective = false;  // inmap
  bool total = false;      // +>
  bool vacant = false;     // an `any` that no value has: the elements of an empty collection
  Position position;
  std::string qualifier;
  std::string name;
  std::vector<Type*> parts;
  std::vector<Field> fields;
  Definition* definition = nullptr;  // checked. A record is identified by it; `compose` gets one of its own
  Class* object_class = nullptr;     // checked
};

enum class PatternKind : std::uint8_t {
  ignore,
  name,           // variable
  value,          // value: a literal, or an expression in brackets
  set,            // parts
  sequence,       // parts
  map,            // parts: key, value, key, value...
  set_union,      // parts: two
  concatenation,  // parts: two
  map_union,      // parts: two
  tuple,          // parts
  record,         // type, parts
  object,         // type, parts, members
};

struct Pattern {
  PatternKind kind = PatternKind::ignore;
  bool repeats = false;  // checked: an earlier part of the same pattern or parameter list binds it; both must be equal
  Position position;
  std::string name;
  Definition* variable = nullptr;  // checked
  Node* value = nullptr;
  Type* type = nullptr;           // checked: of kind record or object
  const Type* matched = nullptr;  // checked: of the values that it is tried on
  std::vector<Pattern*> parts;
  std::vector<Node*> members;  // names of instance variables, one for each part
};

enum class BindKind : std::uint8_t { none, set, sequence, type };

// `a, b in set s` is one bind with two patterns. `none` is a bare pattern, where either may stand.
struct Bind {
  BindKind kind = BindKind::none;
  std::vector<Pattern*> patterns;
  Node* source = nullptr;
  Type* type = nullptr;
};

// An arm of `cases` (`others` has no patterns), or a handler of `trap` or `tixe` (which has a bind instead).
struct Arm {
  std::vector<Pattern*> patterns;  // alternatives; a name that several of them bind is one variable
  Bind bind;
  Node* body = nullptr;
};

// Expressions, statements and traces are all nodes. After each kind stand its `parts`, then the other members it uses.
// A part in [brackets] may be null, but its place is always there.
enum class Kind : std::uint8_t {
  boolean,    // text: "true" or "false"
  integer,    // text: decimal digits, any number of them
  real,       // text: as strtod reads it. It may be whole, as 1.0 is
  character,  // text: UTF-8, escapes resolved
  string,     // the same
  quote,      // text, without the brackets
  nil,
  undefined,
  self,
  thread_id,
  name,      // text, qualifier, definition. With a qualifier, an operation or function is not dispatched
  old_name,  // text, definition: `x~`

  // One operand.
  plus,
  minus,
  abs,
  floor,
  logical_not,
  card,
  power,
  dunion,
  dinter,
  hd,
  tl,
  len,
  elems,
  inds,
  reverse,
  conc,
  dom,
  rng,
  merge,
  inverse,

  // Two operands.
  add,
  subtract,
  multiply,
  divide,
  div,
  rem,
  mod,
  iterate,  // `**`: of a number, a map or a function
  less,     // these four: definition, if the operands' type has an `ord` clause, is that type's
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
  implies,
  equivalent,
  in_set,
  not_in_set,
  subset,
  psubset,
  set_union,
  inter,
  difference,
  concatenate,
  override,  // `++`: of a map or a sequence
  munion,
  domain_to,  // <:
  domain_by,  // <-:
  range_to,   // :>
  range_by,   // :->
  compose,    // of maps or functions

  set,                     // elements
  range,                   // low, high
  set_comprehension,       // element, [condition]; binds
  sequence,                // elements
  sequence_comprehension,  // element, [condition]; binds: one
  subsequence,             // sequence, low, high
  map,                     // key, value, key, value...
  map_comprehension,       // key, value, [condition]; binds
  tuple,                   // elements
  record,                  // fields; types: one, of kind record once checked
  token,                   // value
  mu,                      // record, then new values; labels: their fields
  // Callee, arguments. It is also the call statement, and an element of a map or sequence that is assigned to.
  // If the callee is a `name`, `field` or `instantiate` whose definition is a function or operation, that is called.
  apply,
  field,               // record or object; text; definition if it is a member of a known class, and see `candidates`
  select,              // tuple; number, from 1
  instantiate,         // a name or field; types; definition, as that of its part
  lambda,              // body; binds: type binds, one for each parameter
  forall,              // condition; binds
  exists,              // the same
  exists1,             // the same
  iota,                // the same
  is_type,             // value; types: one
  narrow,              // value; types: one
  precondition_of,     // function, arguments: `pre_(f, a)`
  create,              // arguments; types: the class; definition: the constructor, or null if none is run
  is_of_class,         // object; types: the class
  is_of_base_class,    // the same
  same_class,          // two objects
  same_base_class,     // two objects
  history,             // text: act, fin, req, active or waiting; candidates: the operations, whose counts are summed
  not_yet_specified,   // the whole of a body
  left_to_subclasses,  // the same

  // Expressions, statements or traces, as their bodies are.
  let,     // body; definitions: values and functions, in order. Also `def`
  let_be,  // [condition], body; binds: one
  when,    // condition, then, [else]: `if`, with `elseif` nested. Only a statement may lack the last
  cases,   // subject; arms

  block,         // statements; definitions: its `dcl`s
  assign,        // target, value. The target is made of name, self, field and apply
  atomic,        // assignments
  for_range,     // from, to, [step], body; binds: one bare name
  for_set,       // body; binds: one
  for_sequence,  // body; binds: one sequence bind. `reverse` is an operator of its source. `types`, if any, is the
                 // type that each element must have
  loop,          // condition, body: `while`
  any_order,     // statements: `||`
  give,          // [value]: `return`
  exit,          // [value]
  always,        // clean-up, body
  trap,          // body; arms: one
  tixe,          // body; arms
  error,
  skip,
  start,          // an object, or for `startlist` a set of them
  stop,           // the same
  specification,  // [pre], [post]
  periodic,       // the call, then the numbers in brackets: the whole of a thread

  trace_sequence,     // parts, one after another. A leaf is an `apply`
  trace_choice,       // parts: `|`
  trace_interleaved,  // parts: `||`, in every order
  trace_repeat,       // part; number to most: `*` is 0 to 5, `+` 1 to 5
};

struct Node {
  Kind kind = Kind::nil;
  bool is_statement = false;  // it stands where a statement does, so any value that it gives ends the operation
  bool bracketed = false;
  int number = 0;
  int most = 0;
  int height = 1;     // of the tree below it, which the parser limits
  Position position;  // of its operator or first word
  int begin = 0;      // its bytes in the text of that file
  int end = 0;
  std::string qualifier;
  std::string text;
  std::vector<Node*> parts;
  std::vector<Bind> binds;
  std::vector<Arm> arms;
  std::vector<Definition*> definitions;
  std::vector<Type*> types;
  std::vector<std::string> labels;
  std::string comment;  // before a statement

  // Checked, never null. A value that it gives is of this type, provided that each value put into a declared variable,
  // parameter, field or result has been tested against the declaration.
  Type* type = nullptr;
  Definition* definition = nullptr;  // checked
  // Checked. Where the types leave several members possible, all of them: take the first whose class the object has and
  // whose parameter types the arguments have. Otherwise empty.
  std::vector<Definition*> candidates;
};

enum class DefinitionKind : std::uint8_t {
  type,        // type; invariant, equality, order
  value,       // pattern, [type] as declared, body. It has no name: its pattern's variables are constants or locals
  constant,    // a name in a `values` section; origin: its value definition
  local,       // a parameter, a bound name, a result, or a `dcl`, which is assignable and has a [body]
  variable,    // an instance variable, or a field of a module's state (which is static); type, [body]
  function,    // see below
  operation,   //
  invariant,   // body: of instance variables
  permission,  // body; operations: those guarded, which are several if the name is overloaded
  mutex,       // operations; groups. `mutex(all)` is spelled out
  thread,      // body
  trace,       // body
};

enum class Access : std::uint8_t { is_private, is_protected, is_public };

// The functions that a definition implies: pre_f, post_f, inv_T and so on. They share its patterns and nodes, except
// that those of a module's operation take states as further parameters, and have no body unless they are named.
enum class Role : std::uint8_t { written, pre, post, invariant, init, equality, order, max, min };

struct Definition {
  DefinitionKind kind = DefinitionKind::local;
  Access access = Access::is_private;
  Role role = Role::written;
  bool is_static = false;  // checked: also constants, types, and everything in a module
  bool is_pure = false;
  bool is_async = false;
  bool is_constructor = false;
  bool is_local = false;    // a function of a `let`
  bool assignable = false;  // a `dcl`
  int id = 0;               // its position in Spec::definitions
  Position position;
  std::string name;
  std::string comment;
  Class* owner = nullptr;
  Definition* origin = nullptr;
  Type* type = nullptr;  // checked where it is not declared. Of a function or operation, the whole signature
  Pattern* pattern = nullptr;
  Node* body = nullptr;  // null in an implicit function or operation

  // Of a type: functions, or null. `invariant` takes a value, and the others two.
  Definition* invariant = nullptr;
  Definition* equality = nullptr;
  Definition* order = nullptr;

  // Of a function or operation. The body, pre, post and measure all see the same parameter variables.
  std::vector<std::string> type_parameters;
  std::vector<std::vector<Pattern*>> parameters;  // several lists if it is curried
  Pattern* result = nullptr;  // what `post` sees: RESULT, the named result, or a tuple of them; null if there is none
  Node* pre = nullptr;
  Node* post = nullptr;
  Node* measure = nullptr;              // checked: an expression of the parameters, unless `measure_is_function`
  bool measure_is_function = false;     // checked: it is a function, to be applied to all the arguments
  std::vector<Definition*> old_reads;   // checked: the variables that `post` reads with `~`
  std::vector<Node*> externals;         // names: `ext`; number is 1 for `wr`
  std::vector<Node*> errors;            // `errs`: condition, outcome, condition, outcome...
  std::vector<Definition*> overridden;  // checked: every member of an ancestor that it takes the place of

  // Of a permission or mutex.
  std::vector<Node*> names;             // as written; none for `all`
  std::vector<Definition*> operations;  // checked
  // Checked: the operations by name. One may start when none of another group is active, or, where there is only one
  // group, none of its own.
  std::vector<std::vector<Definition*>> groups;
};

// `from M functions f renamed g`
struct Import {
  Position position;
  std::string module;
  std::string name;  // empty for `all`
  std::string renamed;
};

// A class, or a module of VDM-SL. Flat VDM-SL files together are the module DEFAULT.
struct Class {
  int id = 0;  // its position in Spec::classes
  bool is_module = false;
  bool is_library = false;  // built in
  bool exports_all = true;
  Position position;
  std::string name;
  std::string comment;
  std::vector<Type*> parent_names;
  std::vector<Import> imports;
  std::vector<std::string> exports;
  std::vector<Definition*> definitions;  // as written, in order
  std::vector<Definition*> implied;      // checked: constants, and functions with a role
  std::vector<Class*> parents;           // checked
  std::vector<Class*> lineage;           // checked: each ancestor once, parents before children, and itself last
  // A module's state is a record type, which may have an invariant. Its fields are also `variable`s in `definitions`.
  Definition* state = nullptr;
  Definition* state_init = nullptr;  // a function of one state, usually `s == s = mk_S(...)`
  Definition* thread = nullptr;      // checked: its own or an inherited one
};

enum class Release : std::uint8_t { classic, vdm10 };

struct SourceFile {
  std::string name;
  std::string text;  // UTF-8, with "\n" line ends
};

struct Spec {
  bool has_classes = false;  // VDM++
  Release release = Release::vdm10;
  std::deque<SourceFile> files;  // the user's, then libraries and expressions
  std::deque<Class> classes;
  std::deque<Definition> definitions;
  std::deque<Node> nodes;
  std::deque<Pattern> patterns;
  std::deque<Type> types;

  Node* make_node(Kind kind, Position position, std::vector<Node*> parts = {});
  Pattern* make_pattern(PatternKind kind, Position position);
  Type* make_type(TypeKind kind, std::vector<Type*> parts = {});
  Definition* make_definition(DefinitionKind kind, Position position, std::string name, Class* owner);
  [[nodiscard]] Place place(Position position) const;
  [[nodiscard]] std::string_view text(const Node& node) const;
};

inline bool is_callable(const Definition* definition) {
  return definition != nullptr &&
         (definition->kind == DefinitionKind::function || definition->kind == DefinitionKind::operation);
}

// Whether `descendant` is `ancestor` or inherits from it.
bool descends_from(const Class& descendant, const Class& ancestor);
// What an object of this class runs for `member`: the member itself, or what overrides it.
const Definition& dispatch(const Class& actual, const Definition& member);
// "Account`Deposit"
std::string qualified_name(const Definition& definition);
// In VDM's own syntax.
std::string type_text(const Type& type);
// The type behind any names.
const Type& unnamed(const Type& type);
// Every node directly below: parts, sources of binds, values in patterns, and the bodies of arms and local definitions.
std::vector<Node*> children(const Node& node);
// The variables that a pattern binds, each once.
void collect_variables(const Pattern& pattern, std::vector<Definition*>& variables);

}  // namespace hanrei::vdm
