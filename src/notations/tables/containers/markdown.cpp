#include <cmark-gfm.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "notations/tables/containers/containers.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

// cmark says which lines are headings, code and comments. Rows are cut from the source, because its table extension
// drops surplus cells and reads `x*y*z` as emphasis, both in silence.
struct Outline {
  std::map<int, std::string> headings;  // by line
  std::vector<bool> hidden;
  std::set<int> fenced;
  int unclosed = 0;  // the line of a block that runs to the end of the file

  Outline(std::string_view text, std::span<const std::string_view> lines) : hidden(lines.size() + 2) {
    const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
        cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document.get()), cmark_iter_free);
    std::string* heading = nullptr;
    for (auto event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE; event = cmark_iter_next(walk.get())) {
      cmark_node* node = cmark_iter_get_node(walk.get());
      const cmark_node_type type = cmark_node_get_type(node);
      if (type == CMARK_NODE_HEADING) {
        heading = event == CMARK_EVENT_ENTER ? &headings[cmark_node_get_start_line(node)] : nullptr;
      } else if (heading != nullptr && (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE)) {
        *heading += cmark_node_get_literal(node);
      } else if (is_fenced_code_or_comment(node)) {
        hide(node, lines);
      }
    }
  }

  void hide(cmark_node* block, std::span<const std::string_view> lines) {
    const std::string_view literal = cmark_node_get_literal(block);
    const bool is_fence = cmark_node_get_type(block) == CMARK_NODE_CODE_BLOCK;
    const int first = cmark_node_get_start_line(block);
    const int end = std::min(first + static_cast<int>(std::ranges::count(literal, '\n')) + (is_fence ? 1 : 0),
                             static_cast<int>(lines.size()) + 1);
    for (int line = first; line < end; ++line) {
      hidden[line] = true;
      if (is_fence) fenced.insert(line);
    }
    const bool is_closed =
        is_fence ? end <= std::ssize(lines) && contains_any(lines[end - 1], {"```", "~~~"}) : contains(literal, "-->");
    if (!is_closed && unclosed == 0) unclosed = first;
  }

  static bool is_fenced_code_or_comment(cmark_node* node) {
    if (cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK)
      return trim(cmark_node_get_literal(node)).starts_with("<!--");
    int length = 0;
    int offset = 0;
    char fence = 0;
    return cmark_node_get_fenced(node, &length, &offset, &fence) != 0;
  }
};

// With `join_bars`, `||` is an operator and not an empty cell.
std::vector<std::string_view> cut_cells(std::string_view row, bool join_bars) {
  row = trim(row);
  while (row.starts_with('>')) row = trim(row.substr(1));
  if (row.starts_with('|')) row.remove_prefix(1);
  std::vector<std::string_view> cells;
  std::size_t start = 0;
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (row[at] == '\\' || (join_bars && row.substr(at).starts_with("||"))) {
      ++at;
    } else if (row[at] == '|') {
      cells.push_back(row.substr(start, at - start));
      start = at + 1;
    }
  }
  if (start < row.size()) cells.push_back(row.substr(start));
  return cells;
}

bool is_rule(std::string_view line) {
  const auto cells = cut_cells(line, false);
  return contains(line, "|") && !cells.empty() && std::ranges::all_of(cells, [](std::string_view cell) {
           return contains(cell, "-") && cell.find_first_not_of(" \t:-") == std::string_view::npos;
         });
}

std::string without_spans(std::string_view text, std::string_view open, std::string_view close) {
  std::string result;
  for (std::size_t at = text.find(open); at != std::string_view::npos; at = text.find(open)) {
    const std::size_t end = text.find(close, at + open.size());
    if (end == std::string_view::npos) break;
    result += text.substr(0, at);
    text.remove_prefix(end + close.size());
  }
  return result.append(text);
}

std::string plain_text(std::string_view source) {
  std::string text = without_spans(without_spans(trim(source), "<!--", "-->"), "~~", "~~");
  if (text.find_first_of("<&*`\\") == std::string::npos) return text;
  for (const char* tag : {"<br>", "<br/>", "<br />", "<BR>", "<BR/>", "<BR />", "</br>"})
    text = replace_all(text, tag, "\n");
  for (const char* markup : {"**", "`", "<b>", "</b>", "<code>", "</code>"}) text = replace_all(text, markup, "");
  for (const auto& [written, meant] : std::initializer_list<std::pair<const char*, const char*>>{{"&lt;", "<"},
                                                                                                 {"&gt;", ">"},
                                                                                                 {"&nbsp;", " "},
                                                                                                 {"&emsp;", " "},
                                                                                                 {"&#124;", "|"},
                                                                                                 {"&rarr;", "→"},
                                                                                                 {"&times;", "×"},
                                                                                                 {"&quot;", "\""},
                                                                                                 {"&amp;", "&"}}) {
    text = replace_all(text, written, meant);
  }
  for (const char escaped : std::string_view("|[]*_<>-\\"))
    text = replace_all(text, std::string{'\\', escaped}, {&escaped, 1});
  return text;
}

