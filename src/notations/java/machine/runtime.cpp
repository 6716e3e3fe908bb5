#include "notations/java/machine/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/state_hash.hpp"
#include "notations/java/machine/native.hpp"
#include "notations/java/machine/thread_fields.hpp"

namespace hanrei::java {
namespace {

std::uint32_t hash_of_name(std::string_view name) { return std::hash<std::string_view>{}(name); }

Ref make_boot_thread(Machine& vm, Ref group, std::string_view name) {
  const Ref thread = vm.allocate(*vm.runtime.known.thread);
  if (vm.runtime.known.thread->find_field("priority") != nullptr) vm.set(thread, "priority", 5);
  vm.act_as(thread);
  vm.call("java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
          {thread, group, vm.new_string(name)});
  vm.set(thread, "eetop", 1);
  vm.set(fields_of_thread(vm, thread), "threadStatus", runnable_status);
  return thread;
}

void initialise_now(Machine& vm, const Class& type) { vm.call(vm.runtime.initialiser_of(type), {}); }

std::string describe_thrown(Machine& vm, Ref throwable) {
  std::string text = dotted(vm.class_of(throwable).name);
  if (const Ref message = vm.get(throwable, "detailMessage"); message != 0) text += ": " + vm.text_of(message);
  const Ref cause = vm.get(throwable, "cause");
  return cause == 0 || cause == throwable ? text : describe_thrown(vm, cause);
}

}  // namespace

Runtime::Runtime(std::shared_ptr<const Program> loaded, const MachineOptions& chosen, const Natives& natives,
                 const Budget& limits)
    : program(std::move(loaded)), options(chosen), budget(limits), natives_(natives) {
  most_threads_.set(1);
  for (std::size_t habit = 0; habit < static_cast<std::size_t>(Habit::reads_clock); ++habit)
    habits_.at(habit).set(!options.reduce);
  const auto refuse = [&](const std::string& why) {
    throw InputError({program->java_home.string()}, "this JDK cannot be started: " + why,
                     "set JAVA_HOME to a JDK 17 or 21");
  };
  try {
    boot();
  } catch (const Unsupported& unsupported) {
    refuse(unsupported.what);
  } catch (const Thrown& thrown) {
    refuse(describe_thrown(*booter_, thrown.throwable));
  }
}

Runtime::~Runtime() = default;

void Runtime::boot() {
  known.object = &load("java/lang/Object");
  known.object->is_ready.set(true);
  known.bytes = &load("[B");
  known.string = &load("java/lang/String");
  known.string_value = known.string->find_field("value");
  known.string_coder = known.string->find_field("coder");
  known.mirror = &load("java/lang/Class");
  known.mirrored = known.mirror->find_field("$id");
  known.thread = &load("java/lang/Thread");
  known.throwable = &load("java/lang/Throwable");
  known.module = constant_instance(load("java/lang/Module"));

  booter_ = std::make_unique<Machine>(*this, true);
  Machine& vm = *booter_;
  vm.act_as(0);
  for (const char* name : {"java/lang/String", "java/lang/System", "java/lang/Class", "java/lang/Thread"})
    initialise_now(vm, load(name));
  const Ref system = vm.construct("java/lang/ThreadGroup", "()V");
  const Ref group = vm.construct("java/lang/ThreadGroup", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                                 {system, vm.new_string("main")});
  std::array threads{make_boot_thread(vm, group, "main"), make_boot_thread(vm, system, "boot")};
  initialise_now(vm, load("java/lang/reflect/Method"));
  vm.call("java/lang/System", "initPhase1", "()V");
  if (find("hanrei/Boot") != nullptr) vm.call("hanrei/Boot", "run", "()V");
  commit(threads, 0);
  known.main_thread = threads[0];
  known.boot_thread = threads[1];
}

Object& Runtime::allocate_at_boot(const Class& type, std::size_t size, Ref& ref) {
  if (boot_objects_.size() == Heap::first_own) throw Unsupported{"there are too many classes and interned strings"};
  size = (size + 7) & ~std::size_t{7};
  auto* object = new (boot_arena_.allocate(sizeof(Object) + size))
      Object{.type = &type, .size = static_cast<std::uint32_t>(size), .flags = Object::present | Object::shared};
  std::memset(object->data(), 0, size);
  ref = boot_objects_.size();
  is_depended_on_.push_back(false);
  return *boot_objects_.emplace_back(object);
}

Ref Runtime::constant_instance(const Class& type) {
  const std::scoped_lock lock(mutex_);
  Restraint::ask_for(&type);
  Ref ref = 0;
  allocate_at_boot(type, type.size, ref).hash = identity_hash_from(hash_of_name(type.name), 1);
  return ref;
}

Ref Runtime::mirror(const Class& type) {
  if (const Ref found = type.mirror.get(); found != 0) return found;
  const std::scoped_lock lock(mutex_);
  if (const Ref found = type.mirror.get(); found != 0) return found;
  Restraint::ask_for(&type.mirror);
  Ref ref = 0;
  Object& object = allocate_at_boot(*known.mirror, known.mirror->size, ref);
  object.hash = identity_hash_from(hash_of_name(type.name), 0);
  object.put(known.mirrored->offset, type.id);
  object.put(known.mirror->find_field("module")->offset, known.module);
  if (type.element != 0) object.put(known.mirror->find_field("componentType")->offset, mirror(*type.component));
  // What the JDK would cache in the mirror is there already, or else every state would differ in it.
  object.put(known.mirror->find_field("name")->offset, intern(utf16_of(dotted(type.name))));
  type.mirror.set(ref);
  return ref;
}

Ref Runtime::intern(std::u16string_view text) {
  const std::scoped_lock lock(mutex_);
  Ref& ref = interned_[std::u16string(text)];
  if (ref != 0) return ref;
  const std::string bytes = compact_string(text);
  Restraint::ask_for(bytes);
  Ref value = 0;
  Object& array = allocate_at_boot(*known.bytes, bytes.size(), value);
  array.length = bytes.size();
  std::ranges::copy(bytes, array.data());
  Object& string = allocate_at_boot(*known.string, known.string->size, ref);
  string.hash = identity_hash_from(hash_of_name(bytes), 2);
  string.put(known.string_value->offset, value);
  string.put<std::uint32_t>(known.string_coder->offset, bytes.size() > text.size() ? 1 : 0);
  return ref;
}

const Object* Runtime::boot_object(Ref ref, bool is_booting) {
  const std::scoped_lock lock(mutex_);
  if (!is_booting && !is_depended_on_[ref] && Restraint::current() != Restraint::Form::only_looks) {
    Restraint::ask_for(ref);
    is_depended_on_[ref] = true;
  }
  return boot_objects_[ref];
}

void Runtime::initialise_at_boot(const Class& type) {
  const std::scoped_lock lock(mutex_);
  if (type.is_ready.get()) return;
  Restraint::ask_for(&type.is_ready);
  Machine& vm = *booter_;
  vm.heap.start_from({});
  vm.initialised.clear();
  vm.act_as(known.boot_thread);
  vm.thread().hashes = hash_of_name(type.name);
  try {
    initialise_now(vm, type);
  } catch (const Thrown& thrown) {
    throw Unsupported{fmt::format("{} cannot be used here, as its initialiser throws {}", dotted(type.name),
                                  describe_thrown(vm, thrown.throwable))};
  }
  if (!commit({}, hash_of_name(type.name))) return;
  is_depended_on_.assign(is_depended_on_.size(), false);
  boot_version_.set(boot_version_.get() + 1);
  epoch_.set(epoch_.get() + 1);
  throw Outdated{};
}

bool Runtime::commit(std::span<Ref> roots, std::uint32_t seed) {
  Heap& heap = booter_->heap;
  std::vector<Ref> numbers(heap.end() - Heap::first_own);
  std::vector<Object*> unscanned;
  std::uint32_t count = 0;
  const auto moved = [&](Ref ref) {
    if (ref < Heap::first_own) return ref;
    Ref& number = numbers[ref - Heap::first_own];
    if (number != 0) return number;
    const Object& source = heap.at(ref);
    Object& copy = *unscanned.emplace_back(&allocate_at_boot(*source.type, source.size, number));
    std::memcpy(copy.data(), source.data(), source.size);
    copy.length = source.length;
    copy.hash = source.hash != 0 ? source.hash : identity_hash_from(~seed, ++count);
    return number;
  };
  bool disturbs = false;
  for (const auto& [ref, before] : heap.changes()) {
    const Object& after = heap.at(ref);
    if (std::memcmp(after.data(), before->data(), after.size) == 0) continue;
    disturbs |= is_depended_on_[ref];
    // Machines may still be reading the old version.
    auto* version = new (boot_arena_.allocate(after.total_size())) Object(*before);
    std::memcpy(version->data(), after.data(), after.size);
    unscanned.push_back(boot_objects_[ref] = version);
  }
  for (Ref& root : roots) root = moved(root);
  while (!unscanned.empty()) {
    Object& object = *unscanned.back();
    unscanned.pop_back();
    object.for_each_ref([&](std::uint32_t offset) { object.put(offset, moved(object.get<Ref>(offset))); });
  }
  for (const Class* type : booter_->initialised) type->is_ready.set(true);
  return disturbs;
}

void Runtime::learn(const Field& field, Sharing sharing) {
  if (!options.reduce) sharing = Sharing::racy;
  if (field.sharing.get() >= sharing) return;
  Restraint::ask_for(&field);
  const std::scoped_lock lock(mutex_);
  epoch_.set(epoch_.get() + 1);
  field.sharing.set(std::max(sharing, field.sharing.get()));
}

void Runtime::learn(Habit habit) {
  if (has(habit)) return;
  Restraint::ask_for(&habits_);
  const std::scoped_lock lock(mutex_);
  epoch_.set(epoch_.get() + 1);
  habits_.at(static_cast<std::size_t>(habit)).set(true);
}

void Runtime::learn_thread_count(unsigned count) {
  if (count <= most_threads()) return;
  Restraint::ask_for(&most_threads_);
  const std::scoped_lock lock(mutex_);
  epoch_.set(epoch_.get() + 1);
  most_threads_.set(std::max(count, most_threads()));
}

std::uint64_t Runtime::knowledge() {
  const std::scoped_lock lock(mutex_);
  std::uint64_t digest = (std::uint64_t{epoch()} << 32U) + remarks_.size();
  const auto add = [&](std::string_view bytes, bool flag) {
    digest = engine::scramble(digest) + std::hash<std::string_view>{}(bytes) + (flag ? 1 : 0);
  };
  for (const auto& type : classes_) {
    add(type->name, type->is_ready.get());
    add(type->is_jdk() ? std::string_view() : type->bytes, type->initialiser.get() != nullptr);
  }
  for (const Code& code : codes_) add(code.method->name, false);
  for (Ref ref = 1; ref < boot_objects_.size(); ++ref)
    add({boot_objects_[ref]->data(), boot_objects_[ref]->size}, is_depended_on_[ref]);
  return digest;
}

void Runtime::remark(Diagnostic remark) {
  const std::scoped_lock lock(mutex_);
  const auto is_same = [&](const Diagnostic& old) { return old.code == remark.code && old.place == remark.place; };
  if (std::ranges::any_of(remarks_, is_same)) return;
  Restraint::ask_for(remark.place.line);
  remarks_.push_back(std::move(remark));
}

Diagnostics Runtime::remarks() {
  const std::scoped_lock lock(mutex_);
  Diagnostics sorted = remarks_;
  std::ranges::sort(sorted, {},
                    [](const Diagnostic& one) { return std::tie(one.place.file, one.place.line, one.code); });
  return sorted;
}

}  // namespace hanrei::java
