#include "notations/promela/semantics/printing.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace hanrei::promela {
namespace {

std::string converted(char conversion, std::int64_t value) {
  const auto bits = static_cast<std::uint32_t>(value);
  switch (conversion) {
    case 'u': return std::to_string(bits);
    case 'x':
    case 'X': return fmt::format("{:x}", bits);
    case 'o': return fmt::format("{:o}", bits);
    case 'c': return {value > ' ' && value < 0x7F ? static_cast<char>(value) : ' '};
    default: return std::to_string(value);
  }
}

}  // namespace

std::string printed(std::string_view format, std::span<const std::int64_t> values,
                    const std::function<std::string(std::size_t)>& mtype_name) {
  format = format.substr(1, format.size() - 2);
  std::string text;
  std::size_t next = 0;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t letter = format[at] == '%' ? format.find_first_not_of("0123456789-+. lh", at + 1) : at + 1;
    if ((format[at] != '%' && format[at] != '\\') || letter >= format.size()) {
      text += format[at];
    } else if (format[at] == '\\' || format[letter] == '%') {
      text += is_ascii_letter(format[letter]) ? ' ' : format[letter];
      at = letter;
    } else {
      if (next < values.size())
        text += format[letter] == 'e' ? mtype_name(next) : converted(format[letter], values[next]);
      ++next;
      at = letter;
    }
  }
  return std::string(trim(single_line(text)));
}

}  // namespace hanrei::promela
