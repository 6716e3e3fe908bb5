#include "notations/java/model/naming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t most_named_values = 120;
constexpr std::uint32_t most_named_elements = 16;

std::string short_name(const Class& type) {
  if (type.is_hidden && !type.interfaces.empty()) return short_name(*type.interfaces.front());
  std::string name = source_name(type.descriptor());
  if (name.ends_with("ConditionObject")) return "Condition";
  if (type.is_jdk() && name.ends_with("Sync")) return name.substr(0, name.find('.'));
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos || is_digit(name[dot + 1]) ? name : name.substr(dot + 1);
}

const Field* jdk_field(const Class& type, std::string_view name) {
  const auto found = std::ranges::find(type.layout, name, &Field::name);
  return found != type.layout.end() && (*found)->owner->is_jdk() ? *found : nullptr;
}

// Boxes and atomic variables stand for what they hold.
const Field* held_field(const Class& type) {
  const Field* field = jdk_field(type, "value");
  const bool is_atomic = type.package() == "java/util/concurrent/atomic";
  return field != nullptr && (is_atomic || (type.package() == "java/lang" && field->kind != 'L')) ? field : nullptr;
}

bool is_enum_constant(const Class& type) { return type.depth > 1 && type.ancestors[1]->name == "java/lang/Enum"; }

std::string object_text(Machine& vm, Ref ref, int depth) {
  if (ref == 0) return "null";
  const Class& type = vm.class_of(ref);
  if (&type == vm.runtime.known.string) {
    const std::string quoted = quoted_text(vm.text_of(ref));
    return '"' + quoted.substr(1, quoted.size() - 2) + '"';
  }
  if (&type == vm.runtime.known.mirror) return short_name(vm.mirrored(ref)) + ".class";
  if (is_enum_constant(type) && vm.get(ref, "name") != 0) return vm.text_of(vm.get(ref, "name"));
  if (type.element != 0) return fmt::format("{}[{}]", short_name(*type.component), vm.object(ref).length);
  if (const Field* held = held_field(type); held != nullptr && depth < 2) {
    const Slot value = vm.get(ref, *held);
    if (type.name.ends_with("AtomicBoolean")) return value_text(vm, value, 'Z');
    return held->kind == 'L' ? object_text(vm, value, depth + 1) : value_text(vm, value, held->kind);
  }
  if (const Field* size = jdk_field(type, "size"); size != nullptr && size->kind == 'I')
    return fmt::format("{} of {}", short_name(type), vm.get(ref, *size));
  return short_name(type);
}

bool is_worth_showing(const Field& field) {
  if (field.owner->is_jdk() || field.member == nullptr || field.is(flag::is_synthetic | flag::is_enum)) return false;
  const auto& file = field.owner->file;
  return !field.is(flag::is_static) || !file || !file->attribute(field.member->attributes, "ConstantValue");
}

class StandstillWriter {
 public:
  explicit StandstillWriter(Machine& vm) : vm_(vm), names_(vm) {}

  std::string reason(const Thread& thread) {
    const Ref subject = thread.subject;
    switch (thread.wait) {
      case Wait::notification:
        if (vm_.class_of(subject).extends(*vm_.runtime.known.thread) && vm_.thread_of(subject) != nullptr)
          return fmt::format("waits for {} to end", names_.of(subject));
        if (!thread.is_notified && thread.deadline == 0) return "waits to be notified on " + name(subject);
        [[fallthrough]];
      case Wait::monitor:
        return fmt::format("waits to lock {}, which {} holds", name(subject), numbered(vm_.object(subject).owner));
      case Wait::join: return fmt::format("waits for {} to end", names_.of(subject));
      case Wait::initialisation:
        return fmt::format("waits for the class {}, which {} is initialising",
                           short_name(*vm_.class_of(subject).component),
                           numbered(vm_.object(subject).get<std::uint32_t>(0)));
      case Wait::lock: return on_synchroniser(subject);
      case Wait::park: return thread.blocker == 0 ? "is parked" : on_synchroniser(thread.blocker);
      default: return "can go on, but never frees the others";
    }
  }

 private:
  std::string numbered(std::size_t number) {
    const bool is_there = number > 0 && number <= vm_.threads.size() && vm_.threads[number - 1].object != 0;
    return is_there ? names_.of(vm_.threads[number - 1].object) : "a thread that has ended";
  }

  // Objects without a name are told apart by numbers.
  std::string name(Ref object) {
    std::string text = names_.of(object);
    if (!text.starts_with("a ") && !text.starts_with("an ")) return text;
    std::vector<Ref>& alike = unnamed_[text];
    if (std::ranges::count(alike, object) == 0) alike.push_back(object);
    return fmt::format("{}#{}", text.substr(text.find(' ') + 1), std::ranges::find(alike, object) - alike.begin() + 1);
  }

