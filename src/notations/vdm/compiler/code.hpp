#pragma once

#include "notations/vdm/runtime/collections.hpp"
#include "notations/vdm/runtime/splitting.hpp"

// The register code that a specification is compiled to. Register 0 of a routine is `self`, and its arguments follow.
namespace hanrei::vdm::exec {

class Machine;

// `a` is where the result goes or, in a jump, how far it jumps. `b` and `c` are operands unless it says otherwise: a
// register, or the complement of the number of a constant.
enum class Op : std::uint8_t {
  nop,
  probe,  // stands in for another until that has been reached once
  move,
  add,  // these five are `binary`, with a short cut for small integers
  subtract,
  multiply,
  quotient,
  modulo,
  unary,
  binary,
  element,       // of a sequence or map
  item,          // number c of a cell that is known to have it
  record_field,  // site
  get_field,     // variable c of object b
  get_static,    // variable c, in slot b
  open,          // an empty cell with tag c, room for b, and shape
  push,          // b onto a
  check,         // that b is of type
  measure,       // that b is less than in the call that this one recurs from
  jump,
  repeat,   // a jump back
  jump_if,  // these jump if their test gives `sense`
  jump_less,
  jump_less_equal,
  jump_equal,
  jump_same,  // `=`, but an undefined value is only different
  jump_related,
  jump_is,       // b is of type
  jump_sized,    // b has the tag and size of `outline`
  begin_items,   // of b, which has tag c; the loop's state is in a and the register after it
  begin_range,   // b to c; the state is in a and the two after it, of which the last is the step
  next_item,     // these put the next value of state b in register c, or jump
  next_integer,  //
  next_way,      // by generator; the state is the whole, the way, and the parameter
  call,          // routine, whose registers start at a
  invoke,        // the same, as the object in a has it
  leave,         // with b
  apply,         // what is in a to the b values after it
  precondition,  // the same, for `pre_`
  bind_method,   // a closure of routine as object b has it
  compose,       //
  iterate,       //
  seal,          // tests the fields and the invariant of record b
  modify,        // field `site` of record a becomes b
  put,           // element b of a becomes c
  grow,          // `binary`, and keeps what is known of the type of b
  enumerate,     // the set of all values of type
  allocate,      // an object of a class
  constructed,   // object b must keep its invariants from now on
  relate,        // classes, by the Kind in c; the operands are in a and the register after it
  read,          // get_field or get_static, where other threads may be affected
  write,         // b to variable c of the object in a; `sense` says whether invariants are tested
  remember,      // adds the objects that b leads to, as they are, to the map in a
  recall,        // exchanges them with those of the world: object c, or with `sense`, all
  initialise,    // static variable c to b
  detach,        // variable c of the object in a lets go of b, so that b can be changed in place
  fail,          // with fault, in which "{}" stands for b
  raise,         // `exit` b
  protect,       // until `unprotect`, an exit jumps, with its value in register b
  unprotect,     //
  begin_atomic,  //
  end_atomic,    //
  pick,          // any member of b
  begin_choice,  // atomic, until `offer` takes the way on offer, or `no_choice`
  offer,         // may set register b and jump
  no_choice,     // if b is set, this run is one too many
  chosen,        // tells that `definition` is b
  begin_test,    // jumps if the test in b has been run before
  start,         //
  stop,          //
  thread_id,     //
  request,       // these three pass the gate of operation `definition`
  activate,      //
  finish,        //
  native,
};

// Remembers where the last record that came by had the field.
struct FieldSite {
  std::string name;
  const Shape* shape = nullptr;
  std::size_t index = 0;
};

struct Outline {
  Tag tag;
  bool is_least;
  std::uint32_t size;
};

using Native = Value (*)(Machine& machine, const Routine& routine, Values self_and_arguments);

union Detail {
  const void* none = nullptr;
  Unary unary;
  Binary binary;
  Relation relation;
  Generator generator;
  Native native;
  Routine* routine;
  FieldSite* site;
  const Shape* shape;
  const RunType* type;
  const Class* object_class;
  const Definition* definition;
  const Fault* fault;
  Outline outline;
};

struct Instruction {
  Op op = Op::nop;
  bool takes_b = false;  // its register is not read again, and is emptied
  bool takes_c = false;
  bool sense = false;  // in a call: `self` is passed on
  int a = 0;
  int b = 0;
  int c = 0;
  Detail detail;
};

using TypeArguments = std::vector<std::pair<std::string, const RunType*>>;

// What a routine is the code of.
struct Origin {
  enum class Form : std::uint8_t {
    callable,      // a function or operation, from parameter list `level` on
    precondition,  // of one
    lambda,        // node
    test_step,     // node: a call in a trace
    body,          // of an invariant, a permission or a thread
    trace,
    initialiser,   // of a value or a static variable
    construction,  // what `new` does for `owner` before its constructor
    main,          // initialises everything static, and then runs `definition`, if there is one
    composition,   // these two have no code
    iteration
  };

  Form form = Form::callable;
  const Definition* definition = nullptr;
  const Node* node = nullptr;
  const Class* owner = nullptr;
  int level = 0;
  TypeArguments types;
  std::vector<int> captured;  // their values follow the arguments

  friend auto operator<=>(const Origin&, const Origin&) = default;
};

struct Routine : Shape {
  struct Site {
    Position position;
    int live = 0;  // the registers from this one up hold nothing that is read again
  };
  struct Probe {
    std::size_t instruction;
    Op op;
    const Node* node;
  };

  std::vector<Instruction> code;  // it is compiled when it is first called
  std::vector<Value> constants;
  std::uint32_t frame_size = 0;
  bool is_direct = false;  // it is compiled, and a call is no more than a new frame
  bool is_loose = false;   // a function whose every result is wanted
  std::size_t arity = 0;
  Origin origin;
  std::vector<Site> sites;  // one for each instruction
  std::vector<Probe> probes;
};

}  // namespace hanrei::vdm::exec
