#include "report/html.hpp"

#include <fmt/format.h>

#include <sstream>

#include "report/page_data.hpp"
#include "report/terminal.hpp"
#include "support/embedded.hpp"

namespace hanrei::report {

// As cmake/Page.cmake bundles them. The frame is a format string.
EmbeddedFiles page_files();  // NOLINT(misc-use-internal-linkage): the build defines it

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
  write_exhibits(result, {}, out);
  write_checks(result, {}, out);
  return std::move(out).str();
}

}  // namespace

std::string to_html(const engine::Result& result, const engine::Listing& listing,
                    std::span<const engine::Diagram> diagrams, const std::string& title) {
  const auto file = [](std::string_view name) { return text_of(page_files(), name); };
  return fmt::format(fmt::runtime(file("frame.html")), fmt::arg("title", html_text(title)),
                     fmt::arg("style", file("main.css")), fmt::arg("text", html_text(plain_text(result))),
                     fmt::arg("data", script_text(page_data(result, listing, diagrams))),
                     fmt::arg("licences", file("licences.txt")), fmt::arg("script", file("main.js")));
}

}  // namespace hanrei::report
