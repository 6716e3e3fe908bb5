// The JDK links invokedynamic by making classes with java.lang.invoke, which takes longer than most searches. The few
// bootstrap methods that javac uses are done here instead.
#include <fmt/format.h>

#include "notations/java/machine/assembler.hpp"
#include "notations/java/machine/native.hpp"
#include "notations/java/machine/pattern_switch.hpp"

namespace hanrei::java {
namespace {

constexpr std::string_view any_object = "Ljava/lang/Object;";
constexpr std::string_view any_string = "Ljava/lang/String;";

enum HandleKind : std::uint8_t { invokes_virtual = 5, invokes_static = 6, invokes_special = 7, constructs = 8 };

class CallSite {
 public:
  CallSite(Runtime& runtime, const Class& from, const ClassFile& file, std::size_t index)
      : runtime_(runtime),
        from_(from),
        file_(file),
        index_(index),
        site_(file.member_name(index)),
        bootstrap_(file.bootstrap(file.constant(index).first)),
        code_(runtime, from, site_.name, site_.descriptor) {}

  Method link() && {
    const MemberName linker = handle(bootstrap_.handle);
    if (linker.owner == "java/lang/invoke/LambdaMetafactory") {
      make_lambda(linker.name == "altMetafactory");
    } else if (linker.owner == "java/lang/invoke/StringConcatFactory") {
      concatenate(linker.name == "makeConcatWithConstants");
    } else if (linker.owner == "java/lang/runtime/ObjectMethods") {
      derive_for_record();
    } else if (linker.owner == "java/lang/runtime/SwitchBootstraps") {
      code_.load_arguments().call("(Ljava/lang/Object;I)I",
                                  pattern_switch(runtime_, file_, bootstrap_, linker.name == "enumSwitch"));
    } else {
      throw Unsupported{fmt::format("invokedynamic with {}.{} is not supported", dotted(linker.owner), linker.name)};
    }
    return code_.leave().finish();
  }

 private:
  [[nodiscard]] MemberName handle(std::size_t index) const {
    return file_.member_name(file_.constant(index, Tag::method_handle).second);
  }
  std::uint16_t next_argument() {
    if (used_ == bootstrap_.arguments.size()) throw DamagedClass("a call site has too few arguments");
    return bootstrap_.arguments[used_++];
  }
  std::uint64_t next_number() { return file_.constant(next_argument(), Tag::integer).bits(); }
  std::string_view next_text() { return file_.text(file_.constant(next_argument(), Tag::string).first); }
  std::string_view next_method_type() {
    const std::string_view type = file_.text(file_.constant(next_argument(), Tag::method_type).first);
    if (!is_method_descriptor(type)) throw DamagedClass("a method type is malformed");
    return type;
  }

  void make_lambda(bool has_flags) {
    std::vector<std::string_view> entries{next_method_type()};
    const std::uint16_t body = next_argument();
    const std::string_view exact = next_method_type();
    std::vector interfaces{&runtime_.type_of(result_of(site_.descriptor))};
    const std::uint64_t flags = has_flags ? next_number() : 0;
    for (auto count = (flags & 2U) != 0 ? next_number() : 0; count > 0; --count)
      interfaces.push_back(&runtime_.load(file_.class_name(next_argument())));
    for (auto count = (flags & 4U) != 0 ? next_number() : 0; count > 0; --count) entries.push_back(next_method_type());
    if ((flags & 1U) != 0) interfaces.push_back(&runtime_.load("java/io/Serializable"));
    for (const Class* interface : interfaces) {
      if (!interface->is(flag::is_interface)) throw DamagedClass("a lambda is of no interface");
    }

    const Class& type =
        runtime_.define(fmt::format("{}$$Lambda${}", from_.name, index_), *runtime_.known.object, std::move(interfaces),
                        parameters_of(site_.descriptor), from_.origin, [&](Class& made) {
                          made.container = from_.container;
                          for (const std::string_view entry : entries)
                            made.methods.push_back(lambda_entry(made, entry, exact, body));
                        });
    if (type.fields.empty()) {
      code_.constant(runtime_.constant_instance(type));
      return;
    }
    code_.emit(Op::create, type);
    unsigned slot = 0;
    for (const Field& field : type.fields) {
      code_.emit(Op::dup).load(field.kind, slot).emit(Op::putfield, field);
      slot += slots_of(field.kind);
    }
  }

  Method lambda_entry(const Class& type, std::string_view descriptor, std::string_view exact, std::uint16_t body) {
    const MemberName name = handle(body);
    const unsigned kind = file_.constant(body).first;
    const Method& target = runtime_.method(name.owner, name.name, name.descriptor);
    const std::string owner = runtime_.load(name.owner).descriptor();
    std::vector<std::string_view> wanted = parameters_of(target.descriptor);
    if (kind != invokes_static && kind != constructs) wanted.insert(wanted.begin(), owner);
    const std::vector<std::string_view> given = parameters_of(descriptor);
    const std::vector<std::string_view> exactly = parameters_of(exact);
    if (kind < invokes_virtual || target.is(flag::is_static) != (kind == invokes_static) ||
        given.size() != exactly.size() || wanted.size() != type.fields.size() + given.size())
      throw DamagedClass("a lambda does not fit its method");

    Assembler entry(runtime_, type, site_.name, descriptor, false);
    if (kind == constructs) entry.emit(Op::create, *target.owner).emit(Op::dup);
    for (const Field& field : type.fields) entry.load('L', 0).emit(Op::getfield, field);
    unsigned slot = 1;
    for (std::size_t i = 0; i < given.size(); ++i) {
      entry.load(kind_of(given[i]), slot).convert(given[i], exactly[i]);
      if (const auto goal = wanted[type.fields.size() + i]; kind_of(goal) != 'L' || kind_of(exactly[i]) != 'L')
        entry.convert(exactly[i], goal);
      slot += slots_of(kind_of(given[i]));
    }
    if (kind == invokes_special) {
      entry.emit(Op::invokespecial, target);
    } else {
      entry.call(target);
    }
    return entry.convert(kind == constructs ? owner : result_of(target.descriptor), result_of(descriptor))
        .leave()
        .finish();
  }

