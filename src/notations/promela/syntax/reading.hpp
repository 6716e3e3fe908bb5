#pragma once

#include <memory>
#include <unordered_map>
#include <variant>

#include "notations/promela/syntax/spec.hpp"
#include "notations/promela/syntax/token_stream.hpp"

namespace hanrei::promela {

// A name with its type, in a typedef or a declaration.
struct Declarator {
  using Record = std::shared_ptr<const std::vector<Declarator>>;

  Token name;
  Scalar type;
  Record record;             // instead of the type
  std::uint32_t length = 0;  // zero if it is no array
  std::vector<Term> initial;
  std::optional<ChannelType> channel;
  std::uint64_t values = 1;  // with its arrays and records spelled out; past the limit, only one more than that
  std::size_t depth = 0;     // of records
};

// A declared name: one variable of the Spec, or the fields of a record.
struct Declared {
  std::string_view name;
  std::uint32_t length = 0;
  std::uint32_t variable = 0;
  std::vector<Declared> fields;
};

struct Inline {
  std::vector<std::string_view> parameters;
  Tokens body;
};

struct ProctypeName {
  std::uint32_t number;
};

struct MtypeName {
  std::uint32_t set;
  Integer value;
};

using Symbol = std::variant<Declared, MtypeName, Declarator::Record, Inline, ProctypeName>;

// What the parts of the parser share.
class Reading {
 public:
  Reading(const Tokens& text, Spec& result, const Budget& budget, Diagnostics& warnings)
      : tokens(text, result.sources, budget), spec(result), diagnostics(warnings) {}

  void open_scope();
  void close_scope();
  void declare(const Token& name, Symbol symbol);
  template <typename Wanted>
  [[nodiscard]] const Wanted* find(std::string_view name) const {
    return std::get_if<Wanted>(lookup(name));
  }
  [[nodiscard]] const Symbol* lookup(std::string_view name) const;
  [[noreturn]] void fail_on_unknown(const Token& name) const;
  [[nodiscard]] const ScopePath& scope_path() const { return path_; }

  TokenStream tokens;
  Spec& spec;
  Diagnostics& diagnostics;
  std::optional<std::uint32_t> proctype;  // whose body is being read
  Proctype* body = nullptr;               // the same, or a claim
  bool in_formula = false;
  std::optional<Position> process_count_use;
  std::size_t elements = 0;  // of all variables so far
  std::unordered_map<std::string_view, std::uint32_t> mtype_sets;
  std::vector<std::vector<Declared>> locals;  // by proctype, for remote references
  // They need proctypes that may come later.
  std::vector<std::function<void()>> late_checks;

 private:
  using Scope = std::map<std::string_view, std::pair<Symbol, Position>>;

  std::deque<Scope> scopes_{1};
  ScopePath path_;
  std::uint32_t opened_ = 0;
};

}  // namespace hanrei::promela
