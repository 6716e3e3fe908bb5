#pragma once

#include "bridges/conformance/joined/joined_model.hpp"

namespace hanrei::conformance {

// For a comment too, where an escape could end the line.
std::string java_text(std::string_view text);
inline std::string java_string(std::string_view text) { return "\"" + java_text(text) + "\""; }

[[noreturn]] void cannot_follow(const std::string& why);

// Expressions for a test in one package, which has a TestRig called `rig`. What it cannot write, it refuses.
class JavaSource {
 public:
  JavaSource(const Comparison& comparison, const Class& neighbour);

  // Empty for the unnamed package.
  static std::string package_of(const Class& type);
  // As the rig knows it.
  static std::string key_of(const Method& method);

  [[nodiscard]] const std::string& package() const { return package_; }
  [[nodiscard]] std::string type_name(std::string_view type) const;
  [[nodiscard]] std::string shared_name(std::size_t number) const;
  [[nodiscard]] std::string of(const JavaValue& value, std::string_view type) const;
  [[nodiscard]] std::string of(const Recipe& recipe) const;
  // The driver's.
  [[nodiscard]] std::string call(const Event& entered) const;
  [[nodiscard]] std::string observed(const Path& path) const;
  // What the rig's text() makes of a value, or of the one that the specification calls so.
  static std::string text_of(const JavaValue& value);
  [[nodiscard]] std::string text_of(const std::string& name, std::string_view type) const;

 private:
  const Binding& binding_;
  const Weave& weave_;
  std::string package_;
};

}  // namespace hanrei::conformance
