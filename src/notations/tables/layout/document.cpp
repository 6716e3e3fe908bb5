#include "notations/tables/layout/document.hpp"

#include <algorithm>

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/margins.hpp"
#include "notations/tables/layout/transition_list.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

std::vector<std::string> row_texts(const Sheet& sheet, int row) {
  std::vector<std::string> texts;
  for (int column = 0; row < sheet.rows() && column < sheet.columns(); ++column) {
    const std::string& text = sheet.text(row, column);
    if (!text.empty() && (column == 0 || sheet.identity(row, column) != sheet.identity(row, column - 1)))
      texts.push_back(text);
  }
  return texts;
}

bool is_machine_header(const Sheet& sheet, int row) {
  return list_columns(sheet, row) || std::ranges::any_of(row_texts(sheet, row), [](const std::string& text) {
           return heading_of(text) == Heading::both;
         });
}

// The same header over other events is the same table, in sections.
bool is_section(const Sheet& sheet, int first_header, int header) {
  return row_texts(sheet, header) == row_texts(sheet, first_header) && !list_columns(sheet, header) &&
         header + 1 < sheet.rows() &&
         row_texts(sheet, header + 1).front() != row_texts(sheet, first_header + 1).front();
}

// Several tables may stand one under another on a sheet, each with a title above its header.
std::vector<Sheet> split_stacked_tables(Sheet sheet) {
  std::vector<int> starts;
  std::vector<std::string> titles;
  std::optional<int> last_header;
  bool has_reserved = false;
  for (int row = 0; row < sheet.rows(); ++row) {
    const auto title = row > 0 ? row_texts(sheet, row - 1) : std::vector<std::string>{};
    const bool is_titled = title.size() == 1;
    const auto reserved = is_titled ? reserved_by_name(title.front()) : std::nullopt;
    const bool is_reserved = reserved && is_header_of(*reserved, sheet, row);
    const bool is_rules = is_titled && opens_rule_table(sheet, row, title.front());
    if (!is_reserved && !is_rules &&
        ((last_header && !is_titled) || !is_machine_header(sheet, row) ||
         (last_header && is_section(sheet, *last_header, row))))
      continue;
    starts.push_back(is_titled ? row - 1 : 0);
    titles.push_back(is_titled ? single_line(title.front()) : sheet.name());
    last_header = row;
    has_reserved |= is_reserved;
  }
  if (starts.size() <= 1 && (!has_reserved || reserved_by_name(sheet.name()))) return {std::move(sheet)};
  std::vector<Sheet> parts;
  if (starts.front() > 0) parts.push_back(sheet.part(0, starts.front(), sheet.name()));
  starts.push_back(sheet.rows());
  for (std::size_t i = 0; i < titles.size(); ++i) parts.push_back(sheet.part(starts[i], starts[i + 1], titles[i]));
  return parts;
}

LayoutContext context_for(const Document& document, const std::string& machine, LayoutContext context) {
  for (const Record& record : document[Reserved::machines]) {
    if (single_line(record["machine"].text) != machine) continue;
    context.final_states = list_items(record["final"].text);
    const Text direction = record["states"];
    const std::string key = key_of(direction.text);
    if (is_nothing(direction.text)) continue;
    if (!is_one_of(key, {"across", "down", "横", "縦"})) {
      throw InputError(direction.place, "states run 'across' or 'down', not " + quoted_text(direction.text));
    }
    context.orientation = is_one_of(key, {"across", "横"}) ? Orientation::states_across : Orientation::states_down;
  }
  return context;
}

void skip(const Sheet& sheet, const LayoutContext& context, Diagnostics& diagnostics) {
  for (int row = 0; row < sheet.rows(); ++row) {
    for (int column = 0; column < sheet.columns(); ++column)
      refuse_stray_code({sheet.text(row, column), sheet.place(row, column)}, context.variables);
  }
  if (sheet.rows() == 0) return;
  diagnostics.push_back(
      {sheet.rows() > 1 && sheet.columns() > 1 ? Severity::warning : Severity::note, sheet.place(),
       quoted_text(sheet.name()) + " is skipped: it holds no state table or decision table, and is no reserved table",
       "skipped"});
}

bool has_machine_header(const Sheet& sheet) {
  for (int row = 0; row < sheet.rows(); ++row) {
    if (is_machine_header(sheet, row)) return true;
  }
  return false;
}

