#include <fmt/format.h>

#include <algorithm>

#include "notations/java/machine/native.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t deepest_hierarchy = 500;
constexpr unsigned version_of_java_0 = 44;

// Where a race inside the JDK is the fault of the program that shares the object.
bool is_for_one_thread(const Class& type) {
  if (!type.is_jdk() || (type.package() == "java/nio" && type.name.ends_with("Buffer"))) return true;
  if (is_one_of(type.name, {"java/lang/AbstractStringBuilder", "java/lang/StringUTF16", "java/lang/StringLatin1",
                            "java/util/regex/Matcher", "java/io/DataOutputStream", "java/util/zip/CRC32",
                            "sun/security/provider/DigestBase"}))
    return true;
  return is_one_of(type.package(), {"java/util", "java/text"}) &&
         !contains_any(type.name, {"Locale", "Currency", "Bundle", "TimeZone", "ServiceLoader", "Immutable", "Symbols",
                                   "Properties", "Timer", "FieldPosition"});
}

// A collection makes its views when they are first asked for, without a lock.
bool is_view(std::string_view field) {
  return contains_any(field, {"keySet", "KeySet", "entrySet", "EntrySet", "descendingMap"}) || field == "values";
}

// It is all that javac's initialiser does for a class with assertions and no static state.
bool only_sets_assertion_flag(const ClassFile& file, const Member& initialiser) {
  const auto code = file.bytecode(initialiser);
  if (!code || code->bytes.size() > 18) return false;
  const std::vector<Instruction> steps = decode(code->bytes);
  return steps.size() == 8 && steps[1].op == Op::invokevirtual && steps[6].op == Op::putstatic &&
         file.member_name(steps[1].operand).name == "desiredAssertionStatus" &&
         file.member_name(steps[6].operand).name == "$assertionsDisabled";
}

void inherit(Class& type) {
  if (type.super != nullptr) {
    type.ancestors = type.super->ancestors;
    type.all_interfaces = type.super->all_interfaces;
    type.layout = type.super->layout;
    type.ref_offsets = type.super->ref_offsets;
    type.size = type.super->size;
  }
  type.depth = type.ancestors.size();
  if (!type.is(flag::is_interface)) type.ancestors.push_back(&type);
  const auto add = [&](const Class* interface) {
    if (std::ranges::count(type.all_interfaces, interface) == 0) type.all_interfaces.push_back(interface);
  };
  for (const Class* interface : type.interfaces) {
    std::ranges::for_each(interface->all_interfaces, add);
    add(interface);
  }
}

}  // namespace

void Runtime::reject(const Class& type, const std::string& damage) {
  throw InputError({std::string(type.container)}, fmt::format("the class {} is damaged: {}", dotted(type.name), damage),
                   "compile it again");
}

const Class* Runtime::find(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  if (name.starts_with('[')) {
    if (!is_field_descriptor(name)) return nullptr;
    const Class* component = name[1] == 'L' ? find(name.substr(2, name.size() - 3)) : &type_of(name.substr(1));
    return component == nullptr ? nullptr : &array_of(*component);
  }
  const auto bytes = program->find_class(name);
  if (!bytes) return nullptr;
  Restraint::ask_for(name);
  const Class& type = add_class(read_class(name, *bytes));
  by_name_.emplace(type.name, &type);
  for (const Method& method : type.methods) {
    if (type.origin != Origin::user || method.is(flag::is_abstract | flag::is_native)) continue;
    try {
      code_of(method);
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): it is thrown again if the method is called
    }
  }
  return &type;
}

const Class& Runtime::load(std::string_view name) {
  if (const Class* found = find(name)) return *found;
  throw Unsupported{fmt::format("the class {} is missing: name its jar or folder with --classpath", dotted(name))};
}

