#pragma once

#include "notations/csp/syntax/tree.hpp"

namespace hanrei::csp {

using DefinitionId = std::uint32_t;

// Modules are flattened, each instance into its own copy, and local definitions are lifted out of their lets.
struct Definition {
  // The comments give the clauses.
  enum class Form : std::uint8_t {
    value,        // its expression
    function,     // lambdas
    native,       // none: it is built in
    parameter,    // none: it belongs to a module that is only checked
    channel,      // its fields or nothing
    constructor,  // likewise
    datatype,     // symbols
    subtype,      // symbols, each with its fields or nothing as a part
    nametype      // its expression
  };

  Form form = Form::value;
  std::string name;  // empty if the user gave it none
  Span span;
  std::vector<Expr> clauses;
  Expr annotation;
  DefinitionId datatype = 0;  // of a constructor
  bool is_local = false;
  bool is_generic = false;  // it stands in a module whose parameters have no values
  std::uint32_t depth = 0;
  std::uint32_t frame_size = 0;
  std::vector<std::uint32_t> captured;
  std::vector<DefinitionId> uses;  // of the top level, also by its local definitions

  // These come from its type.
  std::uint32_t arity = 0;  // the number of a symbol's fields
  bool is_process = false;  // once it has all its arguments

  [[nodiscard]] bool is_symbol() const { return form == Form::channel || form == Form::constructor; }
};

// An assertion, with a nameless definition for each expression in it.
struct Claim {
  Assertion assertion;
  DefinitionId process = 0;
  std::optional<DefinitionId> subject;  // the specification, or the trace
  std::optional<DefinitionId> below_tau;
};

struct Program {
  Sources sources;
  std::deque<Definition> definitions;
  std::vector<Claim> claims;
  std::vector<DefinitionId> queries;     // one for each expression that was given beside the script
  std::vector<const Expr*> expressions;  // by their ids
  DefinitionId after_time = 0;           // Hidden::After of the prelude
};

}  // namespace hanrei::csp
