#include "notations/java/input/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "notations/java/input/class_writer.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::java::input {
namespace {

constexpr std::string_view verify_class = "gov/nasa/jpf/vm/Verify";
constexpr std::string_view entry_form = "write it as in --entry 'Bank.withdraw(-100..100 by 10, {1, 5}, true)'";

[[noreturn]] void refuse_entry(const std::string& fault, std::string_view way_out = {}) {
  throw InputError({}, "--entry: " + fault, std::string(way_out));
}

struct Primitive {
  std::string_view descriptor;
  std::string_view name;
  std::string_view box;
  std::int64_t most;
};

constexpr std::int64_t any_size = std::numeric_limits<std::int64_t>::max();
constexpr std::array<Primitive, 8> primitives{{{"Z", "boolean", "java/lang/Boolean", 1},
                                               {"B", "byte", "java/lang/Byte", 127},
                                               {"S", "short", "java/lang/Short", 32767},
                                               {"C", "char", "java/lang/Character", 65535},
                                               {"I", "int", "java/lang/Integer", 2147483647},
                                               {"J", "long", "java/lang/Long", any_size},
                                               {"F", "float", "java/lang/Float", any_size},
                                               {"D", "double", "java/lang/Double", any_size}}};

struct Parameter {
  explicit Parameter(std::string_view type) : descriptor(type) {
    if (is_object()) class_name = type.starts_with('L') ? type.substr(1, type.size() - 2) : type;
    for (const Primitive& each : primitives) {
      if (each.descriptor == descriptor || each.box == class_name) primitive = &each;
    }
  }

  [[nodiscard]] bool is_object() const { return descriptor.size() > 1; }
  [[nodiscard]] char letter() const { return primitive != nullptr ? primitive->descriptor[0] : 'L'; }
  [[nodiscard]] bool is_big_number() const {
    return is_one_of(class_name, {"java/math/BigDecimal", "java/math/BigInteger"});
  }
  [[nodiscard]] std::string type_name() const {
    if (descriptor.starts_with('[')) return Parameter(descriptor.substr(1)).type_name() + "[]";
    if (is_object() || primitive == nullptr) return std::string(class_name.substr(class_name.find_last_of("/$") + 1));
    return std::string(primitive->name);
  }

  std::string_view descriptor;
  std::string_view class_name;
  const Primitive* primitive = nullptr;  // also of its box
};

std::vector<Parameter> parameters_of(const MemberOutline& method) {
  std::vector<Parameter> parameters;
  std::string_view rest = method.descriptor.substr(0, method.descriptor.rfind(')'));
  for (remove_prefix(rest, {"("}); !rest.empty();) {
    const std::size_t start = std::min(rest.find_first_not_of('['), rest.size() - 1);
    const std::size_t end = rest[start] == 'L' ? std::min(rest.find(';'), rest.size() - 1) : start;
    parameters.emplace_back(rest.substr(0, end + 1));
    rest.remove_prefix(end + 1);
  }
  return parameters;
}

std::string signature_of(const MemberOutline& method) {
  std::string types;
  for (const Parameter& parameter : parameters_of(method)) types += (types.empty() ? "" : ", ") + parameter.type_name();
  return fmt::format("{}({})", method.name, types);
}

// At the commas that are outside braces and quotes.
std::vector<std::string_view> split_arguments(std::string_view text) {
  std::vector<std::string_view> parts;
  if (trim(text).empty()) return parts;
  char quote = 0;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '{' || c == '}') {
      depth += c == '{' ? 1 : -1;
    } else if (c == ',' && depth == 0) {
      parts.push_back(trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  parts.push_back(trim(text.substr(start)));
  return parts;
}

std::optional<std::string> unquoted(std::string_view text, char quote) {
  if (text.size() < 2 || text.front() != quote || text.back() != quote) return std::nullopt;
  std::string result;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    const bool is_escape = text[at] == '\\';
    const char c = text[is_escape ? ++at : at];
    result += is_escape && c == 'n' ? '\n' : is_escape && c == 't' ? '\t' : c;
  }
  return result;
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  text = trim(text);
  remove_suffix(text, {"L", "l"});
  return parse_integer(replace_all(text, "_", ""));
}

// Writes the code that leaves one value of a parameter on the stack.
class ArgumentWriter {
 public:
  ArgumentWriter(const Program& program, MainWriter& writer, const Parameter& parameter)
      : program_(program), writer_(writer), parameter_(parameter) {}