  std::string on_synchroniser(Ref sync) {
    const Field* owner = jdk_field(vm_.class_of(sync), "exclusiveOwnerThread");
    const Ref holder = owner == nullptr ? 0 : vm_.get(sync, *owner);
    if (holder == 0) return "waits on " + name(sync);
    return fmt::format("waits to lock {}, which {} holds{}", name(sync), names_.of(holder),
                       vm_.get(holder, "eetop") == 0 ? " though it has ended" : "");
  }

  Machine& vm_;
  Names names_;
  std::map<std::string, std::vector<Ref>> unnamed_;
};

}  // namespace

std::string value_text(Machine& vm, Slot value, char kind) {
  switch (kind) {
    case 'L': return object_text(vm, value, 0);
    case 'Z': return value != 0 ? "true" : "false";
    case 'C': return quoted_text(utf8_of(std::u16string(1, value)));
    case 'J': return std::to_string(static_cast<std::int64_t>(value));
    case 'F': return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(value)));
    case 'D': return fmt::format("{}", std::bit_cast<double>(value));
    default: return std::to_string(static_cast<std::int32_t>(value));
  }
}

Names::Names(Machine& vm) : vm_(vm) {
  std::map<std::string_view, const Class*> classes;
  for (const Ref ref : vm.heap.changed_boot_objects()) {
    const Class& type = vm.class_of(ref);
    if (type.element == 0 && type.component != nullptr && type.component->origin == Origin::user)
      classes.emplace(type.name, type.component);
  }
  std::map<std::string, int> uses;
  for (const auto& [name, type] : classes) ++uses[short_name(*type)];
  for (const auto& [name, type] : classes) {
    paths_[type->statics] = uses[short_name(*type)] == 1 ? short_name(*type) : dotted(name);
    queue_.push_back(type->statics);
  }
  while (opened_ < queue_.size() && (opened_ < classes.size() || values.size() < most_named_values))
    open(queue_[opened_++]);
}

void Names::add(std::string name, Slot value, char kind) {
  values.push_back({name, value_text(vm_, value, kind)});
  if (kind != 'L' || value < Heap::first_own || !paths_.try_emplace(value, name).second) return;
  const Class& type = vm_.class_of(value);
  if (const Field* sync = jdk_field(type, "sync"); sync != nullptr && sync->kind == 'L' && vm_.get(value, *sync) != 0)
    paths_.try_emplace(vm_.get(value, *sync), std::move(name));
  if (type.element != 0 ? vm_.object(value).length <= most_named_elements : !type.is_jdk()) queue_.push_back(value);
}

void Names::open(Ref object) {
  const std::string& path = paths_.at(object);
  const Class& type = vm_.class_of(object);
  for (int i = 0; std::cmp_less(i, vm_.object(object).length); ++i)
    add(fmt::format("{}[{}]", path, i), vm_.element(object, i), type.fields.front().kind);
  for (const Field* field : type.layout) {
    const bool is_hidden = !field->is(flag::is_static) && type.find_field(field->name) != field;
    if (is_worth_showing(*field) && !is_hidden)
      add(fmt::format("{}.{}", path, field->name), vm_.get(object, *field), field->kind);
  }
}

bool Names::shows(Ref object) const { return std::ranges::count(std::span(queue_).first(opened_), object) > 0; }

std::string Names::of(Ref object) const {
  const Class& type = vm_.class_of(object);
  if (type.extends(*vm_.runtime.known.thread) && vm_.get(object, "name") != 0)
    return quoted_text(vm_.text_of(vm_.get(object, "name")));
  if (const auto found = paths_.find(object); found != paths_.end()) return found->second;
  if (type.element == 0 && type.component != nullptr) return short_name(*type.component);
  if (&type == vm_.runtime.known.mirror || &type == vm_.runtime.known.string) return object_text(vm_, object, 0);
  const std::string name = short_name(type);
  return (contains("AEIOaeio", name.substr(0, 1)) ? "an " : "a ") + name;
}

Standstill describe_standstill(Machine& vm) {
  StandstillWriter writer(vm);
  Standstill standstill;
  std::vector<std::string> names;
  for (const Thread& thread : vm.threads) {
    if (thread.life != Life::alive) continue;
    const Site site = vm.site_of(thread);
    const bool is_idle = site.code != nullptr && site.code->method->owner->is_jdk();
    if (is_idle && thread.is_daemon) continue;
    const std::string& name = names.emplace_back(quoted_text(vm.name_of(thread)));
    standstill.remarks.push_back({is_idle ? Place{} : vm.runtime.place_of(site.code, site.line),
                                  is_idle && contains(name, "pool-")
                                      ? name + " waits for work: its executor has not been shut down"
                                      : fmt::format("{} {}", name, writer.reason(thread))});
  }
  standstill.message = fmt::format("{} wait{} for ever", listed(names), names.size() == 1 ? "s" : "");
  return standstill;
}

}  // namespace hanrei::java
