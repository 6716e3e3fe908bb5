#include "bridges/conformance/code/relevance.hpp"

#include <algorithm>

#include "bridges/conformance/code/flow.hpp"
#include "support/text.hpp"

namespace hanrei::conformance {
namespace {

bool is_buffer(std::string_view type) { return is_one_of(type, {"java/lang/StringBuilder", "java/lang/StringBuffer"}); }

bool is_container(std::string_view type) {
  return is_buffer(type) || (type.starts_with("java/util/") &&
                             !contains_any(type, {"Iterator", "Blocking", "stream/", "function/", "Executor"}) &&
                             contains_any(type, {"List", "Set", "Map", "Queue", "Deque", "Collection", "Vector",
                                                 "Stack", "Hashtable", "Joiner", "Atomic", "Adder"}));
}

// It cannot fail, whatever a container holds or lacks, and changes nothing that a program can see.
bool only_reads(const Method& called) {
  const std::string_view owner = called.owner->name;
  const std::string_view name = called.member.name;
  if (is_one_of(owner, {"java/lang/Integer", "java/lang/Long", "java/lang/Double", "java/lang/Boolean",
                        "java/lang/Character", "java/lang/Number"}))
    return name.ends_with("Value") || name == "toString" ||
           (name == "valueOf" && !called.member.descriptor.starts_with("(L"));
  if (owner == "java/lang/String")
    return is_one_of(name, {"valueOf", "concat", "format", "formatted", "join", "length", "isEmpty", "trim",
                            "toUpperCase", "toLowerCase"});
  if (owner == "java/lang/Math") return is_one_of(name, {"max", "min", "abs"});
  if (owner == "java/util/Iterator") return name == "hasNext";
  return name == "toString" || name == "getMessage" || name == "getOrDefault" ||
         (is_container(owner) && (is_one_of(name, {"size", "isEmpty", "length", "iterator", "sum"}) ||
                                  (name == "get" && contains(owner, "Atomic"))));
}

bool only_prints(const Method& called) {
  return called.owner->name == "java/io/PrintStream" && called.member.name.starts_with("print");
}

bool may_ask_for_text(const Method& called) {
  const bool formats = called.owner->origin == java::Origin::library ||
                       contains_any(called.owner->name, {"Format", "Writer", "java/lang/String"});
  return formats && contains(called.member.descriptor, "Ljava/lang/Object;") && called.member.name != "equals";
}

// Something that may be relevant.
struct Concern {
  enum class Form : std::uint8_t {
    all,
    texts,      // what toString() and getMessage() give
    value,      // of an instruction; of a branch, the way that it goes
    execution,  // whether an instruction is executed
    local,
    field,
    result,
    call  // whether a method is called
  };

  Form form = Form::all;
  const Field* member = nullptr;
  std::size_t number = 0;

  friend auto operator<=>(const Concern&, const Concern&) = default;
};

using Aspect = Concern::Form;

class Slicer {
 public:
  Slicer(const CodeBase& code, const Interest& interest, const Budget& budget)
      : code_(code), interest_(interest), budget_(budget) {}

  Irrelevance run() && {
    for (const Field* field : interest_.fields) imply({}, {Aspect::field, field});
    for (const Method* method : interest_.methods) keep_whole(*method);
    for (const Class* type : code_.own()) {
      for (const Method& method : type->methods) add_if_root(method);
    }
    for (std::size_t i = 0; i < reached_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
      budget_.check();
      read_method(*reached_[i]);
    }
    if (uses_reflection_) return {};
    for (const Concern& holder : aliased_) imply({}, aliasing(holder));
    return conclusion();
  }

 private:
  struct Write {
    const Method* method;
    std::size_t instruction;
    Concern holder;
  };

  // Stands for "this holder of a container has aliases".
  static Concern aliasing(const Concern& holder) {
    return {Aspect::all, holder.member, holder.number + 1 + (holder.form == Aspect::field ? 0 : 1)};
  }

  void imply(const Concern& from, const Concern& to) { implied_[from].push_back(to); }

  void reach(const Method& method) {
    if (!interest_.is_replaced(method, *method.owner) && seen_.insert(&method).second) reached_.push_back(&method);
  }

  void keep_whole(const Method& method) {
    for (const Method* body : code_.bodies_of(method)) {
      reach(*body);
      imply({}, {Aspect::result, body});
      imply({}, {Aspect::call, body});
    }
  }