std::unique_ptr<Class> Runtime::read_class(std::string_view name, const ClassBytes& found) {
  auto type = std::make_unique<Class>();
  type->name = name;
  type->origin = found.origin;
  type->container = found.container;
  type->bytes = found.bytes;
  type->tolerates_races = !is_for_one_thread(*type);
  if (std::ranges::count(loading_, name) > 0 || loading_.size() > deepest_hierarchy)
    reject(*type, "it inherits from itself, or from too many others");
  loading_.push_back(name);
  const std::unique_ptr<Runtime, void (*)(Runtime*)> leave(this, [](Runtime* self) { self->loading_.pop_back(); });
  try {
    const ClassFile& file = type->file.emplace(ClassFile::viewing(found.bytes));
    if (file.name != name) throw DamagedClass("its file holds another class");
    if (file.version > version_of_java_0 + program->java_version) {
      throw InputError({std::string(found.container)},
                       fmt::format("the class {} is for Java {}", dotted(name), file.version - version_of_java_0),
                       fmt::format("compile it with --release {}", program->java_version));
    }
    type->access = file.access;
    if (name != "java/lang/Object") type->super = &load(file.super_name.empty() ? name : file.super_name);
    if (const Class* super = type->super; super != nullptr && super->is(flag::is_interface | flag::is_final))
      throw DamagedClass("it extends what cannot be extended");
    for (const std::string_view interface : file.interfaces) {
      if (!type->interfaces.emplace_back(&load(interface))->is(flag::is_interface))
        throw DamagedClass("it implements what is no interface");
    }
    declare_members(*type, file);
    lay_out(*type);
    set_constants(*type, file);
  } catch (const DamagedClass& damage) {
    reject(*type, damage.what());
  }
  return type;
}

void Runtime::declare_members(Class& type, const ClassFile& file) {
  type.fields.reserve(file.fields.size() + 1);
  for (const Member& member : file.fields) {
    type.fields.push_back({.name = member.name,
                           .descriptor = member.descriptor,
                           .member = &member,
                           .access = member.access,
                           .kind = kind_of(member.descriptor)});
  }
  if (type.name == "java/lang/Class") type.fields.push_back({.name = "$id", .descriptor = "I"});
  if (type.name == "java/util/Random") type.fields.push_back({.name = "$unseeded", .descriptor = "I"});
  type.methods.reserve(file.methods.size());
  for (const Member& member : file.methods) {
    const unsigned slots = parameter_slots(member.descriptor) + ((member.access & flag::is_static) != 0 ? 0 : 1);
    type.methods.push_back({&type, member.name, member.descriptor, &member, member.access,
                            static_cast<std::uint16_t>(slots), kind_of(result_of(member.descriptor))});
  }
  type.static_initialiser = type.own_method("<clinit>", "()V");
  if (type.is_jdk()) natives_.attach(type);
}

void Runtime::start_sharing(const Field& field) const {
  if (!options.reduce && !field.owner->is_jdk() && field.owner->element == 0 && !field.is(flag::is_final))
    field.sharing.set(Sharing::racy);
}

void Runtime::lay_out(Class& type) {
  inherit(type);
  Class& statics = *(type.statics_type = std::make_unique<Class>());
  statics.ancestors = {&statics};
  statics.name = type.name;
  statics.component = &type;
  statics.size = sizeof(std::uint32_t);
  for (Field& field : type.fields) {
    Class& holder = field.is(flag::is_static) ? statics : type;
    field.owner = &type;
    field.holder = &holder;
    field.offset = (holder.size + field.size() - 1) / field.size() * field.size();
    field.is_cache = type.is_jdk() && (type.tolerates_races || field.is(flag::is_static) || is_view(field.name));
    start_sharing(field);
    holder.size = field.offset + field.size();
    holder.layout.push_back(&field);
    if (field.kind == 'L') holder.ref_offsets.push_back(field.offset);
  }
  allocate_at_boot(statics, statics.size, type.statics);
}

