#include "bridges/conformance/code/library_calls.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace hanrei::conformance {
namespace {

bool is_box(std::string_view type) {
  return is_one_of(type, {"java/lang/Integer", "java/lang/Long", "java/lang/Double", "java/lang/Boolean",
                          "java/lang/Character", "java/lang/Number"});
}

// `conversion` is what follows a %, up to its letter.
bool is_fitting_conversion(std::string_view conversion, std::string_view type) {
  const char letter = conversion.back();
  conversion.remove_suffix(1);
  const bool is_padded = remove_prefix(conversion, letter == 's' ? Words{"-"} : Words{"-", "0"});
  if (letter != 's' && !is_padded) remove_prefix(conversion, {","});
  const std::size_t width = std::min(conversion.find_first_not_of("0123456789"), conversion.size());
  const std::string_view precision = conversion.substr(width);
  if ((is_padded && width == 0) || conversion.starts_with('0')) return false;
  if (letter == 'f')
    return type == "Ljava/lang/Double;" &&
           (precision.empty() || (precision.size() == 2 && precision[0] == '.' && is_digit(precision[1])));
  return precision.empty() &&
         (letter == 's' || (letter == 'd' && is_one_of(type, {"Ljava/lang/Integer;", "Ljava/lang/Long;"})));
}

bool is_fitting_format(std::string_view format, std::span<const std::string_view> types) {
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%')) {
    format.remove_prefix(at + 1);
    const std::size_t letter = format.find_first_not_of("0123456789-,.");
    if (letter == std::string_view::npos) return false;
    const std::string_view conversion = format.substr(0, letter + 1);
    format.remove_prefix(letter + 1);
    if (conversion == "%" || conversion == "n") continue;
    if (types.empty() || !is_fitting_conversion(conversion, types.front())) return false;
    types = types.subspan(1);
  }
  return true;
}

}  // namespace

bool is_buffer(std::string_view type) { return is_one_of(type, {"java/lang/StringBuilder", "java/lang/StringBuffer"}); }

bool is_container(std::string_view type) {
  return is_buffer(type) || (type.starts_with("java/util/") &&
                             !contains_any(type, {"Iterator", "Blocking", "stream/", "function/", "Executor"}) &&
                             contains_any(type, {"List", "Set", "Map", "Queue", "Deque", "Collection", "Vector",
                                                 "Stack", "Hashtable", "Joiner", "Atomic", "Adder"}));
}

bool only_reads(const Method& called) {
  const std::string_view owner = called.owner->name;
  const std::string_view name = called.member.name;
  if (is_box(owner))
    return name.ends_with("Value") || name == "toString" ||
           (name == "valueOf" && !called.member.descriptor.starts_with("(L"));
  if (owner == "java/lang/String")
    return is_one_of(name, {"valueOf", "concat", "format", "formatted", "join", "length", "isEmpty", "trim",
                            "toUpperCase", "toLowerCase"});
  if (owner == "java/lang/Math") return is_one_of(name, {"max", "min", "abs"});
  if (owner == "java/util/Iterator") return name == "hasNext";
  return name == "toString" || name == "getMessage" || name == "getOrDefault" ||
         (is_container(owner) && (is_one_of(name, {"size", "isEmpty", "length", "iterator", "sum"}) ||
                                  (name == "get" && contains(owner, "Atomic") && called.parameters().empty())));
}

bool only_prints(const Method& called) {
  return called.owner->name == "java/io/PrintStream" && called.member.name.starts_with("print");
}

bool may_ask_for_text(const Method& called) {
  const bool formats = called.owner->origin == java::Origin::library ||
                       contains_any(called.owner->name, {"Format", "Writer", "java/lang/String"});
  return formats && contains(called.member.descriptor, "Ljava/lang/Object;") && called.member.name != "equals";
}

bool changes_container(const Method& called) {
  const std::string_view name = called.member.name;
  const std::string_view descriptor = called.member.descriptor;
  if (!is_container(called.owner->name) || descriptor.starts_with("(IL")) return false;
  return is_one_of(name, {"add",
                          "addAll",
                          "append",
                          "addFirst",
                          "addLast",
                          "offer",
                          "offerLast",
                          "push",
                          "put",
                          "putIfAbsent",
                          "merge",
                          "clear",
                          "set",
                          "incrementAndGet",
                          "getAndIncrement",
                          "decrementAndGet",
                          "getAndDecrement",
                          "addAndGet",
                          "getAndAdd",
                          "increment"});
}

bool changes_safely(const Method& called) {
  if (!changes_container(called) || called.member.name == "addAll") return false;
  const std::vector<std::string_view> types = called.parameters();
  return called.member.name != "append" ||
         (types.size() == 1 && (types[0].size() == 1 || types[0] == "Ljava/lang/String;"));
}

Tolerance tolerance_of(std::string_view container) {
  const std::string_view name = container.substr(container.rfind('/') + 1);
  const bool refuses_null = is_one_of(
      name, {"ArrayDeque", "ConcurrentLinkedQueue", "ConcurrentLinkedDeque", "ConcurrentHashMap", "Hashtable"});
  return {refuses_null || is_one_of(name, {"ArrayList", "LinkedList", "Vector", "Stack", "CopyOnWriteArrayList",
                                           "HashSet", "LinkedHashSet", "HashMap", "LinkedHashMap", "StringBuilder",
                                           "StringBuffer", "StringJoiner", "AtomicInteger", "AtomicLong",
                                           "AtomicBoolean", "AtomicReference", "LongAdder", "DoubleAdder"}),
          refuses_null, contains(name, "Hash")};
}

