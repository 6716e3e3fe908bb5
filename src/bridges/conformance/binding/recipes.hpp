#pragma once

#include "bridges/conformance/binding/binding.hpp"

namespace hanrei::conformance {

// How to get a value: for the driver's objects and arguments, and for what a replaced method returns.
struct Recipe {
  enum class Form : std::uint8_t {
    literal,
    call,   // a constructor or a static method, of the parts
    field,  // a static one
    stand_in,
    empty_array,
    shared
  };

  Form form = Form::literal;
  std::string type;
  JavaValue value;
  const Method* method = nullptr;
  const Field* field = nullptr;
  std::size_t shared = 0;  // a position in Maker::shared()
  std::vector<Recipe> parts;
  std::vector<const Field*> injected;  // these take the parts that the call leaves over
};

// Decides which calls are not run: those of inputs, of --opaque, and of what lies outside the given code.
class Outside {
 public:
  // Throws InputError for a pattern that matches nothing.
  Outside(const Binding& binding, std::span<const std::string> opaque);

  // A class that is missing, or belongs to a database, a UI or a network. The JVM gets one without members.
  [[nodiscard]] bool is_hollow(const Class& type) const;
  [[nodiscard]] std::optional<std::size_t> source_of(const Method& method) const;
  // Why a call is not run, for people. Empty if it is.
  [[nodiscard]] std::string_view reason(const Method& called, const Class& receiver) const;

 private:
  const Binding& binding_;
  std::set<const Method*> named_;
  std::set<const Class*> named_types_;
  bool reads_console_ = false;
};

class Maker {
 public:
  Maker(const Binding& binding, const Outside& outside) : binding_(binding), code_(*binding.code), outside_(outside) {}

  // The one object of a class that the driver's calls and constructors share.
  Recipe share(const Class& wanted, int depth = 0);
  // Of an action. What the driver shares is passed as it is.
  Recipe argument(std::string_view type);
  // The small domain of a replaced method. `element` is the type in an Optional or a collection, if it is known.
  std::vector<Recipe> domain_of(std::string_view type, std::string_view element);

  [[nodiscard]] const std::vector<Recipe>& shared() const { return shared_; }
  // What the recipes so far call and read.
  [[nodiscard]] const std::set<const Method*>& methods() const { return methods_; }

 private:
  Recipe make(std::string_view type, const std::string& name, bool shares, int depth);
  Recipe make_object(const Class& type, bool shares, int depth);
  Recipe called(const Method& method, bool shares, int depth);
  [[nodiscard]] Recipe known_call(const MemberName& name, std::vector<Recipe> parts = {}) const;
  [[nodiscard]] Recipe simple(std::string_view type, const std::string& name) const;
  [[nodiscard]] std::optional<Recipe> collection(const Class& type, const Recipe* element) const;
  [[nodiscard]] const Class* implementation_of(const Class& type) const;

  const Binding& binding_;
  const CodeBase& code_;
  const Outside& outside_;
  std::vector<Recipe> shared_;
  std::map<const Class*, std::size_t> shared_numbers_;
  std::set<const Method*> methods_;
};

// "new Order(0, Status.NEW)", with the shared objects spelled out.
std::string show(const Recipe& recipe, std::span<const Recipe> shared);

}  // namespace hanrei::conformance