void Runtime::set_constants(Class& type, const ClassFile& file) {
  const bool needs_no_initialiser = !type.is_jdk() && type.static_initialiser != nullptr &&
                                    only_sets_assertion_flag(file, *type.static_initialiser->member);
  if (needs_no_initialiser) type.static_initialiser = nullptr;
  for (const Field* field : type.statics_type->layout) {
    Slot value = 0;
    if (const auto bytes = file.attribute(field->member->attributes, "ConstantValue")) {
      const std::uint16_t index = ByteReader(*bytes).u2();
      value = field->kind == 'L' ? intern(utf16_of(file.text(file.constant(index, Tag::string).first)))
                                 : file.constant(index).bits();
    } else if (needs_no_initialiser && field->name == "$assertionsDisabled" && field->kind == 'Z') {
      value = type.origin == Origin::user ? 0 : 1;
    }
    boot_objects_[type.statics]->store(field->offset, field->size(), value);
  }
}

Class& Runtime::add_class(std::unique_ptr<Class> type) {
  type->id = classes_.size();
  return *classes_.emplace_back(std::move(type));
}

const Class* Runtime::class_with_id(std::size_t id) {
  const std::scoped_lock lock(mutex_);
  return id < classes_.size() ? classes_[id].get() : nullptr;
}

const Class& Runtime::type_of(std::string_view descriptor) {
  if (descriptor.size() > 1)
    return load(descriptor.front() == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
  const std::scoped_lock lock(mutex_);
  const Class*& known_type = primitives_.at(descriptor.front());
  if (known_type != nullptr) return *known_type;
  Restraint::ask_for(descriptor);
  Class& type = add_class(std::make_unique<Class>());
  type.name = source_name(descriptor);
  type.primitive = descriptor.front();
  type.access = flag::is_public | flag::is_final | flag::is_abstract;
  type.is_ready.set(true);
  inherit(type);
  return *(known_type = &type);
}

const Class& Runtime::array_of(const Class& component) {
  if (const Class* found = component.array.get()) return *found;
  const std::scoped_lock lock(mutex_);
  if (const Class* found = component.array.get()) return *found;
  Restraint::ask_for(&component.array);
  std::vector interfaces{&load("java/lang/Cloneable"), &load("java/io/Serializable")};
  Class& type = add_class(std::make_unique<Class>());
  type.name = "[" + component.descriptor();
  type.access = (component.access & flag::is_public) | flag::is_final | flag::is_abstract;
  type.origin = component.origin;
  type.super = known.object;
  type.interfaces = std::move(interfaces);
  type.component = &component;
  const char kind = component.primitive != 0 ? component.primitive : 'L';
  type.element = kind == 'Z' ? 'B' : kind;
  type.element_size = type.element == 'B' ? 1 : kind == 'C' || kind == 'S' ? 2 : 4 * slots_of(kind);
  type.fields.push_back(
      {.owner = &type, .holder = &type, .descriptor = std::string_view(type.name).substr(1), .kind = kind});
  type.is_ready.set(true);
  inherit(type);
  by_name_.emplace(type.name, &type);
  component.array.set(&type);
  return type;
}

const Class& Runtime::define(std::string name, const Class& super, std::vector<const Class*> interfaces,
                             std::span<const std::string_view> fields, Origin origin,
                             const std::function<void(Class&)>& write_methods) {
  const std::scoped_lock lock(mutex_);
  Restraint::ask_for(name);
  Class& type = add_class(std::make_unique<Class>());
  type.name = std::move(name);
  type.access = flag::is_final | flag::is_synthetic;
  type.origin = origin;
  type.is_hidden = true;
  type.super = &super;
  type.interfaces = std::move(interfaces);
  for (const std::string_view descriptor : fields) {
    type.fields.push_back({.name = texts_.emplace_back(fmt::format("arg${}", type.fields.size() + 1)),
                           .descriptor = texts_.emplace_back(descriptor),
                           .access = flag::is_private | flag::is_final,
                           .kind = kind_of(descriptor)});
  }
  lay_out(type);
  type.is_ready.set(true);
  if (write_methods) write_methods(type);
  return type;
}

}  // namespace hanrei::java
