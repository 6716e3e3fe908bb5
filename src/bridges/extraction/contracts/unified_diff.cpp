#include "bridges/extraction/contracts/unified_diff.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <list>

#include "support/diagnostic.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::contracts {
namespace {

constexpr std::size_t context_lines = 3;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct DiffLine {
  char sign = ' ';
  std::string bytes;  // with its line end, if it has one
};

// Each with its line end.
std::vector<std::string_view> lines_in(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

std::string encoded(std::string_view text, const std::string& encoding) {
  const auto characters = icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
  std::string bytes(4 * text.size() + 8, '\0');
  bytes.resize(characters.extract(0, characters.length(), bytes.data(), bytes.size(), encoding.c_str()));
  return bytes;
}

// A line that is among those which replace it stays as it is.
void add_replacement(std::vector<DiffLine>& diff, std::string_view bytes, std::string_view text,
                     const std::string& replacement, const std::function<std::string(std::string_view)>& encode) {
  const std::vector<std::string_view> lines = lines_in(replacement);
  const bool has_mark = bytes.starts_with(byte_order_mark);
  const auto kept = has_mark && lines.front() != text ? lines.end() : std::ranges::find(lines, text);
  if (kept == lines.end()) diff.push_back({'-', std::string(bytes)});
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const std::string mark(has_mark && line == lines.begin() ? byte_order_mark : "");
    diff.push_back(line == kept ? DiffLine{' ', std::string(bytes)} : DiffLine{'+', mark + encode(*line)});
  }
}

std::string hunks_of(std::vector<DiffLine> diff) {
  const auto is_context = [](const DiffLine& line) { return line.sign == ' '; };
  for (auto run = diff.begin(); (run = std::find_if_not(run, diff.end(), is_context)) != diff.end();) {
    const auto end = std::find_if(run, diff.end(), is_context);
    std::list<DiffLine> lines(run, end);
    lines.sort([](const DiffLine& a, const DiffLine& b) { return a.sign == '-' && b.sign == '+'; });
    run = std::ranges::move(lines, run).out;
  }
  std::vector<bool> is_shown(diff.size() + context_lines + 1);
  for (std::size_t i = 0; i < diff.size(); ++i) {
    for (std::size_t near = i - std::min(i, context_lines); !is_context(diff[i]) && near <= i + context_lines; ++near)
      is_shown[near] = near < diff.size();
  }
  std::string hunks;
  std::size_t old_line = 1;
  std::size_t new_line = 1;
  for (std::size_t i = 0; i < diff.size(); ++i, ++old_line, ++new_line) {
    const auto [old_first, new_first] = std::pair(old_line, new_line);
    std::string body;
    for (; is_shown[i]; ++i) {
      body += diff[i].sign + diff[i].bytes + (diff[i].bytes.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
      old_line += diff[i].sign != '+' ? 1 : 0;
      new_line += diff[i].sign != '-' ? 1 : 0;
    }
    if (!body.empty())
      hunks += fmt::format("@@ -{},{} +{},{} @@\n{}", old_first, old_line - old_first, new_first, new_line - new_first,
                           body);
  }
  return hunks;
}

std::list<Edit> in_order(std::span<const Edit> edits) {
  std::list<Edit> sorted(edits.begin(), edits.end());
  sorted.sort([](const Edit& a, const Edit& b) { return a.at < b.at; });
  return sorted;
}

}  // namespace

std::string edited(std::string_view text, std::span<const Edit> edits) {
  std::string result;
  std::size_t next = 0;
  for (const Edit& edit : in_order(edits)) {
    if (edit.at > next) result += text.substr(next, edit.at - next);
    result += edit.text;
    next = std::max(next, edit.at + edit.replaced);
  }
  return result.append(text.substr(next));
}

std::string unified_diff(const std::string& path, std::string_view bytes, const std::string& encoding,
                         std::span<const Edit> edits) {
  const std::string text = decode(bytes, encoding);
  const std::vector<std::string_view> lines = lines_in(text);
  const std::vector<std::string_view> raw = lines_in(bytes);
  if (lines.size() != raw.size() || bytes.find('\0') != std::string_view::npos)
    throw InputError({path}, "a patch cannot be made for this file", "save it with LF or CRLF, and not as UTF-16");
  const std::list<Edit> sorted = in_order(edits);
  std::vector<DiffLine> diff;
  auto next = sorted.begin();
  std::string_view line_end = "\n";
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (raw[i].ends_with('\n')) line_end = raw[i].ends_with("\r\n") ? "\r\n" : "\n";
    const std::size_t begin = lines[i].data() - text.data();
    std::vector<Edit> own;
    for (; next != sorted.end() && (next->at < begin + lines[i].size() || i + 1 == lines.size()); ++next)
      own.push_back({next->at - begin, next->text, next->replaced});
    add_replacement(diff, raw[i], lines[i], edited(lines[i], own),
                    [&](std::string_view line) { return encoded(replace_all(line, "\n", line_end), encoding); });
  }
  // The tab tells where a name with spaces ends.
  return fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n{2}", path, contains(path, " ") ? "\t" : "",
                     hunks_of(std::move(diff)));
}

}  // namespace hanrei::contracts
