#include "bridges/conformance/code/relevance.hpp"

#include <algorithm>

#include "bridges/conformance/code/library_calls.hpp"
#include "support/text.hpp"

namespace hanrei::conformance {
namespace {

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
    call,  // whether a method is called
    // What may be so of a field or a local. These are facts, which hold if they are reached.
    is_null,
    gets_null,    // as any argument of a call that changes it
    holds_null,   // as a member, or a value of a map
    gets_own_key  // whose hashCode() may be the user's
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
    for (const Class* type : code_.own()) {
      for (const Field& field : type->fields) {
        if (!is_set_from_the_start(field)) imply({}, {Aspect::is_null, &field});
      }
    }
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

  static Concern fact(Aspect aspect, const Concern& holder) { return {aspect, holder.member, holder.number}; }

  // By each constructor that calls no other of its class, before any branch.
  [[nodiscard]] bool is_set_from_the_start(const Field& field) const {
    const auto sets_it = [&](const Method& method) {
      for (std::size_t i = 0; i < method.instructions.size() && !is_branch(method.instructions[i]); ++i) {
        const Op op = method.instructions[i].op;
        if ((op == Op::putfield || op == Op::putstatic) && code_.field(method.operand_of(i)) == &field) return true;
        if (op == Op::invokespecial && method.operand_of(i).name == "<init>" &&
            method.operand_of(i).owner == field.owner->name && !field.is_static())
          return true;
      }
      return false;
    };
    const auto& methods = field.owner->methods;
    if ((field.member.access & java::flag::is_final) != 0) return true;
    if (field.is_static())
      return std::ranges::any_of(methods,
                                 [&](const Method& one) { return one.member.name == "<clinit>" && sets_it(one); });
    return std::ranges::all_of(methods, [&](const Method& one) { return !one.is_constructor() || sets_it(one); });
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
    evidence_ = std::make_unique<Evidence>(code_, method);
    operands_ = &evidence_->operands;
    method_ = &method;
    loops_ = false;
    for (std::size_t i = 0; i < method.instructions.size(); ++i)
      loops_ |= std::ranges::any_of(successors_of(method, i), [&](std::size_t next) { return next <= i; });
    for (std::size_t slot = 0; slot < method.slot_of(method.parameters().size()); ++slot) {
      aliased_.insert({Aspect::local, &method, slot});
      imply({}, {Aspect::is_null, &method, slot});
    }
    for (std::size_t i = 0; i < method.instructions.size(); ++i) {
      imply(value(i), execution(i));
      imply(execution(i), {Aspect::call, &method});
      read_instruction(i);
    }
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
      if (op == Op::astore) read_store(i, 0, local);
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
                            (op >= Op::newarray && op <= Op::multianewarray && !restores_erased_type(i) &&
                             op != Op::instance_of && op != Op::anewarray);
      if (op == Op::anewarray && op_at(i - 1) != Op::sipush) needs({}, i);
      if (op != Op::pop && op != Op::pop2) needs(may_fail ? Concern{} : value(i), i);
    }
  }

  // The compiler's cast of what a collection gives.
  [[nodiscard]] bool restores_erased_type(std::size_t i) const {
    return op_at(i) == Op::checkcast && is_call(op_at(i - 1)) &&
           method_->operand_of(i - 1).owner.starts_with("java/util/");
  }

  [[nodiscard]] bool is_new_array(std::size_t i) const {
    return op_at(operands_->only_source(i, 0).value_or(i)) == Op::anewarray;
  }

  // A container is followed only if it is a new one that nothing else gets.
  void read_store(std::size_t i, std::size_t slot, const Concern& holder) {
    if (!evidence_->is_never_null(i, slot)) imply({}, fact(Aspect::is_null, holder));
    const auto source = operands_->only_source(i, slot);
    const bool is_new = source && op_at(*source) == Op::create && op_at(i - 1) == Op::invokespecial;
    if (!is_new || !follows_new(*source, holder)) aliased_.insert(holder);
  }

  bool follows_new(std::size_t creation, const Concern& holder) {
    const std::string_view type = method_->owner->file->class_name(method_->instructions[creation].operand);
    const Tolerance tolerance = is_container(type) ? tolerance_of(type) : Tolerance{};
    if (tolerance.refuses_null) imply(fact(Aspect::gets_null, holder), holder);
    if (tolerance.hashes && has_own_hashes_) imply(fact(Aspect::gets_own_key, holder), holder);
    return tolerance.is_known;
  }

  // The call fails if the operand is null.
  void must_be_there(std::size_t i, std::size_t slot) {
    if (evidence_->is_never_null(i, slot)) return;
    const auto source = operands_->only_source(i, slot);
    const bool is_from_map = source && is_call(op_at(*source)) && method_->operand_of(*source).name == "getOrDefault" &&
                             evidence_->is_never_null(*source, 2);
    const auto holder = is_from_map ? holder_of(*source, 0) : holder_of(i, slot);
    needs(holder ? fact(is_from_map ? Aspect::holds_null : Aspect::is_null, *holder) : Concern{}, i, slot, slot + 1);
    if (holder && is_from_map) imply(aliasing(*holder), fact(Aspect::holds_null, *holder));
  }