  // Libraries and the JVM call these.
  void add_if_root(const Method& method) {
    if (method.instructions.empty()) return;
    if (method.member.name == "toString") {
      reach(method);
      imply({Aspect::texts}, {Aspect::result, &method});
      return;
    }
    const auto declares_it = [&](const Class* type) {
      return !type->is_own() &&
             (!type->file || std::ranges::count(type->methods, method.member.name,
                                                [](const Method& one) { return one.member.name; }) > 0);
    };
    if (method.is_constructor()) {
      reach(method);
    } else if (is_one_of(method.member.name, {"main", "<clinit>", "values"}) ||
               std::ranges::any_of(code_.lineage(*method.owner), declares_it)) {
      keep_whole(method);
    }
  }

  void read_method(const Method& method) {
    const Operands operands(method);
    method_ = &method;
    operands_ = &operands;
    loops_ = false;
    for (std::size_t i = 0; i < method.instructions.size(); ++i)
      loops_ |= std::ranges::any_of(successors_of(method, i), [&](std::size_t next) { return next <= i; });
    for (std::size_t slot = 0; slot < method.slot_of(method.parameters().size()); ++slot)
      aliased_.insert({Aspect::local, &method, slot});
    for (std::size_t i = 0; i < method.instructions.size(); ++i) {
      imply(value(i), execution(i));
      imply(execution(i), {Aspect::call, &method});
      read_instruction(i);
    }
    operands_ = nullptr;
  }

  [[nodiscard]] Concern value(std::size_t i) const { return {Aspect::value, method_, i}; }
  [[nodiscard]] Concern execution(std::size_t i) const { return {Aspect::execution, method_, i}; }
  [[nodiscard]] Op op_at(std::size_t i) const {
    return i < method_->instructions.size() ? method_->instructions[i].op : Op::nop;
  }

  // If `from` is relevant, so are the instruction and these of its operands.
  void needs(const Concern& from, std::size_t i, std::size_t first = 0, std::size_t end = ~std::size_t{0}) {
    imply(from, execution(i));
    const auto& slots = operands_->of(i);
    for (std::size_t slot = first; slot < std::min(end, slots.size()); ++slot) {
      for (const std::size_t source : slots[slot]) imply(from, value(source));
    }
  }

  // The object may be null. `this` is not, and so reading a counter does not make that reading relevant.
  void dereferences(std::size_t i) {
    const auto source = operands_->only_source(i, 0);
    if (source && op_at(*source) == Op::aload && method_->instructions[*source].operand == 0 && !method_->is_static()) {
      needs(execution(i), i, 0, 1);
    } else {
      needs({}, i, 0, 1);
    }
  }

  void read_instruction(std::size_t i) {
    const Instruction& instruction = method_->instructions[i];
    const Op op = instruction.op;
    const Concern local{Aspect::local, method_, static_cast<std::size_t>(instruction.operand)};
    if (is_between(op, Op::iload, Op::aload)) {
      imply(value(i), local);
    } else if (is_between(op, Op::istore, Op::astore) || op == Op::iinc) {
      needs(local, i);
      if (op == Op::astore && !stores_fresh(i, 0)) aliased_.insert(local);
      if (op != Op::astore && loops_) writes_.push_back({method_, i, local});
    } else if (is_between(op, Op::getstatic, Op::putfield)) {
      read_access(i);
    } else if (is_call(op)) {
      read_call(i);
    } else if (op == Op::invokedynamic) {
      read_call_site(i);
    } else if (is_return(op)) {
      needs({Aspect::result, method_}, i);
    } else if (is_branch(instruction)) {
      read_branch(i);
    } else if (op == Op::idiv || op == Op::irem || op == Op::ldiv || op == Op::lrem) {
      needs(value(i), i);
      needs({}, i, operands_->of(i).size() / 2);
    } else if (is_between(op, Op::iastore, Op::sastore) && is_new_array(i)) {
      needs(value(operands_->only_source(i, 0).value_or(i)), i, 2);  // such as the arguments of printf
    } else {
      const bool may_fail = is_between(op, Op::iaload, Op::saload) || is_between(op, Op::iastore, Op::sastore) ||
                            (op >= Op::newarray && op <= Op::multianewarray && op != Op::checkcast &&
                             op != Op::instance_of && op != Op::anewarray);
      if (op == Op::anewarray && op_at(i - 1) != Op::sipush) needs({}, i);
      if (op != Op::pop && op != Op::pop2) needs(may_fail ? Concern{} : value(i), i);
    }
  }

  [[nodiscard]] bool is_new_array(std::size_t i) const {
    return op_at(operands_->only_source(i, 0).value_or(i)) == Op::anewarray;
  }

  // Is the operand a new container of the JDK's that nothing else gets?
  [[nodiscard]] bool stores_fresh(std::size_t i, std::size_t slot) const {
    const auto source = operands_->only_source(i, slot);
    return source && op_at(*source) == Op::create && op_at(i - 1) == Op::invokespecial &&
           is_container(method_->owner->file->class_name(method_->instructions[*source].operand));
  }

