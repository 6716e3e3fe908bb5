#pragma once

#include "bridges/extraction/extraction.hpp"

namespace hanrei::extraction {

// A type with its arguments, from a Signature attribute. A type variable is Object.
struct JavaType {
  std::string descriptor;
  std::vector<JavaType> arguments;

  // Empty for a primitive or an array.
  [[nodiscard]] std::string_view class_name() const;
};

JavaType type_of(const Field& field);
std::vector<JavaType> parameter_types(const Method& method);
JavaType result_type(const Method& method);
// Only of a class that has generic ones and is not generic itself.
std::vector<JavaType> supertypes_of(const Class& type);

enum class Container : std::uint8_t { none, set, list, map };
Container container_of(std::string_view class_name);
bool is_collection_mutator(const java::MemberName& called);
bool stores_into_arrays(const Method& method);

// Without the package and the outer classes.
std::string_view simple_name(std::string_view class_name);
inline bool has_flag(const Field& member, std::uint16_t flag) { return (member.member.access & flag) != 0; }
// Of a field, the line that declares it; of a class, likewise.
Place place_of(const Field& field);
Place place_of(const Class& type);

// All that a method and those that it may call can do.
struct Effects {
  std::set<const Field*> read;
  std::set<const Field*> written;
  std::set<const Field*> initialised;  // written while their object is constructed
  std::set<const Class*> created;
  std::set<const Class*> repositories;
  bool changes_collections = false;

  [[nodiscard]] bool may_change(const Field& field) const;
  [[nodiscard]] bool changes_fields() const;
};

// What the bytecode says about the user's classes without being run.
class Survey {
 public:
  explicit Survey(const CodeBase& code);

  [[nodiscard]] const CodeBase& code() const { return code_; }
  const Effects& effects_of(const Method& method);
  // Of the instances, also those that are inherited from the user's classes.
  [[nodiscard]] std::vector<const Field*> fields_of(const Class& type) const;
  // The methods that an instance of just this class has, and its static ones and constructors.
  [[nodiscard]] std::vector<const Method*> methods_of(const Class& type) const;
  // The user's concrete classes that are of this type.
  const std::vector<const Class*>& implementations_of(const Class& type);
  [[nodiscard]] const Method* own_method(const Class& type, std::string_view name, std::string_view descriptor) const;

  // Whether code outside the classes that `is_inside` admits can call it.
  [[nodiscard]] bool is_open(const Method& method, const std::function<bool(const Class&)>& is_inside) const;
  // The same for assigning to a field.
  [[nodiscard]] bool is_assignable(const Field& field, const std::function<bool(const Class&)>& is_inside) const;
  [[nodiscard]] bool is_read_outside(const Field& field, const std::function<bool(const Class&)>& is_inside) const;
  [[nodiscard]] bool is_instantiated_by(const Method& constructor) const {
    return instantiating_.contains(&constructor);
  }
  // Whether the field keeps what the class's initialisation gave it, down to the members of a collection.
  bool is_fixed_static(const Field& field);

  // Whether a method that assigns to it, or one that calls that, has a null at hand.
  bool may_become_null(const Field& field);
  // Whether only a framework gives it a value.
  bool is_injected(const Field& field);
  bool is_mutable(const Class& type);
  // The class that it stores, if it is a repository.
  const Class* stored_by(const Class& type);
  // The most general type of the same repository, which stands for its implementations too.
  const Class& repository_of(const Class& type);
  std::set<const Class*> repositories_used_by(const Class& type);

 private:
  struct Uses {
    Effects direct;
    std::set<const Method*> called;
  };

  void scan(const Method& method);
  void scan_access(const Method& method, const Field* field, bool writes);
  void scan_call(const Method& method, const Method* called);
  [[nodiscard]] bool is_hook(const Method& method) const;
  bool only_constructs(const Method& method);
  bool is_changed_later(const Field& field, const Class& type);
  const Class* find_stored(const Class& type);

  const CodeBase& code_;
  std::map<const Method*, Uses> uses_;
  std::map<const Method*, std::set<const Method*>> callers_;
  std::map<const Field*, std::set<const Method*>> writers_;
  std::map<const Field*, std::set<const Method*>> readers_;
  std::set<const Method*> instantiating_;
  std::map<const Method*, Effects> effects_;
  std::map<const Method*, std::vector<const Method*>> bodies_;
  std::map<const Method*, bool> constructs_;
  std::map<const Class*, std::vector<const Class*>> implementations_;
  std::map<const Class*, bool> mutable_;
  std::map<const Class*, const Class*> stored_;
};

// An aggregate, or services that share repositories. The first of them has the machine's single instance.
struct Root {
  const Class* type = nullptr;
  std::vector<const Class*> services;
};

// Throws InputError if there is none, or a name is wrong.
std::vector<Root> find_roots(Survey& survey, std::span<const std::string> named, Diagnostics& diagnostics);

bool is_annotated(const Class& type, std::initializer_list<std::string_view> simple_names);

}  // namespace hanrei::extraction