bool Evidence::is_never_null(std::size_t call, std::size_t slot) const {
  const auto gives_object = [&](std::size_t source) {
    const Instruction& instruction = method_.instructions[source];
    if (instruction.op == Op::aload) return instruction.operand == 0 && !method_.is_static();
    if (instruction.op == Op::getstatic) {
      const Field* field = code_.field(method_.operand_of(source));
      return field != nullptr && (field->member.access & java::flag::is_enum) != 0;
    }
    if (!is_call(instruction.op))
      return instruction.op == Op::ldc || is_between(instruction.op, Op::invokedynamic, Op::anewarray);
    const MemberName name = method_.operand_of(source);
    return name.owner == "java/lang/String" || is_buffer(name.owner) ||
           (is_box(name.owner) && is_one_of(name.name, {"valueOf", "toString"}));
  };
  return slot >= operands.of(call).size() || std::ranges::all_of(operands.of(call)[slot], gives_object);
}

// Empty if it is not known.
std::string_view Evidence::type_given_by(std::size_t source) const {
  const Instruction& instruction = method_.instructions[source];
  const java::ClassFile& file = *method_.owner->file;
  if (instruction.op == Op::ldc)
    return file.constant(instruction.operand).tag == java::Tag::string ? "Ljava/lang/String;" : "";
  if (instruction.op == Op::getstatic || instruction.op == Op::getfield) return method_.operand_of(source).descriptor;
  if (is_between(instruction.op, Op::invokevirtual, Op::invokedynamic))
    return java::result_of(method_.operand_of(source).descriptor);
  for (std::size_t i = 0; instruction.op == Op::aload && i < method_.parameters().size(); ++i) {
    if (std::cmp_equal(method_.slot_of(i), instruction.operand)) return method_.parameters()[i];
  }
  return {};
}

bool Evidence::is_plain_key(std::size_t call, std::size_t slot) const {
  const auto source = operands.only_source(call, slot);
  const Class* type = source ? code_.of_type(type_given_by(*source)) : nullptr;
  return type != nullptr &&
         (type->name == "java/lang/String" || is_box(type->name) || type->super_name == "java/lang/Enum");
}

// Of the arguments that the compiler has put into an array.
std::vector<std::string_view> Evidence::types_in_array(std::size_t call, std::size_t slot) const {
  std::vector<std::string_view> types;
  const auto array = operands.only_source(call, slot);
  for (std::size_t i = array.value_or(call); i < call; ++i) {
    if (method_.instructions[i].op != Op::aastore || operands.only_source(i, 0) != array) continue;
    const auto source = operands.only_source(i, 2);
    types.push_back(source ? type_given_by(*source) : "");
  }
  return types;
}

bool Evidence::formats_safely(std::size_t call, const Method& called) const {
  const std::size_t slots = operands.of(call).size();
  if (slots < 2 || !is_one_of(called.member.name, {"format", "formatted", "printf"})) return true;
  const auto format = operands.only_source(call, slots - 2);
  if (!format || method_.instructions[*format].op != Op::ldc) return false;
  const java::ClassFile& file = *method_.owner->file;
  return is_fitting_format(file.text(file.constant(method_.instructions[*format].operand).first),
                           types_in_array(call, slots - 1));
}

bool Evidence::merges_safely(std::size_t call) const {
  const auto source = operands.only_source(call, 3);
  const Method* function =
      source && method_.instructions[*source].op == Op::invokedynamic ? code_.lambda_in(method_, *source) : nullptr;
  if (function == nullptr || !is_never_null(call, 2)) return false;
  if (!function->owner->is_own())
    return (is_box(function->owner->name) || function->owner->name == "java/lang/Math") &&
           is_one_of(function->member.name, {"sum", "max", "min"});
  for (std::size_t i = 0; i < function->instructions.size(); ++i) {
    const Op op = function->instructions[i].op;
    const Method* called = is_call(op) ? code_.method(function->operand_of(i)) : nullptr;
    const bool is_arithmetic =
        is_between(op, Op::lconst_0, Op::aload) || is_between(op, Op::iadd, Op::dmul) || is_return(op);
    if (!is_arithmetic && (called == nullptr || !is_box(called->owner->name) || !only_reads(*called))) return false;
  }
  return true;
}

bool Evidence::iterates_safely(std::size_t call) const {
  const std::size_t header = call + 2;  // after the store of the iterator
  std::size_t last = 0;
  for (std::size_t i = header + 1; i < method_.instructions.size(); ++i) {
    if (std::ranges::count(successors_of(method_, i), header) > 0) last = i;
  }
  for (std::size_t i = header; i < last; ++i) {
    if (!is_call(method_.instructions[i].op)) continue;
    const Method* called = code_.method(method_.operand_of(i));
    if (called == nullptr || called->owner->is_own()) return false;
    const bool goes_on = called->owner->name == "java/util/Iterator" && called->member.name == "next";
    if (!goes_on && !only_reads(*called) && !only_prints(*called) && !is_buffer(called->owner->name)) return false;
  }
  return last > 0;
}

}  // namespace hanrei::conformance