  void arguments_must_be_there(std::size_t i, const Method& called) {
    for (std::size_t number = 0; number < called.parameters().size(); ++number) {
      const std::string_view type = called.parameters()[number];
      if (type.size() > 1 && type != "Ljava/lang/Object;") must_be_there(i, called.slot_of(number));
    }
  }

  void read_query(std::size_t i, const Method& called) {
    needs(value(i), i);
    if (!called.is_static() && called.owner->name != "java/util/Iterator") must_be_there(i, 0);
    arguments_must_be_there(i, called);
    if (called.member.name == "iterator" && !evidence_->iterates_safely(i)) needs({}, i);
  }

  void read_change(std::size_t i, const Method& called, const Concern& holder) {
    imply(value(i), holder);
    needs(holder, i);
    if (called.is_constructor()) {
      // Its arguments are a capacity, or what is copied.
      const auto creation = operands_->only_source(i, 0);
      const bool is_plain = creation && op_at(*creation) == Op::create && follows_new(*creation, holder);
      if (!is_plain ||
          (!called.parameters().empty() && !is_buffer(called.owner->name) &&
           !contains_any(called.owner->name, {"List", "Atomic"})) ||
          called.member.descriptor.starts_with("(I)"))
        needs({}, i);
      arguments_must_be_there(i, called);
      return;
    }
    if (holder.form == Aspect::value) return;
    imply(aliasing(holder), holder);
    imply(fact(Aspect::is_null, holder), holder);
    for (std::size_t number = 0; number < called.parameters().size(); ++number) {
      if (called.parameters()[number].size() == 1 || evidence_->is_never_null(i, called.slot_of(number))) continue;
      imply({}, fact(Aspect::gets_null, holder));
      if (number + 1 == called.parameters().size()) imply({}, fact(Aspect::holds_null, holder));
    }
    if (!called.parameters().empty() && !evidence_->is_plain_key(i, 1)) imply({}, fact(Aspect::gets_own_key, holder));
    if (called.member.name == "merge" && !evidence_->merges_safely(i)) imply({}, holder);
    writes_.push_back({method_, i, holder});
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
    read_store(i, object, holder);
    const std::string_view type = holder.member->member.descriptor;
    if (type.size() == 1 || type == "Ljava/lang/String;") writes_.push_back({method_, i, holder});
  }

  // The field, the local or the new object that an operand is, through any chain of append().
  [[nodiscard]] std::optional<Concern> holder_of(std::size_t i, std::size_t slot) const {
    const auto source = operands_->only_source(i, slot);
    if (!source) return std::nullopt;
    const Op op = op_at(*source);
    if (op == Op::create) return value(*source);
    if (op == Op::aload)
      return Concern{Aspect::local, method_, static_cast<std::size_t>(method_->instructions[*source].operand)};
    if (op == Op::invokevirtual && is_buffer(method_->operand_of(*source).owner)) return holder_of(*source, 0);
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
    const auto holder = called.is_static() ? std::nullopt : holder_of(i, 0);
    const bool is_used = called.result().size() > 1 && op_at(i + 1) != Op::pop && !is_buffer(called.owner->name);
    if (!evidence_->formats_safely(i, called)) needs({}, i);
    if (only_prints(called) || prints_each(i, called) ||
        (called.is_constructor() && called.owner->name == "java/lang/Object"))
      return;
    if (called.is_constructor() && code_.is_subtype(*called.owner, "java/lang/Throwable")) {
      needs({Aspect::texts}, i);
    } else if (only_reads(called)) {
      read_query(i, called);
      if (makes_text && called.member.name != "getOrDefault") imply(value(i), {Aspect::texts});
    } else if (holder && called.owner->name == "java/util/Iterator" && called.member.name == "next") {
      imply(value(i), *holder);
      imply(*holder, execution(i));
    } else if (holder && !is_used &&
               (changes_safely(called) || (called.is_constructor() && is_container(called.owner->name)))) {
      read_change(i, called, *holder);
      if (makes_text && is_buffer(called.owner->name)) imply(*holder, {Aspect::texts});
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
  bool has_own_hashes_ = std::ranges::any_of(code_.own(), [](const Class* type) {
    return std::ranges::any_of(type->methods, [](const Method& one) { return one.member.name == "hashCode"; });
  });

  // Of the method being read.
  const Method* method_ = nullptr;
  std::unique_ptr<Evidence> evidence_;
  const Operands* operands_ = nullptr;
  bool loops_ = false;
};

}  // namespace

Irrelevance find_irrelevance(const CodeBase& code, const Interest& interest, const Budget& budget) {
  return Slicer(code, interest, budget).run();
}

}  // namespace hanrei::conformance
