#pragma once

#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <unordered_map>

#include "notations/java/machine/arena.hpp"
#include "notations/java/machine/code.hpp"
#include "notations/java/machine/host.hpp"
#include "notations/java/machine/restraint.hpp"

namespace hanrei::java {

class Machine;
class Natives;

// Something that few programs do, and that keeps a reduction from being sound.
enum class Habit : std::uint8_t {
  interrupts,
  observes_threads,  // asks whether one is alive
  observes_locks,    // asks whether one is held
  observes_queues,   // depends on who waits for a lock, or in which order
  observes_sizes,    // of a concurrent map
  reads_clock        // the last
};

// What all machines that run one program share: its classes, and the boot heap.
//
// The boot heap holds what is the same in every state. A class of the JDK is initialised there when it is first needed,
// as if that had been done before `main`. A state has only its own versions of the boot objects that it has changed.
//
// Any thread may call any member. A class that is missing is thrown as Unsupported, a damaged one as InputError.
class Runtime {
 public:
  Runtime(std::shared_ptr<const Program> loaded, const MachineOptions& chosen, const Natives& natives,
          const Budget& limits);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  // By names such as "java/lang/String" and "[I".
  const Class* find(std::string_view name);
  const Class& load(std::string_view name);
  const Class& type_of(std::string_view descriptor);
  const Class& array_of(const Class& component);
  const Class* class_with_id(std::size_t id);
  const Method& method(std::string_view owner, std::string_view name, std::string_view descriptor);
  // A class without a file. Its fields are given by their descriptors, and `write_methods` sees them.
  const Class& define(std::string name, const Class& super, std::vector<const Class*> interfaces,
                      std::span<const std::string_view> fields, Origin origin,
                      const std::function<void(Class&)>& write_methods = {});
  // A method that belongs to no class file. Its texts are copied.
  Method declare(const Class& owner, std::string_view name, std::string_view descriptor, std::uint16_t access);
  const Method& keep(Method method);
  // A static method that only calls this one, as Assembler::call does.
  const Method& stub_for(const Method& method);
  // `make` is called once for each key.
  const Method& remembered(const void* key, std::string_view variant, const std::function<Method()>& make);

  const Code& code_of(const Method& method);
  const Code* code_with_id(std::size_t id);
  const Liveness& liveness_of(const Code& code);
  const void* link(const Code& code, const Operation& operation);
  // What the link of an ldc points to.
  const Ref* constant_link(Ref object);
  [[noreturn]] static void reject(const Class& type, const std::string& damage);

  // Objects of the boot heap.
  Ref mirror(const Class& type);
  Ref intern(std::u16string_view text);
  // A new one, of a class without fields.
  Ref constant_instance(const Class& type);
  // Notes that a state may now depend on it.
  const Object* boot_object(Ref ref, bool is_booting);
  // Throws Outdated if that changes an object that a state may depend on.
  void initialise_at_boot(const Class& type);
  // The procedure of section 5.5 of the specification, as a method.
  const Method& initialiser_of(const Class& type);
  [[nodiscard]] std::uint32_t boot_version() const { return boot_version_.get(); }

  // The reductions begin by assuming the best: that no field of a shared object is written, and that the program has no
  // habits. The first step that shows otherwise is reached even so. It begins a new epoch, and what was searched in an
  // earlier one must be searched again.
  void learn(const Field& field, Sharing sharing);
  void learn(Habit habit);
  void learn_thread_count(unsigned count);
  [[nodiscard]] bool has(Habit habit) const { return habits_[static_cast<std::size_t>(habit)].get(); }
  [[nodiscard]] unsigned most_threads() const { return most_threads_.get(); }
  [[nodiscard]] std::uint32_t epoch() const { return epoch_.get(); }

  // A digest of all that it has loaded and learnt, in its order.
  std::uint64_t knowledge();

  // Something that the user should know of the whole search. Each is kept once.
  void remark(Diagnostic remark);
  Diagnostics remarks();
  [[nodiscard]] Place place_of(const Code* code, int line) const;

  // The most used of the JDK.
  struct Known {
    const Class* object = nullptr;
    const Class* string = nullptr;
    const Class* bytes = nullptr;
    const Class* mirror = nullptr;
    const Class* thread = nullptr;
    const Class* throwable = nullptr;
    const Field* string_value = nullptr;
    const Field* string_coder = nullptr;
    const Field* mirrored = nullptr;  // a class's id
    Ref module = 0;                   // of every class
    Ref main_thread = 0;
    Ref boot_thread = 0;  // on which the JDK's classes are initialised
  };

  const std::shared_ptr<const Program> program;
  const MachineOptions options;
  const Budget& budget;
  Known known;

 private:
  Class& add_class(std::unique_ptr<Class> type);
  std::unique_ptr<Class> read_class(std::string_view name, const ClassBytes& found);
  void declare_members(Class& type, const ClassFile& file);
  void lay_out(Class& type);
  void set_constants(Class& type, const ClassFile& file);
  void start_sharing(const Field& field) const;
  const void* resolve(const Class& from, const ClassFile& file, const Operation& operation);
  const Method& resolve_method(const MemberName& name, bool is_static);

  Object& allocate_at_boot(const Class& type, std::size_t size, Ref& ref);
  void boot();
  // Moves what the booting machine has made to the boot heap. Says whether a state may depend on what that changed.
  bool commit(std::span<Ref> roots, std::uint32_t seed);

  std::recursive_mutex mutex_;
  const Natives& natives_;
  std::unordered_map<std::string_view, const Class*> by_name_;
  std::vector<std::unique_ptr<Class>> classes_;
  std::array<const Class*, 128> primitives_{};
  std::vector<std::string_view> loading_;
  std::deque<std::string> texts_;
  std::deque<Method> methods_;
  std::map<std::pair<const void*, std::string>, const Method*> remembered_;
  std::deque<Code> codes_;
  std::deque<Liveness> livenesses_;
  std::deque<Ref> constants_;

  Arena boot_arena_;
  std::vector<Object*> boot_objects_{nullptr};
  std::vector<bool> is_depended_on_{false};
  std::unordered_map<std::u16string, Ref> interned_;
  std::unique_ptr<Machine> booter_;
  Published<std::uint32_t> boot_version_;

  Published<std::uint32_t> epoch_;
  Published<unsigned> most_threads_;
  std::array<Published<bool>, static_cast<std::size_t>(Habit::reads_clock) + 1> habits_;
  Diagnostics remarks_;
};

// The method that an invokedynamic instruction stands for.
Method link_call_site(Runtime& runtime, const Class& from, const ClassFile& file, std::size_t index);

}  // namespace hanrei::java
