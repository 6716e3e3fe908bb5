#include "report/wording.hpp"

#include <fmt/format.h>

namespace hanrei::report {

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::string file_position(const Place& place) {
  std::string text = place.file;
  if (place.line > 0) text += fmt::format(":{}", place.line);
  if (place.column > 0) text += fmt::format(":{}", place.column);
  return text;
}

std::string short_place(const Place& place) {
  if (!place.cell.empty() || place.line == 0) return place.cell;
  return fmt::format("{}:{}", place.file.substr(place.file.rfind('/') + 1), place.line);
}

std::string show_bytes(std::uint64_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / mebibyte;
  return mebibytes < 1024 ? fmt::format("{:.0f} MiB", mebibytes) : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

std::string show_time(Seconds time) {
  return time.count() < 1 ? fmt::format("{:.0f} ms", time.count() * 1000) : fmt::format("{:.1f} s", time.count());
}

}  // namespace hanrei::report