  void read_access(std::size_t i) {
    const Op op = op_at(i);
    const Field* field = code_.field(method_->operand_of(i));
    const std::size_t object = op >= Op::getfield ? 1 : 0;
    const Concern holder = field != nullptr && field->owner->is_own() ? Concern{Aspect::field, field} : Concern{};
    if (object == 1) dereferences(i);
    if (op == Op::getstatic || op == Op::getfield) {
      imply(value(i), holder);
      return;
    }
    needs(holder, i);
    if (holder.member == nullptr) return;
    if (!stores_fresh(i, object)) aliased_.insert(holder);
    const std::string_view type = holder.member->member.descriptor;
    if (type.size() == 1 || type == "Ljava/lang/String;") writes_.push_back({method_, i, holder});
  }

  // The field, the local or the new object that the receiver of a call is, through any chain of append().
  [[nodiscard]] std::optional<Concern> holder_of_receiver(std::size_t i) const {
    const auto source = operands_->only_source(i, 0);
    if (!source) return std::nullopt;
    const Op op = op_at(*source);
    if (op == Op::create) return value(*source);
    if (op == Op::aload)
      return Concern{Aspect::local, method_, static_cast<std::size_t>(method_->instructions[*source].operand)};
    if (op == Op::invokevirtual && is_buffer(method_->operand_of(*source).owner)) return holder_of_receiver(*source);
    const Field* field =
        op == Op::getfield || op == Op::getstatic ? code_.field(method_->operand_of(*source)) : nullptr;
    return field != nullptr && field->owner->is_own() ? std::optional(Concern{Aspect::field, field}) : std::nullopt;
  }

  void read_call(std::size_t i) {
    const MemberName name = method_->operand_of(i);
    const Method* called = code_.method(name);
    uses_reflection_ |= contains_any(
        name.owner, {"java/lang/reflect/", "java/lang/invoke/", "FieldUpdater", "ObjectOutput", "misc/Unsafe"});
    if (called == nullptr || std::ranges::count(interest_.methods, called) > 0) needs({}, i);
    if (called == nullptr) return;
    if (interest_.is_replaced(*called, *code_.find(name.owner))) return;
    for (const Method* body : code_.bodies_of(*called)) {
      reach(*body);
      imply(value(i), {Aspect::result, body});
      imply({Aspect::call, body}, execution(i));
      if (std::ranges::count(interest_.methods, body) > 0) needs({}, i);
      for (std::size_t slot = 0; slot < operands_->of(i).size(); ++slot)
        needs({Aspect::local, body, slot}, i, slot, slot + 1);
    }
    if (!called->owner->is_own()) {
      read_library_call(i, *called);
    } else if (called->is_abstract() || called->instructions.empty()) {
      needs({}, i);  // it may be a lambda
    } else if (!called->is_static() && !called->is_constructor()) {
      dereferences(i);
    }
  }

  void read_library_call(std::size_t i, const Method& called) {
    uses_reflection_ |=
        called.owner->origin == java::Origin::library && !called.is_constructor() && is_reflective(called);
    const std::string_view descriptor = called.member.descriptor;
    const bool makes_text = called.member.name == "toString" || called.member.name == "getMessage" ||
                            contains_any(descriptor, {"Ljava/lang/Object;", "CharSequence"});
    const auto holder = called.is_static() ? std::nullopt : holder_of_receiver(i);
    const bool is_used = called.result().size() > 1 && op_at(i + 1) != Op::pop && !is_buffer(called.owner->name);
    if (only_prints(called) || prints_each(i, called) ||
        (called.is_constructor() && called.owner->name == "java/lang/Object"))
      return;
    if (called.is_constructor() && code_.is_subtype(*called.owner, "java/lang/Throwable")) {
      needs({Aspect::texts}, i);
    } else if (only_reads(called)) {
      needs(value(i), i);
      if (makes_text && called.member.name != "getOrDefault") imply(value(i), {Aspect::texts});
    } else if (holder && called.owner->name == "java/util/Iterator" && called.member.name == "next") {
      imply(value(i), *holder);
      imply(*holder, execution(i));
    } else if (holder && !is_used &&
               (changes_container(called) || (called.is_constructor() && is_container(called.owner->name)))) {
      imply(value(i), *holder);
      needs(*holder, i);
      if (holder->form != Aspect::value) imply(aliasing(*holder), *holder);
      if (makes_text && is_buffer(called.owner->name)) imply(*holder, {Aspect::texts});
      if (holder->form != Aspect::value && !called.is_constructor()) writes_.push_back({method_, i, *holder});
    } else {
      needs({}, i);
      if (may_ask_for_text(called)) imply({}, {Aspect::texts});
    }
  }

