#include "notations/java/code/code_base.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/sorting.hpp"
#include "support/text.hpp"

namespace hanrei::java::code {
namespace {

void decode_body(const ClassFile& file, Method& method) {
  auto code = file.bytecode(method.member);
  if (code) {
    method.code = std::move(*code);
    method.instructions = decode(method.code.bytes);
    for (const auto& variable : file.variables(method.code)) {
      for (std::size_t i = 0; variable.begin == 0 && i < method.parameter_names.size(); ++i) {
        if (method.slot_of(i) == variable.slot) method.parameter_names[i] = variable.name;
      }
    }
  }
  const auto names = file.attribute(method.member.attributes, "MethodParameters");
  if (!names) return;
  ByteReader reader(*names);
  if (reader.u1() != method.parameter_names.size()) return;
  for (std::string& name : method.parameter_names) {
    if (const std::uint16_t index = reader.u2(); index != 0) name = file.text(index);
    reader.u2();
  }
}

std::unique_ptr<Class> class_in(const ClassBytes& found, const Program& program) {
  auto file = std::make_unique<const ClassFile>(ClassFile::viewing(found.bytes));
  auto type = std::make_unique<Class>(
      Class{std::string(file->name), file->super_name, file->interfaces, file->access, found.origin});
  for (const Member& field : file->fields) type->fields.push_back({type.get(), field});
  for (const Member& member : file->methods) {
    Method& method = type->methods.emplace_back(Method{{type.get(), member}});
    method.parameter_names.resize(method.parameters().size());
    if (type->is_own()) decode_body(*file, method);
  }
  if (type->is_own()) type->source = program.find_source(file->name, file->source_file);
  type->file = std::move(file);
  return type;
}

template <typename Members>
auto* member_in(const Members& members, const MemberName& name) {
  const auto found = std::ranges::find_if(members, [&](const Field& one) {
    return one.member.name == name.name && one.member.descriptor == name.descriptor;
  });
  return found == members.end() ? nullptr : &*found;
}

}  // namespace

MemberName Field::reference() const { return {owner->name, member.name, member.descriptor}; }

std::string Field::title() const {
  return member.name == "<init>" ? "new " + owner->title() : fmt::format("{}.{}", owner->title(), member.name);
}

unsigned Method::slot_of(std::size_t parameter) const {
  const std::vector<std::string_view> types = parameters();
  unsigned slot = is_static() ? 0 : 1;
  for (std::size_t i = 0; i < parameter; ++i) slot += slots_of(kind_of(types[i]));
  return slot;
}

std::size_t Method::index_of(std::int32_t pc) const {
  return std::ranges::lower_bound(instructions, pc, {}, [](const Instruction& at) { return std::int32_t{at.pc}; }) -
         instructions.begin();
}

MemberName Method::operand_of(std::size_t instruction) const {
  return owner->file->member_name(instructions[instruction].operand);
}

Place Method::place(std::size_t instruction) const {
  if (!owner->is_own()) return {};
  Place place{owner->source != nullptr ? owner->source->path : owner->name + ".class"};
  for (const auto [pc, line] : code.lines) {
    if (pc <= instructions[instruction].pc) place.line = line;
  }
  return place;
}

std::string Method::signature() const {
  std::vector<std::string> types;
  for (const std::string_view type : parameters()) types.push_back(source_name(type));
  return fmt::format("{}({})", title(), fmt::join(types, ", "));
}

std::string source_line(const Method& method, std::size_t instruction) {
  if (method.owner->source == nullptr) return {};
  const std::vector<std::string_view> lines = split(method.owner->source->text, '\n');
  const int line = method.place(instruction).line;
  return line < 1 || line > std::ssize(lines) ? "" : std::string(trim(lines[line - 1]));
}

std::vector<std::string> Class::enum_constants() const {
  std::vector<std::string> names;
  for (const Field& field : fields) {
    if ((field.member.access & flag::is_enum) != 0) names.emplace_back(field.member.name);
  }
  return names;
}

CodeBase::CodeBase(std::shared_ptr<const Program> program) : program_(std::move(program)) {
  for (const std::string& name : program_->user_classes) {
    if (const Class* type = load(name); type != nullptr && type->is_own()) own_.push_back(type);
  }
  for (const Class* type : own_) mention_classes(*type);
  sort_unique(mentioned_, {}, &Class::name);
  for (const Class* type : own_) {
    if (type->is_concrete()) std::ranges::copy(lineage(*type), std::inserter(instantiable_, instantiable_.end()));
    for (const Method& method : type->methods) survey(method);
  }
}

Class* CodeBase::load(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = classes_.find(name); known != classes_.end()) return known->second.get();
  const auto found = name.empty() || name.starts_with('[') ? std::nullopt : program_->find_class(name);
  if (!found) return nullptr;
  try {
    return classes_.emplace(name, class_in(*found, *program_)).first->second.get();
  } catch (const DamagedClass& damage) {
    throw InputError({std::string(found->container)},
                     fmt::format("the class {} is damaged: {}", dotted(name), damage.what()), "compile it again");
  }
}

