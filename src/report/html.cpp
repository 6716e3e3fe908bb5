#include "report/html.hpp"

#include <fmt/format.h>

#include <sstream>

#include "report/page_data.hpp"
#include "report/page_files.hpp"
#include "report/terminal.hpp"

namespace hanrei::report {
namespace {

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string_view(&c, 1);
  return escaped;
}

// Only a '<' can end a script element or change how it is read, and JSON has one only inside a string.
std::string script_text(std::string_view json) {
  std::string escaped;
  escaped.reserve(json.size());
  for (const char c : json) escaped += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return escaped;
}

// Mail programs and build servers often show a page without running its script.
std::string plain_text(const engine::Result& result) {
  std::ostringstream out;
  write_summary(result, {}, out);
  write_diagnostics(result.diagnostics, {}, out);
  write_checks(result, {}, out);
  return std::move(out).str();
}

}  // namespace

std::string to_html(const engine::Result& result, const engine::Listing& listing,
                    std::span<const engine::Diagram> diagrams, const std::string& title) {
  return fmt::format(fmt::runtime(page_frame), fmt::arg("title", html_text(title)), fmt::arg("style", page_style),
                     fmt::arg("text", html_text(plain_text(result))),
                     fmt::arg("data", script_text(page_data(result, listing, diagrams))),
                     fmt::arg("licences", page_licences), fmt::arg("script", page_script));
}

}  // namespace hanrei::report
