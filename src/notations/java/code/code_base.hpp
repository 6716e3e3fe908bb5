#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "notations/java/classfile/class_file.hpp"
#include "notations/java/classfile/descriptor.hpp"
#include "notations/java/classfile/instruction.hpp"
#include "notations/java/input/program.hpp"

namespace hanrei::java::code {

struct Class;

struct Field {
  const Class* owner = nullptr;
  Member member;

  [[nodiscard]] bool is_static() const { return (member.access & flag::is_static) != 0; }
  [[nodiscard]] MemberName reference() const;
  // "Canvas.shapes"
  [[nodiscard]] std::string title() const;
};

// Only the user's methods have their code.
struct Method : Field {
  Bytecode code;
  std::vector<Instruction> instructions;
  std::vector<std::string> parameter_names;  // empty texts if the class does not keep them

  [[nodiscard]] bool is_abstract() const { return (member.access & flag::is_abstract) != 0; }
  [[nodiscard]] bool is_constructor() const { return member.name == "<init>"; }
  [[nodiscard]] std::vector<std::string_view> parameters() const { return parameters_of(member.descriptor); }
  [[nodiscard]] std::string_view result() const { return result_of(member.descriptor); }
  // The slots of `this` and of the parameters before this one.
  [[nodiscard]] unsigned slot_of(std::size_t parameter) const;
  [[nodiscard]] std::size_t index_of(std::int32_t pc) const;
  [[nodiscard]] MemberName operand_of(std::size_t instruction) const;
  [[nodiscard]] Place place(std::size_t instruction = 0) const;
  // "Canvas.add(Rectangle)"
  [[nodiscard]] std::string signature() const;
};

struct Class {
  std::string name;
  std::string_view super_name;
  std::vector<std::string_view> interfaces;
  std::uint16_t access = 0;
  Origin origin = Origin::library;
  std::unique_ptr<const ClassFile> file;  // null if the class is missing; then it has the members that are used
  const SourceFile* source = nullptr;
  std::deque<Field> fields;
  std::deque<Method> methods;

  [[nodiscard]] bool is_own() const { return origin == Origin::user; }
  [[nodiscard]] bool is_interface() const { return (access & flag::is_interface) != 0; }
  [[nodiscard]] bool is_concrete() const { return (access & (flag::is_interface | flag::is_abstract)) == 0; }
  [[nodiscard]] std::string descriptor() const { return "L" + name + ";"; }
  [[nodiscard]] std::string title() const { return source_name(descriptor()); }
  // None, unless it is an enum.
  [[nodiscard]] std::vector<std::string> enum_constants() const;
};

// The user's classes, decoded, and the outline of any other on demand. Any thread may ask.
class CodeBase {
 public:
  // Throws InputError for a damaged class.
  explicit CodeBase(std::shared_ptr<const Program> program);

  [[nodiscard]] const std::shared_ptr<const Program>& program() const { return program_; }
  [[nodiscard]] std::span<const Class* const> own() const { return own_; }
  // The classes that the user's name, whether they exist or not.
  [[nodiscard]] std::span<const Class* const> mentioned() const { return mentioned_; }

  [[nodiscard]] const Class* find(std::string_view name) const { return load(name); }
  // Null for a primitive or an array.
  [[nodiscard]] const Class* of_type(std::string_view descriptor) const;
  // As a user writes it: "Order", "shop.Order", "Order.Line".
  [[nodiscard]] std::vector<const Class*> named(std::string_view written) const;
  // The class, its superclasses, and then all their interfaces.
  [[nodiscard]] const std::vector<const Class*>& lineage(const Class& type) const;
  [[nodiscard]] bool is_subtype(const Class& type, std::string_view other) const;

  [[nodiscard]] const Method* method(const MemberName& name) const;
  [[nodiscard]] const Field* field(const MemberName& name) const;
  // The user's code that a call of it may run.
  [[nodiscard]] std::vector<const Method*> bodies_of(const Method& called) const;
  // The method that an invokedynamic makes a lambda of, if it does.
  [[nodiscard]] const Method* lambda_in(const Method& user, std::size_t instruction) const;
  // Whether some class or lambda of the user's is one.
  [[nodiscard]] bool has_instances(const Class& type) const { return instantiable_.contains(&type); }

 private:
  Class* load(std::string_view name) const;
  void mention_classes(const Class& user);
  void mention(std::string_view name, bool is_interface, bool is_thrown);
  void survey(const Method& user);

  std::shared_ptr<const Program> program_;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, std::unique_ptr<Class>, std::less<>> classes_;
  mutable std::map<const Class*, std::vector<const Class*>> lineages_;
  std::vector<const Class*> own_;
  std::vector<const Class*> mentioned_;
  std::multimap<std::string_view, const Method*> own_methods_;
  std::set<const Class*> instantiable_;
};

inline bool is_call(Op op) { return is_between(op, Op::invokevirtual, Op::invokeinterface); }
inline bool is_return(Op op) { return is_between(op, Op::ireturn, Op::vreturn); }

// The statement at a place, as it stands in the source. Empty if there is no source.
std::string source_line(const Method& method, std::size_t instruction);

}  // namespace hanrei::java::code