  void write(std::string_view text) {
    if (text == "*") {
      const std::vector<std::string> all = all_values();
      if (all.empty()) refuse_entry("* is for a boolean or an enum, not for " + parameter_.type_name(), entry_form);
      write_list({all.begin(), all.end()});
    } else if (text.starts_with('{') && text.ends_with('}')) {
      write_list(split_arguments(text.substr(1, text.size() - 2)));
    } else if (contains(text, "..") && !text.starts_with('"')) {
      write_range(text);
    } else {
      write_value(text);
      if (parameter_.is_object() && text != "null") box();
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view text) const {
    const std::vector<std::string> all = all_values();
    refuse_entry(fmt::format("{} is not a value of {}", quoted_text(text), parameter_.type_name()),
                 all.empty() ? std::string(entry_form) : did_you_mean(text, all));
  }

  [[nodiscard]] std::vector<std::string> all_values() const {
    if (parameter_.letter() == 'Z') return {"false", "true"};
    std::vector<std::string> names;
    if (const auto type = program_.find_class(parameter_.class_name)) {
      const ClassOutline outline(type->bytes, type->container);
      for (const MemberOutline& field : outline.fields) {
        if ((field.flags & MemberOutline::enum_flag) != 0) names.emplace_back(field.name);
      }
    }
    return names;
  }

  [[nodiscard]] std::int64_t number_in(std::string_view text) const {
    const auto number = whole_number(text);
    const std::int64_t most = parameter_.primitive != nullptr ? parameter_.primitive->most : any_size;
    if (!number || *number > most || *number < (parameter_.letter() == 'C' ? 0 : -most - 1)) refuse(text);
    return *number;
  }

  void choose(std::int64_t first, std::int64_t last) {
    writer_.push(PoolTag::int32, first);
    writer_.push(PoolTag::int32, last);
    writer_.emit_member(MainWriter::invokestatic, verify_class, "getInt", "(II)I");
  }

  void box() {
    if (const Primitive* type = parameter_.primitive) {
      writer_.emit_member(MainWriter::invokestatic, type->box, "valueOf",
                          fmt::format("({})L{};", type->descriptor, type->box));
    }
  }

  void write_list(const std::vector<std::string_view>& values) {
    if (values.empty()) refuse_entry("a list has no values", entry_form);
    writer_.push(PoolTag::int32, values.size());
    writer_.emit_type(MainWriter::anewarray,
                      parameter_.primitive != nullptr ? parameter_.primitive->box : parameter_.class_name);
    for (std::size_t index = 0; index < values.size(); ++index) {
      writer_.emit(MainWriter::dup);
      writer_.push(PoolTag::int32, index);
      write_value(values[index]);
      if (values[index] != "null") box();
      writer_.emit(MainWriter::aastore);
    }
    choose(0, std::ssize(values) - 1);
    writer_.emit(MainWriter::aaload);
    if (const Primitive* type = parameter_.primitive; type != nullptr && !parameter_.is_object()) {
      writer_.emit_member(MainWriter::invokevirtual, type->box, fmt::format("{}Value", type->name),
                          fmt::format("(){}", type->descriptor));
    }
  }

  void write_range(std::string_view text) {
    const char letter = parameter_.letter();
    if (letter == 'Z' || (letter == 'L' && !parameter_.is_big_number())) refuse(text);
    const std::size_t dots = text.find("..");
    const std::size_t by = std::min(text.find("by", dots), text.size());
    const std::int64_t first = number_in(text.substr(0, dots));
    const std::int64_t last = number_in(text.substr(dots + 2, by - dots - 2));
    const std::int64_t step = by == text.size() ? 1 : whole_number(text.substr(by + 2)).value_or(0);
    if (last < first || step <= 0)
      refuse_entry(quoted_text(text) + " has no values", "write FIRST..LAST by STEP, going up");
    const std::uint64_t steps = (static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first)) / step;
    if (steps >= 1U << 24U) refuse_entry(quoted_text(text) + " has over 16,777,216 values", "take larger steps");
    if (step == 1 && letter == 'I') {
      choose(first, last);
    } else {
      choose(0, static_cast<std::int64_t>(steps));
      writer_.emit(MainWriter::i2l);
      writer_.push(PoolTag::int64, step);
      writer_.emit(MainWriter::lmul);
      writer_.push(PoolTag::int64, first);
      writer_.emit(MainWriter::ladd);
      if (letter == 'L') {
        writer_.emit_member(MainWriter::invokestatic, parameter_.class_name, "valueOf",
                            fmt::format("(J){}", parameter_.descriptor));
      } else if (letter != 'J') {
        writer_.emit(letter == 'D' ? MainWriter::l2d : letter == 'F' ? MainWriter::l2f : MainWriter::l2i);
      }
    }
    if (parameter_.is_object()) box();
  }

