#pragma once

#include "notations/vdm/syntax/tree.hpp"

namespace hanrei::vdm::javagen {

enum class Form : std::uint8_t {
  boolean,  // these four are primitive unless boxed
  integer,
  real,
  character,
  text,
  quote,
  token,
  record,
  object,
  variable,
  sequence,
  set,
  map,
  tuple,
  function,  // parts: the parameters, then the result
  any,
  null,
  vacant,  // the elements of an empty collection
  nothing,
};

// How a value is held in Java.
struct JavaType {
  Form form = Form::any;
  std::vector<JavaType> parts;  // always boxed
  bool boxed = false;
  bool nullable = false;
  const Class* object_class = nullptr;
  const Definition* record = nullptr;
  std::string variable;

  [[nodiscard]] bool is_primitive() const { return form <= Form::character && !boxed; }
};

JavaType java_type(const Type& type);
JavaType boxed(JavaType type);
// A collection, tuple or function. A sequence of characters made in this way is not a string.
JavaType holder(Form form, std::vector<JavaType> parts);
JavaType join(const JavaType& first, const JavaType& second);
JavaType instantiated(JavaType type, const std::vector<std::string>& variables, const std::vector<JavaType>& arguments);
// Whether Java calls them one type, boxing apart.
bool is_same(const JavaType& first, const JavaType& second);
bool has_same_erasure(const JavaType& first, const JavaType& second);
// Whether a value must be rebuilt, and not only cast, to be held as another type.
bool needs_rebuilding(const JavaType& from, const JavaType& to);

bool may_hold_objects(const Type& type);
// Whether every value of its Java type, but null, is of this type.
bool is_implied_by_java(const Type& type);
// Whether a value may be of its shape and yet break an invariant. Records see to their own.
bool has_invariant(const Type& type);

}  // namespace hanrei::vdm::javagen
