#include "notations/java/input/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "notations/java/classfile/class_writer.hpp"
#include "notations/java/classfile/descriptor.hpp"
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

std::vector<Parameter> parameters_of(const Member& method) {
  const std::vector<std::string_view> types = java::parameters_of(method.descriptor);
  return {types.begin(), types.end()};
}

std::string signature_of(const Member& method) {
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
  ArgumentWriter(const Program& program, CodeWriter& writer, const Parameter& parameter)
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
      const ClassFile file = ClassFile::viewing(type->bytes, type->container);
      for (const Member& field : file.fields) {
        if ((field.access & flag::is_enum) != 0) names.emplace_back(field.name);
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

  void push(std::int64_t number) { writer_.number(static_cast<std::int32_t>(number)); }

  void choose(std::int64_t first, std::int64_t last) {
    push(first);
    push(last);
    writer_.member(Op::invokestatic, {verify_class, "getInt", "(II)I"});
  }

  void box() {
    if (const Primitive* type = parameter_.primitive) {
      writer_.member(Op::invokestatic, {type->box, "valueOf", fmt::format("({})L{};", type->descriptor, type->box)});
    }
  }

  void write_list(const std::vector<std::string_view>& values) {
    if (values.empty()) refuse_entry("a list has no values", entry_form);
    push(std::ssize(values));
    writer_.type(Op::anewarray, parameter_.primitive != nullptr ? parameter_.primitive->box : parameter_.class_name);
    for (std::size_t index = 0; index < values.size(); ++index) {
      writer_.op(Op::dup);
      push(static_cast<std::int64_t>(index));
      write_value(values[index]);
      if (values[index] != "null") box();
      writer_.op(Op::aastore);
    }
    choose(0, std::ssize(values) - 1);
    writer_.op(Op::aaload);
    if (const Primitive* type = parameter_.primitive; type != nullptr && !parameter_.is_object()) {
      writer_.member(Op::invokevirtual,
                     {type->box, fmt::format("{}Value", type->name), fmt::format("(){}", type->descriptor)});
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
      writer_.op(Op::i2l);
      writer_.long_number(step);
      writer_.op(Op::lmul);
      writer_.long_number(first);
      writer_.op(Op::ladd);
      if (letter == 'L') {
        writer_.member(Op::invokestatic,
                       {parameter_.class_name, "valueOf", fmt::format("(J){}", parameter_.descriptor)});
      } else if (letter != 'J') {
        writer_.op(letter == 'D' ? Op::l2d : letter == 'F' ? Op::l2f : Op::l2i);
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
      writer_.op(Op::aconst_null);
    } else if (letter == 'L') {
      write_object(text);
    } else if (letter == 'Z') {
      if (!is_one_of(text, {"true", "false"})) refuse(text);
      push(text == "true" ? 1 : 0);
    } else if (letter == 'D') {
      writer_.real(real_in(text));
    } else if (letter == 'F') {
      writer_.real(static_cast<float>(real_in(text)));
    } else if (const auto codes = code_points(unquoted(text, '\'').value_or("")); letter == 'C' && codes.size() == 1) {
      push(number_in(std::to_string(codes[0])));
    } else if (letter == 'J') {
      writer_.long_number(number_in(text));
    } else {
      push(number_in(text));
    }
  }

  void write_object(std::string_view text) {
    const std::string_view type = parameter_.class_name;
    const std::string_view constant = text.substr(text.rfind('.') + 1);
    const auto string = unquoted(text, '"');
    if (string && is_one_of(type, {"java/lang/String", "java/lang/CharSequence", "java/lang/Object"})) {
      writer_.string(modified_utf8(*string));
    } else if (parameter_.is_big_number()) {
      const std::string_view allowed = type.ends_with("Decimal") ? "-0123456789." : "-0123456789";
      if (text.find_first_not_of(allowed) != std::string_view::npos || std::isnan(real_in(text))) refuse(text);
      writer_.type(Op::create, type);
      writer_.op(Op::dup);
      writer_.string(text);
      writer_.member(Op::invokespecial, {type, "<init>", "(Ljava/lang/String;)V"});
    } else if (std::ranges::count(all_values(), constant) != 0) {
      writer_.member(Op::getstatic, {type, constant, parameter_.descriptor});
    } else {
      refuse(text);
    }
  }

  const Program& program_;
  CodeWriter& writer_;
  const Parameter& parameter_;
};

// Each argument goes through a field with the parameter's name, so that a counterexample shows it.
std::string driver_class(const Program& program, const std::string& name, const ClassFile& type, const Member& method,
                         std::span<const std::string_view> arguments) {
  ClassWriter driver(name, "java/lang/Object");
  CodeWriter writer(driver);
  writer.line(1);
  const std::vector<Parameter> parameters = parameters_of(method);
  const std::vector<std::string_view> kept = type.parameter_names(method);
  std::vector<std::string> fields(kept.begin(), kept.end());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (fields[index].empty()) fields[index] = fmt::format("argument{}", index + 1);
    ArgumentWriter(program, writer, parameters[index]).write(arguments[index]);
    driver.add_field(fields[index], parameters[index].descriptor);
    writer.member(Op::putstatic, {name, fields[index], parameters[index].descriptor});
  }
  if (!method.is_static()) {
    if (type.find_method("<init>", "()V") == nullptr || (type.access & flag::is_abstract) != 0) {
      refuse_entry(
          fmt::format("{} needs an object, and there is no `new {}()`", signature_of(method), dotted(type.name)),
          "write a static method that makes one and calls it");
    }
    writer.type(Op::create, type.name);
    writer.op(Op::dup);
    writer.member(Op::invokespecial, {type.name, "<init>", "()V"});
  }
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    writer.member(Op::getstatic, {name, fields[index], parameters[index].descriptor});
  }
  writer.member(method.is_static() ? Op::invokestatic : Op::invokevirtual, {type.name, method.name, method.descriptor});
  writer.leave("V");
  driver.add_method(flag::is_public | flag::is_static, "main", "([Ljava/lang/String;)V", std::move(writer).finish(1));
  driver.name_source("--entry");
  return std::move(driver).finish();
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
  const ClassFile type = ClassFile::viewing(bytes.bytes, bytes.container);
  const std::string_view wanted = callee.substr(dot + 1);

  Driver driver{.name = "Entry", .source = {"--entry", std::string(entry) + "\n"}};
  while (program.find_class(driver.name)) driver.name += '_';
  std::vector<std::string> names;
  std::vector<std::string> overloads;
  std::optional<InputError> misfit;
  // Among overloads, Java would take an int before a long before a double.
  std::vector<std::pair<std::size_t, const Member*>> candidates;
  for (const Member& method : type.methods) {
    if ((method.access & flag::is_synthetic) != 0 || method.name.starts_with('<')) continue;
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
    } catch (const TooLong&) {
      refuse_entry("the lists are too long", "use ranges");
    } catch (const DamagedClass& damage) {
      throw damage.in(bytes.container);
    }
  }
  if (misfit) throw InputError(misfit->faults());
  if (overloads.empty())
    refuse_entry(fmt::format("{} has no method '{}'", dotted(type.name), wanted), did_you_mean(wanted, names));
  refuse_entry(fmt::format("no {} takes {}", callee, counted(arguments.size(), "argument")),
               "there is " + listed(overloads));
}

}  // namespace hanrei::java::input
