#pragma once

#include <deque>
#include <string_view>

#include "support/diagnostic.hpp"

namespace hanrei::csp {

// A stretch of one source, in bytes.
struct Span {
  std::uint32_t source = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Source {
  std::string name;
  std::string text;
  bool is_file = false;
  std::vector<std::uint32_t> line_starts;
};

// Every text that a script is made of. The first is the prelude.
class Sources {
 public:
  std::uint32_t add(std::string name, std::string text, bool is_file);

  [[nodiscard]] const std::deque<Source>& all() const { return sources_; }
  [[nodiscard]] std::string_view text(Span span) const;
  [[nodiscard]] Place place(Span span) const;
  [[noreturn]] void fail(Span span, const std::string& fault, const std::string& way_out = {}) const;

 private:
  std::deque<Source> sources_;
};

inline bool is_in_prelude(Span span) { return span.source == 0; }

}  // namespace hanrei::csp