  // A library that is handed any object at all may look into its fields.
  static bool is_reflective(const Method& called) {
    return contains(called.member.descriptor.substr(0, called.member.descriptor.find(')')), "Ljava/lang/Object;");
  }

  // log.forEach(System.out::println)
  [[nodiscard]] bool prints_each(std::size_t i, const Method& called) const {
    const auto source = called.member.name == "forEach" ? operands_->only_source(i, 1) : std::nullopt;
    const Method* lambda = source && op_at(*source) == Op::invokedynamic ? code_.lambda_in(*method_, *source) : nullptr;
    return lambda != nullptr && only_prints(*lambda) && !contains(called.owner->name, "stream");
  }

  void read_call_site(std::size_t i) {
    if (const Method* lambda = code_.lambda_in(*method_, i)) {
      keep_whole(*lambda);
      needs({}, i);
      if (only_reads(*lambda)) imply({}, {Aspect::texts});
      return;
    }
    needs(value(i), i);
    const MemberName name = method_->operand_of(i);
    if (name.name.starts_with("makeConcat")) {
      const auto is_object = [](std::string_view type) { return type.size() > 1 && type != "Ljava/lang/String;"; };
      if (std::ranges::any_of(java::parameters_of(name.descriptor), is_object)) imply(value(i), {Aspect::texts});
      return;
    }
    for (const Field& field : method_->owner->fields)
      imply(value(i), {Aspect::field, &field});  // the methods of a record
  }

  // An `if`, or a loop over a collection, matters only if something in it does.
  void read_branch(std::size_t i) {
    const std::vector<std::size_t> targets = successors_of(*method_, i);
    const auto tested = operands_->only_source(i, 0);
    const bool iterates =
        tested && op_at(*tested) == Op::invokeinterface && method_->operand_of(*tested).name == "hasNext";
    std::size_t end = std::ranges::max(targets);
    bool is_closed = std::ranges::min(targets) > i;
    for (std::size_t inner = i + 1; is_closed && inner < end; ++inner) {
      const std::vector<std::size_t> next = successors_of(*method_, inner);
      is_closed =
          !next.empty() && (std::ranges::min(next) > inner || (iterates && inner + 1 == end && next.front() + 2 == i));
      if (is_closed) end = std::max(end, std::ranges::max(next));
    }
    needs(is_closed ? value(i) : Concern{}, i);
    for (std::size_t inner = i + 1; is_closed && inner < end; ++inner) imply(execution(inner), value(i));
  }

  [[nodiscard]] Irrelevance conclusion() {
    std::set<Concern> relevant{{}};
    for (std::vector<Concern> open(1); !open.empty();) {
      const Concern concern = open.back();
      open.pop_back();
      for (const Concern& next : implied_[concern]) {
        if (relevant.insert(next).second) open.push_back(next);
      }
    }
    Irrelevance found;
    for (const auto& [method, instruction, holder] : writes_) {
      const bool sets_up = holder.form == Aspect::field && method->member.name == "<clinit>";
      if (relevant.contains(holder) || sets_up) continue;
      found.writes.emplace(method, instruction);
      if (holder.form == Aspect::field && std::ranges::count(found.fields, holder.member) == 0)
        found.fields.push_back(holder.member);
    }
    return found;
  }

  const CodeBase& code_;
  const Interest& interest_;
  const Budget& budget_;
  std::map<Concern, std::vector<Concern>> implied_;
  std::set<Concern> aliased_;
  std::vector<Write> writes_;
  std::vector<const Method*> reached_;
  std::set<const Method*> seen_;
  bool uses_reflection_ = false;

  // Of the method being read.
  const Method* method_ = nullptr;
  const Operands* operands_ = nullptr;
  bool loops_ = false;
};

}  // namespace

bool changes_container(const Method& called) {
  const std::string_view name = called.member.name;
  const bool takes_position = called.member.descriptor.starts_with("(IL");
  return is_container(called.owner->name) && !takes_position &&
         is_one_of(name, {"add",
                          "addAll",
                          "addFirst",
                          "addLast",
                          "offer",
                          "offerLast",
                          "push",
                          "put",
                          "putIfAbsent",
                          "merge",
                          "clear",
                          "append",
                          "set",
                          "incrementAndGet",
                          "getAndIncrement",
                          "decrementAndGet",
                          "getAndDecrement",
                          "addAndGet",
                          "getAndAdd",
                          "increment"});
}

Irrelevance find_irrelevance(const CodeBase& code, const Interest& interest, const Budget& budget) {
  return Slicer(code, interest, budget).run();
}

}  // namespace hanrei::conformance
