#pragma once

#include "bridges/extraction/contracts/extracted.hpp"

// How the rest of the program uses a class.
namespace hanrei::contracts {

using MethodSet = std::set<const Method*>;

inline bool has_flag(const Field& member, std::uint16_t flag) { return (member.member.access & flag) != 0; }
// "shop/" of "shop/Order$Line"
inline std::string_view package_of(std::string_view name) { return name.substr(0, name.rfind('/') + 1); }
// "shop/Order" of "shop/Order$Line"
inline std::string_view top_level_of(std::string_view name) { return name.substr(0, name.find('$')); }

// How code in `root` reads a field: "amount" or "getAmount()", with the descriptor of what that gives.
struct Reading {
  std::string text;
  std::string descriptor;
};
std::optional<Reading> reading_of(const CodeBase& code, const Class& root, const Field& field);
// A call that gives all that a repository holds.
std::optional<Reading> listing_of(const CodeBase& code, const Field& repository, std::string_view member_descriptor);

// The titles of those that can have instances.
std::vector<std::string> subclasses_of(const CodeBase& code, const Class& root);

// Where an object is whole, so that its invariants can be checked.
struct Checkpoints {
  MethodSet checked;       // at their end
  MethodSet nesting;       // these call a checked method, perhaps in the middle of an update
  MethodSet interrupting;  // other code calls these in the middle of an update, and they check nothing
};

class Usage {
 public:
  explicit Usage(const CodeBase& code);

  // What other classes can call: first the constructors and factories, and then the methods.
  [[nodiscard]] std::vector<const Method*> operations_of(const ExtractedMachine& machine) const;
  [[nodiscard]] Checkpoints checkpoints_of(const ExtractedMachine& machine) const;

 private:
  [[nodiscard]] MethodSet callers_of(const Method& method) const;
  [[nodiscard]] MethodSet reached_from(const Method& method) const;
  [[nodiscard]] bool meddles(const Method& method, const Class& root) const;

  const CodeBase& code_;
  std::map<const Method*, MethodSet> callees_;
  std::map<const Method*, MethodSet> callers_;
};

}  // namespace hanrei::contracts