void CodeBase::mention(std::string_view name, bool is_interface, bool is_thrown) {
  if (name.starts_with('[')) {
    name.remove_prefix(name.find_first_not_of('['));
    if (!name.ends_with(';')) return;
    name = name.substr(1, name.size() - 2);
  }
  if (name.empty()) return;
  Class* type = load(name);
  if (type == nullptr)
    type = classes_.emplace(name, std::make_unique<Class>(Class{std::string(name), "java/lang/Object"}))
               .first->second.get();
  if (!type->file && is_interface) type->access = flag::is_interface | flag::is_abstract;
  if (!type->file && !type->is_interface() && (is_thrown || name.ends_with("Exception")))
    type->super_name = "java/lang/RuntimeException";
  mentioned_.push_back(type);
}

void CodeBase::mention_classes(const Class& user) {
  const ClassFile& file = *user.file;
  for (const std::string_view name : user.interfaces) mention(name, true, false);
  for (std::size_t i = 0; i < file.constants.size(); ++i) {
    const Constant& constant = file.constants[i];
    if (constant.tag == Tag::type) mention(file.class_name(i), false, false);
    if (constant.tag == Tag::interface_method) mention(file.member_name(i).owner, true, false);
    const std::string_view text = constant.bytes;
    if (constant.tag != Tag::utf8 || (!is_field_descriptor(text) && !is_method_descriptor(text))) continue;
    std::vector<std::string_view> types = text.starts_with('(') ? parameters_of(text) : std::vector{text};
    if (text.starts_with('(')) types.push_back(result_of(text));
    for (const std::string_view type : types) mention("[" + std::string(type), false, false);
  }
  for (const Method& method : user.methods) {
    for (const auto& handler : method.code.handlers) {
      if (handler.type != 0) mention(file.class_name(handler.type), false, true);
    }
  }
}

void CodeBase::survey(const Method& user) {
  if (!user.instructions.empty()) own_methods_.emplace(user.member.name, &user);
  for (std::size_t i = 0; i < user.instructions.size(); ++i) {
    const Op op = user.instructions[i].op;
    if (!is_between(op, Op::getstatic, Op::invokedynamic)) continue;
    const MemberName name = user.operand_of(i);
    if (op == Op::invokedynamic) {
      if (const Class* made = of_type(result_of(name.descriptor)))
        std::ranges::copy(lineage(*made), std::inserter(instantiable_, instantiable_.end()));
      continue;
    }
    const Class* owner = find(name.owner);
    if (owner == nullptr || (is_call(op) ? method(name) : field(name)) != nullptr) continue;
    for (const Class* ancestor : lineage(*owner)) {
      if (ancestor->file) continue;
      const bool is_static = op == Op::invokestatic || op == Op::getstatic || op == Op::putstatic;
      Class& missing = *load(ancestor->name);
      const Field used{&missing, {is_static ? flag::is_static : std::uint16_t{0}, name.name, name.descriptor}};
      if (is_call(op)) {
        missing.methods.push_back({used, {}, {}, std::vector<std::string>(parameters_of(name.descriptor).size())});
      } else {
        missing.fields.push_back(used);
      }
      break;
    }
  }
}

