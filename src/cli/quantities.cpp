#include <charconv>
#include <cmath>

#include "cli/declarations.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {

std::uint64_t parse_size(const std::string& text) {
  double amount = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
  const std::string written = lower_ascii(trim(end));
  std::string_view unit = written;
  remove_suffix(unit, {"ib", "b"});
  const std::size_t power = unit.empty()      ? 0
                            : unit.size() > 1 ? std::string::npos
                                              : std::string_view(" kmgt").find(unit);
  const double bytes = power == std::string::npos ? 0 : std::ldexp(amount, static_cast<int>(10 * power));
  if (!std::isfinite(bytes) || bytes < mebibyte || bytes > 1e18) {
    throw InputError({}, "--memory cannot be " + quoted_text(text), "write a size with its unit, such as 500M or 2G");
  }
  return static_cast<std::uint64_t>(bytes);
}

Seconds parse_seconds(const std::string& text) {
  double seconds = 0;
  const std::string_view unit = std::from_chars(text.data(), text.data() + text.size(), seconds).ptr;
  if (!is_one_of(unit, {"", "s"}) || !std::isfinite(seconds) || seconds <= 0) {
    throw InputError({}, "--time-limit cannot be " + quoted_text(text), "write a number of seconds above zero");
  }
  return Seconds(seconds);
}

}  // namespace hanrei::cli
