#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// As much of a Java source as it takes to put statements into it. The source is known to compile. Positions are offsets
// in its text.
namespace hanrei::contracts {

struct ReturnStatement {
  std::size_t begin = 0;
  std::size_t end = 0;       // past the semicolon
  bool is_in_block = false;  // and not the only statement of an `if`, say
  bool may_act = false;      // its value is worked out by a call or an assignment
};

// A method or a constructor, with a body.
struct SourceMethod {
  std::string name;
  std::string result;                   // as written; empty for a constructor
  std::vector<std::string> parameters;  // the names of their types, without packages, arguments and brackets
  std::size_t begin = 0;
  std::size_t open = 0;  // the braces
  std::size_t close = 0;
  std::size_t start = 0;                 // past the brace, and past `this(...);` or `super(...);`
  std::vector<ReturnStatement> returns;  // not those of lambdas and inner classes
  bool is_private = false;
  bool is_static = false;
  bool is_compact = false;  // a record's constructor without parameters
  bool has_try = false;
};

struct SourceClass {
  std::size_t begin = 0;
  std::size_t open = 0;
  std::size_t close = 0;
  std::optional<std::size_t> fields_end;  // past the last of the fields that come before all methods
  bool is_record = false;
  bool is_generic = false;
  std::vector<std::pair<std::string, std::string>> components;  // of a record: the type as written, and the name
  std::vector<SourceMethod> methods;
};

struct Import {
  std::string name;  // "java.util.*"
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct SourceHead {
  std::size_t package_end = 0;  // zero if it names none
  std::vector<Import> imports;  // not the static ones
};

SourceHead head_of(std::string_view text);
// By a name such as "shop/Order$Line". Nothing for a local or an anonymous class.
std::optional<SourceClass> find_source_class(std::string_view text, std::string_view name);

}  // namespace hanrei::contracts