const Class* CodeBase::of_type(std::string_view descriptor) const {
  return descriptor.starts_with('L') ? find(descriptor.substr(1, descriptor.size() - 2)) : nullptr;
}

std::vector<const Class*> CodeBase::named(std::string_view written) const {
  std::vector<const Class*> found;
  const std::string wanted = "." + replace_all(written, "$", ".");
  for (const auto& types : {own_, mentioned_}) {
    for (const Class* type : types) {
      const std::string whole = "." + replace_all(dotted(type->name), "$", ".");
      if (whole == wanted && type->is_own()) return {type};
      if (whole.ends_with(wanted)) found.push_back(type);
    }
    if (!found.empty()) return found;
  }
  if (written.empty() || written.find_first_of("/;[") != std::string_view::npos || contains(written, "..") ||
      written.starts_with('.'))
    return {};
  for (const char* package : {"", "java/lang/", "java/util/", "java/io/", "java/time/"}) {
    if (const Class* type = find(package + replace_all(written, ".", "/"))) return {type};
  }
  return {};
}

const std::vector<const Class*>& CodeBase::lineage(const Class& type) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = lineages_.find(&type); known != lineages_.end()) return known->second;
  std::vector<const Class*> all;
  const auto add = [&](const Class* one) {
    const bool is_new = one != nullptr && std::ranges::count(all, one) == 0;
    if (is_new) all.push_back(one);
    return is_new;
  };
  for (const Class* one = &type; add(one);) one = find(one->super_name);
  for (std::size_t i = 0; i < all.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    for (const std::string_view name : all[i]->interfaces) add(find(name));
  }
  return lineages_[&type] = std::move(all);
}

bool CodeBase::is_subtype(const Class& type, std::string_view other) const {
  return std::ranges::any_of(lineage(type), [&](const Class* one) { return one->name == other; });
}

const Method* CodeBase::method(const MemberName& name) const {
  const Class* owner = find(name.owner);
  if (owner == nullptr) return nullptr;
  if (name.name == "<init>") return member_in(owner->methods, name);
  for (const Class* type : lineage(*owner)) {
    if (const Method* found = member_in(type->methods, name)) return found;
  }
  return nullptr;
}

const Field* CodeBase::field(const MemberName& name) const {
  const Class* owner = find(name.owner);
  if (owner == nullptr) return nullptr;
  for (const Class* type : lineage(*owner)) {
    if (const Field* found = member_in(type->fields, name)) return found;
  }
  return nullptr;
}

std::vector<const Method*> CodeBase::bodies_of(const Method& called) const {
  const bool is_fixed = called.is_static() || called.is_constructor() || (called.member.access & flag::is_private) != 0;
  if (is_fixed) return called.instructions.empty() ? std::vector<const Method*>{} : std::vector{&called};
  std::vector<const Method*> bodies;
  const auto [first, end] = own_methods_.equal_range(called.member.name);
  for (auto entry = first; entry != end; ++entry) {
    const Method& body = *entry->second;
    if (body.member.descriptor != called.member.descriptor || body.is_static()) continue;
    // A class may meet an interface with a method that it inherits.
    const auto joins_both = [&](const Class* type) {
      return is_subtype(*type, body.owner->name) && is_subtype(*type, called.owner->name);
    };
    if (is_subtype(*body.owner, called.owner->name) ||
        (called.owner->is_interface() && std::ranges::any_of(own_, joins_both)))
      bodies.push_back(&body);
  }
  return bodies;
}

const Method* CodeBase::lambda_in(const Method& user, std::size_t instruction) const {
  const ClassFile& file = *user.owner->file;
  const Bootstrap bootstrap = file.bootstrap(file.constant(user.instructions[instruction].operand).first);
  if (file.member_name(file.constant(bootstrap.handle).second).owner != "java/lang/invoke/LambdaMetafactory" ||
      bootstrap.arguments.size() < 2)
    return nullptr;
  return method(file.member_name(file.constant(bootstrap.arguments[1]).second));
}

}  // namespace hanrei::java::code