// Has it an arrow, or a cell that repeats one of the labels along its top or its side?
bool may_name_targets(const Sheet& sheet) {
  std::unordered_set<std::string_view> labels;
  for (int row = 0; row < sheet.rows(); ++row) {
    for (int column = 0; column < sheet.columns(); ++column) {
      const std::string& text = sheet.text(row, column);
      if (text.empty() || rule_mark(text) != RuleMark::none || is_rule_name(text)) continue;
      if (row == 0 || column == 0) {
        labels.insert(text);
      } else if (has_arrow(text) ||
                 (labels.contains(text) && sheet.identity(row, column) != sheet.identity(0, column) &&
                  sheet.identity(row, column) != sheet.identity(row, 0))) {
        return true;
      }
    }
  }
  return false;
}

// False if the sheet is no decision table.
bool add_rule_table(Sheet& sheet, Evidence least, const LayoutContext& context, Document& document) {
  auto table = read_rule_table(sheet, least, context);
  if (!table) return false;
  document.rules.push_back(std::move(*table));
  document.drawn.push_back({std::move(sheet), true});
  return true;
}

// False if the sheet is neither plainly a decision table nor a state table.
bool add_table(Sheet& sheet, const LayoutContext& context, Document& document) {
  const Evidence least = may_name_targets(sheet) ? Evidence::marks : Evidence::headings;
  if (!has_machine_header(sheet) && add_rule_table(sheet, least, context, document)) return true;
  const LayoutContext own = context_for(document, table_name(sheet.name()), context);
  auto table = read_transition_list(sheet, own);
  if (!table) table = read_matrix(sheet, own);
  if (!table) return false;
  document.machines.push_back(std::move(*table));
  document.drawn.push_back({std::move(sheet), true});
  return true;
}

}  // namespace

std::span<const Record> Document::operator[](Reserved kind) const {
  const auto found = records.find(kind);
  return found == records.end() ? std::span<const Record>() : found->second;
}

std::vector<std::string> list_items(std::string_view text) {
  text = trim(text);
  if ((text.starts_with('{') && text.ends_with('}')) || (text.starts_with('[') && text.find(']') + 1 == text.size())) {
    text = text.substr(1, text.size() - 2);
  }
  std::string items = replace_all(text, "、", ",");
  int depth = 0;
  for (char& c : items) {
    depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
    if (depth == 0 && (c == ',' || c == '\n')) c = '\0';
  }
  std::vector<std::string> result;
  for (std::string_view item : split(items, '\0')) {
    item = trim(item);
    if (remove_prefix(item, {"\"", "「", "“"})) remove_suffix(item, {"\"", "」", "”"});
    if (!item.empty()) result.push_back(single_line(item));
  }
  return result;
}

Document read_document(std::vector<Sheet> sheets, const Budget& budget, Diagnostics& diagnostics) {
  Document document;
  LayoutContext context{.budget = &budget, .diagnostics = &diagnostics};
  std::vector<Sheet> others;
  std::vector<DrawnTable> reserved;
  ErrorCollector errors;
  for (Sheet& whole : sheets) {
    for (Sheet& sheet : split_stacked_tables(std::move(whole))) {
      budget.check();
      const auto kind = reserved_kind(sheet);
      if (!kind) {
        others.push_back(std::move(sheet));
        continue;
      }
      if (*kind == Reserved::legend) {
        read_legend(sheet, context.marks);
      } else {
        errors.attempt([&] {
          std::ranges::move(read_records(*kind, sheet, diagnostics), std::back_inserter(document.records[*kind]));
        });
      }
      reserved.push_back({std::move(sheet)});
    }
  }
  errors.throw_if_any();
  for (const Record& record : document[Reserved::glossary]) context.phrases.insert(bare_action(record["phrase"].text));
  for (const Reserved kind : {Reserved::variables, Reserved::constants, Reserved::environment}) {
    for (const Record& record : document[kind]) context.variables.insert(record["name"].text);
  }
  std::vector<Sheet> unclear;
  for (Sheet& sheet : others) {
    errors.attempt([&] {
      if (!add_table(sheet, context, document)) unclear.push_back(std::move(sheet));
    });
  }
  for (Sheet& sheet : unclear) {
    errors.attempt([&] {
      // Beside state tables, any grid of values would pass.
      if (!document.machines.empty() || !add_rule_table(sheet, Evidence::values, context, document))
        skip(sheet, context, diagnostics);
    });
  }
  errors.throw_if_any();
  std::ranges::move(reserved, std::back_inserter(document.drawn));
  return document;
}

}  // namespace hanrei::tables
