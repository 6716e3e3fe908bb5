#pragma once

#include <functional>
#include <unordered_map>

#include "notations/csp/names/program.hpp"
#include "support/budget.hpp"

namespace hanrei::csp {

enum class Type : std::uint32_t {};

// What may be asked of a type. They are bits of a mask.
enum Trait : std::uint8_t { collectable = 1, equatable = 2, ordered = 4, complete = 8 };

// Why two types cannot be one. Whoever catches it knows the place.
struct TypeClash {
  std::string reason;  // empty if they simply differ
};

// Types, as a graph with variables that unification links to other types.
class Types {
 public:
  enum class Form : std::uint8_t {
    variable,
    rigid,  // a variable of an annotation, inside the definition that it annotates
    integer,
    boolean,
    character,
    process,
    event,
    datatype,
    set,
    sequence,
    map,
    tuple,
    function,  // arguments..., result
    dot,       // fields, of which only the last may be dotable
    dotable    // the fields that it lacks, and what it then is
  };

  Types(const Program& program, const Budget& budget) : program_(program), budget_(budget) {}

  Type make(Form form, std::vector<Type> parts = {}, std::uint32_t subject = 0);
  Type variable(std::uint8_t traits = 0) { return make(Form::variable, {}, traits); }
  // One field is itself.
  Type dotted(std::vector<Type> fields) { return fields.size() == 1 ? fields[0] : make(Form::dot, std::move(fields)); }

  Type find(Type type);
  Form form(Type type) { return at(type).form; }
  Type part(Type type, std::size_t number) { return at(type).parts[number]; }
  std::vector<Type> parts(Type type) { return at(type).parts; }
  // With the dots inside dots opened.
  std::vector<Type> fields(Type type);

  // These two throw TypeClash.
  void unify(Type left, Type right);
  void require(Type type, std::uint8_t traits);

  // Calls `visit` once for each variable.
  void for_each_variable(Type type, const std::function<void(Type)>& visit);
  // With new variables for the old; `copies` pairs them.
  Type instantiate(Type type, std::unordered_map<Type, Type>& copies);
  std::string show(Type type);

  // The type of a constructor, once it has one.
  std::function<std::optional<Type>(DefinitionId)> type_of_constructor;

 private:
  struct Node {
    Form form;
    std::uint32_t subject;  // the traits of a variable, or the definition of a datatype
    Type link;
    std::uint32_t visit = 0;
    std::uint8_t known_traits = 0;
    bool is_closed = false;  // it is known to hold no variable, so no walk need enter it again
    std::vector<Type> parts;
  };

  Node& at(Type type) { return nodes_[static_cast<std::size_t>(find(type))]; }
  void bind(Type variable, Type type);
  void unify_fields(Type left, Type right);
  void require_one(Type type, Trait trait);
  void write(Type type, std::vector<Type>& variables, std::string& text);

  const Program& program_;
  const Budget& budget_;
  std::deque<Node> nodes_;
  std::uint32_t visits_ = 0;
  std::vector<DefinitionId> open_datatypes_;
};

}  // namespace hanrei::csp
