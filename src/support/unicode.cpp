#include "support/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cassert>

#include "support/diagnostic.hpp"
#include "support/text.hpp"

namespace hanrei {
namespace {

struct Character {
  UChar32 code;
  std::size_t length;
};

Character first_character(std::string_view text) {
  UChar32 code = 0;
  std::size_t length = 0;
  U8_NEXT_OR_FFFD(text, length, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions): inside ICU's macro
  return {code, length};
}

template <typename Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const auto [code, length] = first_character(text);
    visit(code, text.substr(0, length));
    text.remove_prefix(length);
  }
}

bool is_invisible(UChar32 code) { return u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0; }

}  // namespace

std::string decode(std::string_view bytes, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  icu::UnicodeString decoded(bytes.data(),  // NOLINT(bugprone-suspicious-stringview-data-usage): the size follows
                             static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status);
  if (U_FAILURE(status) != 0) {
    throw InputError({}, "unknown encoding " + quoted_text(encoding), "try --encoding utf-8, cp932 or utf-16");
  }
  if (decoded.startsWith(u"\uFEFF", 1) != 0) decoded.remove(0, 1);
  std::string text;
  decoded.toUTF8String(text);
  text = replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  // Code pages substitute SUB instead, and NUL is what UTF-16 looks like when read as anything else.
  return replace_all(replace_all(text, "\x1a", replacement_character), std::string_view("\0", 1),
                     replacement_character);
}

std::string normalize(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return std::string(text);
  std::string visible;
  for_each_character(text, [&](UChar32 code, std::string_view bytes) {
    if (!is_invisible(code)) visible += code == 0xFFFD ? replacement_character : bytes;
  });
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink sink(&result);
  icu::Normalizer2::getNFKCInstance(status)->normalizeUTF8(0, visible, sink, nullptr, status);
  assert(U_SUCCESS(status));
  return result;
}

std::u32string code_points(std::string_view text) {
  std::u32string result;
  for_each_character(text, [&](UChar32 code, std::string_view) { result += static_cast<char32_t>(code); });
  return result;
}

std::string to_utf8(char32_t code_point) {
  std::string result;
  return icu::UnicodeString(static_cast<UChar32>(code_point)).toUTF8String(result);
}

std::size_t word_character_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto [code, length] = first_character(text);
  return u_hasBinaryProperty(code, UCHAR_XID_CONTINUE) != 0 ? length : 0;
}

std::size_t first_character_length(std::string_view text) { return text.empty() ? 0 : first_character(text).length; }

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](UChar32 code, std::string_view) {
    if (u_charType(code) == U_NON_SPACING_MARK || is_invisible(code)) return;
    const int kind = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  });
  return width;
}

std::string padded(const std::string& text, std::size_t width) {
  return text + std::string(width - std::min(width, display_width(text)), ' ');
}

std::string printable(std::string_view text) {
  std::string result;
  for_each_character(text, [&](UChar32 code, std::string_view bytes) {
    result += code == 0xFFFD ? replacement_character : u_iscntrl(code) != 0 ? " " : bytes;
  });
  return result;
}

std::string quoted_text(std::string_view text) {
  constexpr int most_characters = 60;
  const std::string line = single_line(text);
  std::string_view rest = line;
  for (int i = 0; i < most_characters; ++i) rest.remove_prefix(first_character_length(rest));
  return "'" + line.substr(0, line.size() - rest.size()) + (rest.empty() ? "'" : "...'");
}

}  // namespace hanrei
