#pragma once

#include "bridges/extraction/execution/executor.hpp"

namespace hanrei::extraction {

// Gives unknowns and constants the names that a reader sees, and remembers the sets and constants that are used.
class Wording {
 public:
  // The names of one event or invariant.
  struct Scope {
    Namer namer;
    std::map<std::string, std::string> names;
  };

  explicit Wording(const Executor& executor) : executor_(executor) {}

  [[nodiscard]] Scope new_scope() const { return {executor_.schema.namer}; }
  const std::string& declare(const Symbol& unknown, Scope& scope) const;
  Formula worded(const Formula& formula, const Scope& scope);
  void use(const Type& type);

  [[nodiscard]] std::vector<Name> used_names() const;
  [[nodiscard]] eventb::Component context(const std::string& name) const;

 private:
  const Executor& executor_;
  std::set<std::string> used_;
  bool counts_ = false;
};

// With its place in the Java code, also as a comment.
eventb::Element element_at(const Place& place, std::string name, std::string text = {}, const std::string& remark = {});

}  // namespace hanrei::extraction