  [[nodiscard]] double real_in(std::string_view text) const {
    double real = 0;
    std::string_view digits = text;
    if (!text.ends_with("nf")) remove_suffix(digits, {"f", "F", "d", "D"});
    if (digits.empty() || std::from_chars(digits.begin(), digits.end(), real).ptr != digits.end()) refuse(text);
    return real;
  }

  // Not boxed.
  void write_value(std::string_view text) {
    const char letter = parameter_.letter();
    if (text == "null" && parameter_.is_object()) {
      writer_.emit(MainWriter::aconst_null);
    } else if (letter == 'L') {
      write_object(text);
    } else if (letter == 'Z') {
      if (!is_one_of(text, {"true", "false"})) refuse(text);
      writer_.push(PoolTag::int32, text == "true" ? 1 : 0);
    } else if (letter == 'D') {
      writer_.push(PoolTag::float64, std::bit_cast<std::uint64_t>(real_in(text)));
    } else if (letter == 'F') {
      writer_.push(PoolTag::float32, std::bit_cast<std::uint32_t>(static_cast<float>(real_in(text))));
    } else if (const auto codes = code_points(unquoted(text, '\'').value_or("")); letter == 'C' && codes.size() == 1) {
      writer_.push(PoolTag::int32, number_in(std::to_string(codes[0])));
    } else {
      writer_.push(letter == 'J' ? PoolTag::int64 : PoolTag::int32, number_in(text));
    }
  }

  void write_object(std::string_view text) {
    const std::string_view type = parameter_.class_name;
    const std::string_view constant = text.substr(text.rfind('.') + 1);
    const auto string = unquoted(text, '"');
    if (string && is_one_of(type, {"java/lang/String", "java/lang/CharSequence", "java/lang/Object"})) {
      writer_.push_string(*string);
    } else if (parameter_.is_big_number()) {
      const std::string_view allowed = type.ends_with("Decimal") ? "-0123456789." : "-0123456789";
      if (text.find_first_not_of(allowed) != std::string_view::npos || std::isnan(real_in(text))) refuse(text);
      writer_.emit_type(MainWriter::new_object, type);
      writer_.emit(MainWriter::dup);
      writer_.push_string(text);
      writer_.emit_member(MainWriter::invokespecial, type, "<init>", "(Ljava/lang/String;)V");
    } else if (std::ranges::count(all_values(), constant) != 0) {
      writer_.emit_member(MainWriter::getstatic, type, constant, parameter_.descriptor);
    } else {
      refuse(text);
    }
  }

  const Program& program_;
  MainWriter& writer_;
  const Parameter& parameter_;
};

std::string parameter_name(const ClassOutline& type, const MemberOutline& method, std::size_t index) {
  const std::size_t at = 1 + 4 * index;
  const std::uint32_t name =
      at + 2 <= method.parameters.size() ? ByteReader(method.parameters.substr(at)).number(2) : 0;
  return name != 0 && name < type.pool.size() ? std::string(type.text(name)) : fmt::format("argument{}", index + 1);
}

// Each argument goes through a field with the parameter's name, so that a counterexample shows it.
std::string driver_class(const Program& program, const std::string& name, const ClassOutline& type,
                         const MemberOutline& method, std::span<const std::string_view> arguments) {
  MainWriter writer(name);
  const std::vector<Parameter> parameters = parameters_of(method);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    ArgumentWriter(program, writer, parameters[index]).write(arguments[index]);
    writer.add_field(parameter_name(type, method, index), parameters[index].descriptor);
    writer.emit_member(MainWriter::putstatic, name, parameter_name(type, method, index), parameters[index].descriptor);
  }
  if (!method.is_static()) {
    if (type.find_method("<init>", "()V") == nullptr || (type.flags & MemberOutline::abstract_flag) != 0) {
      refuse_entry(
          fmt::format("{} needs an object, and there is no `new {}()`", signature_of(method), dotted(type.name)),
          "write a static method that makes one and calls it");
    }
    writer.emit_type(MainWriter::new_object, type.name);
    writer.emit(MainWriter::dup);
    writer.emit_member(MainWriter::invokespecial, type.name, "<init>", "()V");
  }
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    writer.emit_member(MainWriter::getstatic, name, parameter_name(type, method, index), parameters[index].descriptor);
  }
  writer.emit_member(method.is_static() ? MainWriter::invokestatic : MainWriter::invokevirtual, type.name, method.name,
                     method.descriptor, (type.flags & 0x200U) != 0);
  if (writer.code_size() > 60000) refuse_entry("the lists are too long", "use ranges");
  return writer.finish("--entry");
}

}  // namespace