  void begin_text() {
    const Class& builder = runtime_.load("java/lang/StringBuilder");
    code_.emit(Op::create, builder).emit(Op::dup).call(builder.name, "<init>", "()V");
  }
  void append(std::string_view type) {
    const char kind = kind_of(type);
    const std::string_view taken = kind == 'L' ? any_object : kind == 'B' || kind == 'S' ? "I" : type;
    code_.call("java/lang/StringBuilder", "append", fmt::format("({})Ljava/lang/StringBuilder;", taken));
  }
  void append_text(std::string_view text) {
    if (text.empty()) return;
    code_.constant(runtime_.intern(utf16_of(text)));
    append(any_string);
  }
  void end_text() { code_.call("java/lang/StringBuilder", "toString", "()Ljava/lang/String;"); }

  void concatenate(bool has_recipe) {
    const std::vector<std::string_view> types = parameters_of(site_.descriptor);
    const std::string recipe = has_recipe ? std::string(next_text()) : std::string(types.size(), '\1');
    begin_text();
    std::string literal;
    std::size_t taken = 0;
    unsigned slot = 0;
    for (const char letter : recipe) {
      if (letter != '\1') {
        literal += letter == '\2' ? next_text() : std::string_view(&letter, 1);
        continue;
      }
      if (taken == types.size()) throw DamagedClass("a concatenation has too few operands");
      append_text(std::exchange(literal, {}));
      code_.load(kind_of(types[taken]), slot);
      append(types[taken]);
      slot += slots_of(kind_of(types[taken++]));
    }
    append_text(literal);
    end_text();
  }

  void derive_for_record() {
    const Class& record = runtime_.load(file_.class_name(next_argument()));
    next_text();
    std::vector<const Field*> fields;
    while (used_ < bootstrap_.arguments.size()) {
      const MemberName name = handle(next_argument());
      const Field* field = fields.emplace_back(record.find_field(name.name, name.descriptor));
      if (field == nullptr || field->is(flag::is_static)) throw DamagedClass("a record lacks a component");
    }
    if (site_.name == "toString") {
      print_record(record, fields);
    } else if (site_.name == "equals") {
      compare_records(record, fields);
    } else {
      code_.emit(Op::sipush, 0);
      for (const Field* field : fields) {
        const bool is_ref = field->kind == 'L';
        code_.emit(Op::sipush, 31).emit(Op::imul).load('L', 0).emit(Op::getfield, *field);
        code_.call(is_ref ? "java/util/Objects" : box_of(field->kind), "hashCode",
                   fmt::format("({})I", is_ref ? any_object : field->descriptor));
        code_.emit(Op::iadd);
      }
    }
  }

  void print_record(const Class& record, std::span<const Field* const> fields) {
    std::string_view name = record.name;
    name.remove_prefix(name.find_last_of("/$") + 1);
    name.remove_prefix(std::min(name.size(), name.find_first_not_of("0123456789")));
    begin_text();
    append_text(fmt::format("{}[", name));
    for (const Field* field : fields) {
      append_text(fmt::format("{}{}=", field == fields.front() ? "" : ", ", field->name));
      code_.load('L', 0).emit(Op::getfield, *field);
      append(field->descriptor);
    }
    append_text("]");
    end_text();
  }

  void compare_records(const Class& record, std::span<const Field* const> fields) {
    std::vector differences{code_.load('L', 1).emit(Op::instance_of, record).jump(Op::ifeq)};
    for (const Field* field : fields) {
      code_.load('L', 0).emit(Op::getfield, *field).load('L', 1).emit(Op::getfield, *field);
      if (field->kind == 'L') {
        code_.call("java/util/Objects", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
      } else {
        code_.call(box_of(field->kind), "compare", fmt::format("({0}{0})I", field->kind));
      }
      differences.push_back(code_.jump(field->kind == 'L' ? Op::ifeq : Op::ifne));
    }
    code_.emit(Op::sipush, 1).leave();
    for (const Assembler::Label difference : differences) code_.land(difference);
    code_.emit(Op::sipush, 0);
  }

  Runtime& runtime_;
  const Class& from_;
  const ClassFile& file_;
  std::size_t index_;
  MemberName site_;
  Bootstrap bootstrap_;
  std::size_t used_ = 0;
  Assembler code_;
};

}  // namespace

Method link_call_site(Runtime& runtime, const Class& from, const ClassFile& file, std::size_t index) {
  return CallSite(runtime, from, file, index).link();
}

}  // namespace hanrei::java
