#include "notations/csp/syntax/sources.hpp"

#include <algorithm>

#include "support/unicode.hpp"

namespace hanrei::csp {

std::uint32_t Sources::add(std::string name, std::string text, bool is_file) {
  Source& source = sources_.emplace_back(Source{std::move(name), std::move(text), is_file, {0}});
  for (std::uint32_t i = 0; i < source.text.size(); ++i) {
    if (source.text[i] == '\n') source.line_starts.push_back(i + 1);
  }
  return sources_.size() - 1;
}

std::string_view Sources::text(Span span) const {
  return std::string_view(sources_[span.source].text).substr(span.begin, span.end - span.begin);
}

Place Sources::place(Span span) const {
  const Source& source = sources_[span.source];
  const auto next_line = std::ranges::upper_bound(source.line_starts, span.begin);
  return {source.name, static_cast<int>(next_line - source.line_starts.begin()),
          static_cast<int>(code_points(text({span.source, next_line[-1], span.begin})).size() + 1)};
}

void Sources::fail(Span span, const std::string& fault, const std::string& way_out) const {
  throw InputError(place(span), fault, way_out);
}

}  // namespace hanrei::csp