class MarkdownReader {
 public:
  MarkdownReader(const std::filesystem::path& file, std::string_view text, const Budget& budget)
      : file_(file), lines_(split(text, '\n')), outline_(text, lines_), budget_(budget), name_(file.stem()) {}

  std::vector<Sheet> read() && {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      budget_.check();
      line_ = static_cast<int>(i + 1);
      if (outline_.hidden[line_]) {
        add_hidden(trim(lines_[i]));
        continue;
      }
      const std::string_view line = trim(lines_[i]);
      const bool is_row = contains(line, "|") && !line.starts_with('#');
      if (is_row && i + 1 < lines_.size() && starts_table(line, lines_[i + 1])) {
        if (width_ > 0) finish_table();
        width_ = cut_cells(line, false).size();
        add_row(lines_[i++]);
        ++last_row_line_;
      } else if (is_row && width_ > 0 && (last_row_line_ + 1 == line_ || line.starts_with('|'))) {
        add_row(lines_[i]);  // also after a stray blank line: dropping rows would drop behaviour
      } else if (const auto heading = outline_.headings.find(line_); heading != outline_.headings.end()) {
        finish_table();
        name_ = heading->second;
        name_line_ = line_;
      } else {
        add_remark(line);
      }
    }
    finish_table();
    return std::move(sheets_);
  }

 private:
  // Inside a table, a row of single dashes is marks; only a proper rule starts another table.
  [[nodiscard]] bool starts_table(std::string_view line, std::string_view next) const {
    return is_rule(next) && (width_ == 0 || last_row_line_ + 1 < line_ || contains(next, "---")) && !is_rule(line);
  }

  void add_row(std::string_view line) {
    auto cells = cut_cells(line, false);
    if (cells.size() > width_) cells = cut_cells(line, true);
    while (cells.size() > width_ && trim(cells.back()).empty()) cells.pop_back();
    if (cells.size() > width_) {
      throw InputError({file_, line_}, fmt::format("the row has {} cells, but its header has {}", cells.size(), width_),
                       "write \\| for a bar inside a cell");
    }
    ++rows_;
    last_row_line_ = line_;
    std::size_t offset = 0;
    std::size_t characters = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t start =
          cells[i].data() - line.data() + std::min(cells[i].find_first_not_of(' '), cells[i].size());
      characters += code_points(line.substr(offset, start - offset)).size();
      offset = start;
      const Sheet::Entry& entry = entries_.emplace_back(Sheet::Entry{
          {rows_, static_cast<int>(i + 1)}, plain_text(cells[i]), line_, static_cast<int>(characters + 1)});
      require_decoded(entry.text, {file_, line_, entry.column});
    }
  }

  void add_remark(std::string_view line) {
    if (line.starts_with(replacement_character) && line_ == 1) require_decoded(line, {file_, line_});
    const std::string remark = plain_text(normalize(line));
    if (remark.starts_with('|') && std::ranges::count(remark, '|') > 2) {
      throw InputError({file_, line_}, "this looks like a row of a table, but is not in one",
                       "a table needs a header row with a line such as | --- | --- | under it, and plain | bars");
    }
    if (lower_ascii(remark).starts_with("<table")) {
      throw InputError({file_, line_}, "HTML tables are not read", "write it as a Markdown table, or save it as .xlsx");
    }
    if (!remark.empty()) remarks_.push_back({remark, {file_, line_}});
  }

  void add_hidden(std::string_view line) {
    if (outline_.unclosed > 0 && line_ > outline_.unclosed && is_rule(line)) {
      throw InputError({file_, outline_.unclosed},
                       "this comment or code block is never closed, and hides the tables after it");
    }
    if (width_ == 0 && outline_.fenced.contains(line_)) remarks_.push_back({normalize(line), {file_, line_}});
  }

  // A section without a table is kept for its text, which may be a legend or misplaced properties.
  void finish_table() {
    if (width_ > 0 || !remarks_.empty()) {
      if (width_ > 0) require_decoded(name_, {file_, name_line_});
      Sheet& sheet = sheets_.emplace_back(file_, name_, std::exchange(entries_, {}));
      sheet.remarks = remarks_;
      sheet.has_no_margin = true;
    }
    remarks_.clear();
    width_ = 0;
    rows_ = 0;
  }

  std::string file_;
  std::vector<std::string_view> lines_;
  Outline outline_;
  const Budget& budget_;
  std::string name_;
  int name_line_ = 0;
  int line_ = 0;
  int last_row_line_ = 0;
  int rows_ = 0;
  std::size_t width_ = 0;
  std::vector<Sheet::Entry> entries_;
  std::vector<Text> remarks_;
  std::vector<Sheet> sheets_;
};

}  // namespace

std::vector<Sheet> read_markdown(const std::filesystem::path& file, std::string_view text, const ReadContext& context) {
  std::vector<Sheet> sheets = MarkdownReader(file, text, context.budget).read();
  if (std::ranges::all_of(sheets, [](const Sheet& sheet) { return sheet.rows() == 0; }))
    require_decoded(text, {file, 1});
  return sheets;
}

}  // namespace hanrei::tables