std::string resolve_class(const Program& program, std::string_view name, const Place& place) {
  const auto spelled = [](std::string_view text) { return replace_all(dotted(text), "$", "."); };
  const std::string wanted = spelled(name);
  std::vector<std::string> all;
  std::vector<std::string> ends;
  for (const std::string& each : program.user_classes) {
    all.push_back(spelled(each));
    if (all.back() == wanted) return each;
    if (all.back().ends_with("." + wanted)) ends.push_back(each);
  }
  if (ends.size() == 1) return ends[0];
  if (ends.empty() && program.find_class(slashed(name))) return slashed(name);
  if (ends.empty()) throw InputError(place, fmt::format("there is no class '{}'", name), did_you_mean(name, all));
  std::ranges::transform(ends, ends.begin(), spelled);
  throw InputError(place, fmt::format("'{}' could be {}", name, listed(ends)), "write the whole name");
}

Driver make_driver(const Program& program, std::string_view entry) {
  entry = trim(entry);
  const std::size_t open = std::min(entry.find('('), entry.size());
  const std::string_view callee = trim(entry.substr(0, open));
  const std::size_t dot = callee.rfind('.');
  if (dot == std::string_view::npos || (open < entry.size() && !entry.ends_with(')')) || entry.size() > 20000) {
    refuse_entry("cannot read " + quoted_text(entry), entry_form);
  }
  const auto arguments = split_arguments(open < entry.size() ? entry.substr(open + 1, entry.size() - open - 2) : "");
  const ClassBytes bytes = program.find_class(resolve_class(program, callee.substr(0, dot), {})).value_or(ClassBytes{});
  const ClassOutline type(bytes.bytes, bytes.container);
  const std::string_view wanted = callee.substr(dot + 1);

  Driver driver{.name = "Entry", .source = {"--entry", std::string(entry) + "\n"}};
  while (program.find_class(driver.name)) driver.name += '_';
  std::vector<std::string> names;
  std::vector<std::string> overloads;
  std::optional<InputError> misfit;
  // Among overloads, Java would take an int before a long before a double.
  std::vector<std::pair<std::size_t, const MemberOutline*>> candidates;
  for (const MemberOutline& method : type.methods) {
    if ((method.flags & MemberOutline::synthetic_flag) != 0 || method.name.starts_with('<')) continue;
    names.emplace_back(method.name);
    if (method.name != wanted) continue;
    overloads.push_back(signature_of(method));
    const std::vector<Parameter> parameters = parameters_of(method);
    std::size_t cost = 0;
    for (const Parameter& each : parameters)
      cost += std::min<std::size_t>(std::string_view("IJDF").find(each.descriptor), 4);
    if (parameters.size() == arguments.size()) candidates.emplace_back(cost, &method);
  }
  std::ranges::sort(candidates);
  for (const auto& [cost, method] : candidates) {
    try {
      driver.bytes = driver_class(program, driver.name, type, *method, arguments);
      return driver;
    } catch (const InputError& error) {
      if (!misfit) misfit = error;
    }
  }
  if (misfit) throw InputError(misfit->faults());
  if (overloads.empty())
    refuse_entry(fmt::format("{} has no method '{}'", dotted(type.name), wanted), did_you_mean(wanted, names));
  refuse_entry(fmt::format("no {} takes {}", callee, counted(arguments.size(), "argument")),
               "there is " + listed(overloads));
}

}  // namespace hanrei::java::input
