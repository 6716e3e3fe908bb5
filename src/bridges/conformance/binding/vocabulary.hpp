#pragma once

#include "bridges/conformance/code/code_base.hpp"
#include "notations/tables/design/domain.hpp"
#include "notations/tables/layout/document.hpp"

namespace hanrei::conformance {

using tables::Domain;
using tables::Integer;
using tables::Text;

// What the monitor gets to see of a value in the code.
struct JavaValue {
  enum class Form : std::uint8_t { null, number, truth, text, constant, other };

  Form form = Form::null;
  Integer number = 0;
  std::string text;  // of a string, of an enum constant, or a description

  [[nodiscard]] std::string show() const;
};

// What a Java type can hold, in those terms. `any` is Object, which an erased type becomes.
enum class Sort : std::uint8_t { truth, number, text, constant, any, other };

// The primitive that a box holds, or else the type itself.
std::string_view unboxed(std::string_view type);

// Relates the specification's values to the code's. A name stands for the string that reads the same, and for the enum
// constant or `static final int` that does but for letter case and underscores, or that the Glossary gives it.
class Vocabulary {
 public:
  Vocabulary(const CodeBase& code, const tables::Document& document);

  [[nodiscard]] Sort sort_of(std::string_view type) const;
  [[nodiscard]] bool means(const std::string& name, const JavaValue& value) const;
  [[nodiscard]] std::optional<Integer> stored(const Domain& domain, const JavaValue& value) const;
  // The value of that type that is written so, if there is one.
  [[nodiscard]] std::optional<JavaValue> value_of(const std::string& name, std::string_view type) const;
  // Why the type cannot hold the domain's values. Empty if it can.
  [[nodiscard]] std::string misfit(const Domain& domain, std::string_view type) const;

 private:
  [[nodiscard]] const std::string& spelling(const std::string& name) const;

  const CodeBase& code_;
  std::map<std::string, std::string> spellings_;
  std::multimap<std::string, Integer> constants_;
};

// Lower case, and only letters and digits.
std::string loosely(std::string_view name);

}  // namespace hanrei::conformance
