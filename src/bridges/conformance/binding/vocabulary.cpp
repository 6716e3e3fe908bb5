#include "bridges/conformance/binding/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "notations/tables/decisions/parameters.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

bool names_nothing(const std::string& name) { return is_one_of(lower_ascii(name), {"null", "none", "なし"}); }

int magnitude_bits(std::string_view primitive) {
  return primitive == "B" ? 7 : primitive == "S" ? 15 : primitive == "I" ? 31 : 62;
}

}  // namespace

std::string JavaValue::show() const {
  switch (form) {
    case Form::null: return "null";
    case Form::number: return std::to_string(number);
    case Form::truth: return number != 0 ? "true" : "false";
    case Form::text: return "\"" + text + "\"";
    default: return text;
  }
}

std::string_view unboxed(std::string_view type) {
  constexpr auto boxes = std::to_array<std::pair<std::string_view, std::string_view>>({{"Ljava/lang/Integer;", "I"},
                                                                                       {"Ljava/lang/Long;", "J"},
                                                                                       {"Ljava/lang/Boolean;", "Z"},
                                                                                       {"Ljava/lang/Short;", "S"},
                                                                                       {"Ljava/lang/Byte;", "B"},
                                                                                       {"Ljava/lang/Character;", "C"},
                                                                                       {"Ljava/lang/Double;", "D"},
                                                                                       {"Ljava/lang/Float;", "F"}});
  for (const auto& [box, primitive] : boxes) {
    if (type == box) return primitive;
  }
  return type;
}

std::string loosely(std::string_view name) {
  std::string key = lower_ascii(name);
  std::erase_if(key, [](char c) { return c == '_' || c == ' ' || c == '-'; });
  return key;
}

Vocabulary::Vocabulary(const CodeBase& code, const tables::Document& document) : code_(code) {
  for (const tables::Record& record : document[tables::Reserved::glossary]) {
    const std::vector<std::string> meaning = tables::list_items(record["meaning"].text);
    if (meaning.size() == 1) spellings_[single_line(record["phrase"].text)] = meaning.front();
  }
  for (const Class* type : code.own()) {
    for (const Field& field : type->fields) {
      const auto value = type->file->attribute(field.member.attributes, "ConstantValue");
      if (!value || !is_one_of(field.member.descriptor, {"I", "S", "B"})) continue;
      const std::string_view name = field.member.name;
      const auto number = static_cast<std::int32_t>(type->file->constant(java::ByteReader(*value).u2()).bits());
      constants_.emplace(loosely(name), number);
      if (contains(name, "_")) constants_.emplace(loosely(name.substr(name.find('_'))), number);  // STATE_IDLE
    }
  }
}

const std::string& Vocabulary::spelling(const std::string& name) const {
  const auto found = spellings_.find(name);
  return found == spellings_.end() ? name : found->second;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

Sort Vocabulary::sort_of(std::string_view type) const {
  type = unboxed(type);
  if (type == "Z" || type == "Ljava/util/concurrent/atomic/AtomicBoolean;") return Sort::truth;
  if (type == "C" || is_one_of(type, {"Ljava/lang/String;", "Ljava/lang/CharSequence;", "Ljava/lang/StringBuilder;"}))
    return Sort::text;
  if (type.size() == 1) return type == "V" ? Sort::other : Sort::number;
  if (is_one_of(type, {"Ljava/lang/Object;", "Ljava/util/Optional;", "Ljava/util/concurrent/atomic/AtomicReference;"}))
    return Sort::any;
  const Class* named = code_.of_type(type);
  if (named != nullptr && !named->enum_constants().empty()) return Sort::constant;
  return named != nullptr && code_.is_subtype(*named, "java/lang/Number") ? Sort::number : Sort::other;
}

bool Vocabulary::means(const std::string& name, const JavaValue& value) const {
  const std::string& written = spelling(name);
  switch (value.form) {
    case JavaValue::Form::null: return names_nothing(written);
    case JavaValue::Form::text: return normalize(value.text) == written || normalize(value.text) == name;
    case JavaValue::Form::constant: return loosely(value.text) == loosely(written) || value.text == name;
    case JavaValue::Form::number: {
      const auto [first, end] = constants_.equal_range(loosely(written));
      return written == value.show() ||
             std::any_of(first, end, [&](const auto& constant) { return constant.second == value.number; });
    }
    default: return written == value.show();
  }
}

std::optional<Integer> Vocabulary::stored(const Domain& domain, const JavaValue& value) const {
  if (domain.kind == Domain::Kind::names) {
    const std::vector<std::string>& names = domain.names;
    auto found = value.form == JavaValue::Form::constant ? std::ranges::find(names, value.text) : names.end();
    if (found == names.end())
      found = std::ranges::find_if(names, [&](const std::string& name) { return means(name, value); });
    if (found == names.end()) found = std::ranges::find(names, tables::other_value);
    return found == names.end() ? std::nullopt : std::optional(found - names.begin());
  }
  if (value.form != (domain.kind == Domain::Kind::boolean ? JavaValue::Form::truth : JavaValue::Form::number))
    return std::nullopt;
  const Integer stored = domain.kind == Domain::Kind::numbers
                             ? std::ranges::find(domain.numbers, value.number) - domain.numbers.begin()
                             : value.number;
  return domain.stored.contains(stored) ? std::optional(stored) : std::nullopt;
}

std::optional<JavaValue> Vocabulary::value_of(const std::string& name, std::string_view type) const {
  using Form = JavaValue::Form;
  const std::string& written = spelling(name);
  const Sort sort = sort_of(type);
  if (sort == Sort::constant) {
    for (const std::string& constant : code_.of_type(type)->enum_constants()) {
      if (JavaValue value{Form::constant, 0, constant}; means(name, value)) return value;
    }
  }
  if (type.size() > 1 && (sort == Sort::text ? written == "null" : names_nothing(written))) return JavaValue{};
  if ((sort == Sort::truth || sort == Sort::any) && is_one_of(lower_ascii(written), {"true", "false"}))
    return JavaValue{Form::truth, lower_ascii(written) == "true" ? 1 : 0};
  if (sort == Sort::number || sort == Sort::any) {
    const int bits = magnitude_bits(unboxed(type));
    if (const auto number = parse_integer(written);
        number && *number >= -(Integer{1} << bits) && *number < Integer{1} << bits)
      return JavaValue{Form::number, *number};
    if (const auto constant = constants_.find(loosely(written)); constant != constants_.end() && sort == Sort::number)
      return JavaValue{Form::number, constant->second};
  }
  if (sort == Sort::any || (sort == Sort::text && (unboxed(type) != "C" || code_points(written).size() == 1)))
    return JavaValue{Form::text, 0, written};
  return std::nullopt;
}

std::string Vocabulary::misfit(const Domain& domain, std::string_view type) const {
  const Sort sort = sort_of(type);
  std::string mismatch = fmt::format("its type is {}, which cannot hold {}", java::source_name(type), domain.show());
  if (sort == Sort::any) return {};
  if (domain.kind != Domain::Kind::names)
    return sort == (domain.kind == Domain::Kind::boolean ? Sort::truth : Sort::number) ? "" : mismatch;
  for (const std::string& name : domain.names) {
    if (name == tables::other_value || value_of(name, type)) continue;
    if (sort != Sort::constant) return mismatch;
    return fmt::format("{} is no constant of {}, which has {} (a row of the Glossary can pair them)", quoted_text(name),
                       java::source_name(type), listed(code_.of_type(type)->enum_constants()));
  }
  return {};
}

}  // namespace hanrei::conformance
