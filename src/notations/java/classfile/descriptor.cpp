#include "notations/java/classfile/descriptor.hpp"

#include <unicode/unistr.h>

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t most_dimensions = 255;
constexpr unsigned most_parameter_slots = 255;

// Of the type at the start; zero if there is none.
std::size_t type_length(std::string_view text) {
  const std::size_t start = text.find_first_not_of('[');
  if (start > most_dimensions) return 0;
  if (text[start] != 'L')
    return std::string_view("ZBCSIJFD").find(text[start]) == std::string_view::npos ? 0 : start + 1;
  const std::size_t end = text.find(';', start);
  return end == std::string_view::npos || end == start + 1 ? 0 : end + 1;
}

// Gives what follows the parameters, from the closing parenthesis on.
template <typename Visit>
std::string_view for_each_parameter(std::string_view method, const Visit& visit) {
  method.remove_prefix(1);
  while (const std::size_t length = type_length(method)) {
    visit(method.substr(0, length));
    method.remove_prefix(length);
  }
  return method;
}

}  // namespace

bool is_field_descriptor(std::string_view text) { return !text.empty() && type_length(text) == text.size(); }

bool is_method_descriptor(std::string_view text) {
  if (!text.starts_with('(')) return false;
  unsigned slots = 0;
  const auto rest = for_each_parameter(text, [&](std::string_view type) { slots += slots_of(type.front()); });
  return slots <= most_parameter_slots && rest.starts_with(')') &&
         (rest == ")V" || is_field_descriptor(rest.substr(1)));
}

std::vector<std::string_view> parameters_of(std::string_view method) {
  std::vector<std::string_view> types;
  for_each_parameter(method, [&](std::string_view type) { types.push_back(type); });
  return types;
}

std::string_view result_of(std::string_view method) {
  return for_each_parameter(method, [](std::string_view /*type*/) {}).substr(1);
}

unsigned parameter_slots(std::string_view method) {
  unsigned slots = 0;
  for_each_parameter(method, [&](std::string_view type) { slots += slots_of(type.front()); });
  return slots;
}

std::string dotted(std::string_view class_name) { return replace_all(class_name, "/", "."); }
std::string slashed(std::string_view class_name) { return replace_all(class_name, ".", "/"); }

std::string source_name(std::string_view type) {
  switch (type.front()) {
    case '[': return source_name(type.substr(1)) + "[]";
    case 'Z': return "boolean";
    case 'B': return "byte";
    case 'C': return "char";
    case 'S': return "short";
    case 'I': return "int";
    case 'J': return "long";
    case 'F': return "float";
    case 'D': return "double";
    case 'V': return "void";
    default: break;
  }
  const std::string_view name = type.substr(1, type.size() - 2);
  return replace_all(name.substr(name.rfind('/') + 1), "$", ".");
}

// No library reads the modified form, in which surrogates and zero have encodings of their own.
std::u16string utf16_of(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<std::uint8_t>(text[i++]);
    const unsigned more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : lead >= 0xC0 ? 1 : 0;
    if ((more == 0 && lead >= 0x80) || i + more > text.size()) {
      units += u'\uFFFD';
      continue;
    }
    char32_t point = more == 0 ? lead : lead & (0x3FU >> more);
    for (unsigned k = 0; k < more; ++k) point = point << 6U | (static_cast<std::uint8_t>(text[i++]) & 0x3FU);
    if (point > 0xFFFF) units += static_cast<char16_t>(U16_LEAD(point));
    units += static_cast<char16_t>(point > 0xFFFF ? U16_TRAIL(point) : point);
  }
  return units;
}

std::string modified_utf8(std::string_view text) {
  std::string bytes;
  const auto add = [&](unsigned lead, unsigned bits) { bytes += static_cast<char>(lead | bits); };
  for (const unsigned unit : utf16_of(text)) {
    if (unit >= 0x800) add(0xE0, unit >> 12U);
    if (unit >= 0x80) add(unit >= 0x800 ? 0x80 : 0xC0, (unit >> 6U) & 0x3FU);
    add(unit >= 0x80 ? 0x80 : 0, unit >= 0x80 ? unit & 0x3FU : unit);
  }
  return bytes;
}

std::string utf8_of(std::u16string_view text) {
  std::string bytes;
  icu::UnicodeString(text.data(), static_cast<std::int32_t>(text.size())).toUTF8String(bytes);
  return bytes;
}

}  // namespace hanrei::java
