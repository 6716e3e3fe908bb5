#include "notations/tables/layout/reserved_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/layout/margins.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using Names = std::vector<std::string>;  // the English one first

struct Schema {
  Reserved kind;
  Names titles;
  std::vector<Names> columns;
  std::size_t required;  // the first so many columns
};

const std::vector<Schema>& schemas() {
  const auto name = [](const Names& more) {
    Names names{"name", "名前", "名称", "名"};
    names.insert(names.end(), more.begin(), more.end());
    return names;
  };
  const auto initial = [] {
    return Names{"initial", "initial value", "initial state", "init",   "default",  "default value",
                 "value",   "デフォルト値",  "既定値",        "初期値", "初期状態", "初期"};
  };
  const auto observed = [] {
    return Names{"observed as", "observed", "観測", "観測対象", "対応するコード", "対応フィールド"};
  };
  static const std::vector<Schema> all{
      {Reserved::machines,
       {"Machines", "Machine list", "状態機械", "マシン", "機械", "ステートマシン", "構成"},
       {{"machine", "name", "マシン", "状態機械", "機械", "マシン名", "機械名", "名前", "名称"},
        {"queue", "queue length", "queue size", "キュー", "キュー長", "キューの長さ", "待ち行列"},
        {"when full", "on full", "overflow", "満杯時", "満杯時の動作", "キュー満杯時", "満杯のとき", "あふれ時",
         "溢れ時"},
        initial(),
        {"final", "final states", "final state", "終了状態", "最終状態", "終了", "最終"},
        {"role", "役割"},
        {"count", "instances", "個数", "台数", "数", "インスタンス数"},
        {"states", "状態の向き"},
        observed()},
       1},
      {Reserved::constants, {"Constants", "定数"}, {name({"constant", "定数", "定数名"}), {"value", "値"}}, 2},
      {Reserved::variables,
       {"Variables", "変数"},
       {name({"variable", "変数", "変数名"}), {"type", "range", "values", "型", "範囲", "値域"}, initial(), observed()},
       2},
      {Reserved::environment,
       {"Environment", "外部環境", "環境"},
       {name({"variable", "変数", "変数名"}),
        {"values", "value", "type", "range", "値", "値域", "範囲", "型", "取りうる値", "取り得る値"},
        {"returned by", "取得元", "取得メソッド", "入力メソッド", "対応するコード"}},
       2},
      {Reserved::properties,
       {"Properties", "Property", "検査項目", "性質", "プロパティ"},
       {{"property", "formula", "検査式", "性質", "プロパティ", "検査内容", "検査項目", "式", "条件", "内容"},
        name({"項目", "項目名", "id"})},
       1},
      {Reserved::conflicts,
       {"Conflicts", "競合"},
       {{"controllers", "コントローラ", "コントローラー", "制御"}, {"expect", "期待"}, {"never", "禁止"}, name({})},
       1},
      {Reserved::glossary,
       {"Glossary", "用語", "用語集"},
       {{"phrase", "term", "語句", "用語", "表現", "言葉", "文言"}, {"meaning", "definition", "意味", "定義"}},
       2},
      {Reserved::actions,
       {"Actions", "アクション", "動作", "操作"},
       {{"action", "name", "event", "アクション", "動作", "操作", "イベント", "名前"},
        {"method", "メソッド", "メソッド名"},
        {"arguments", "argument", "args", "parameters", "引数"}},
       2},
      {Reserved::legend, {"Legend", "凡例"}, {}, 0}};
  return all;
}

const Schema& schema_of(Reserved kind) { return schemas()[static_cast<std::size_t>(kind)]; }

// The sheet's column for each of the schema's.
std::vector<std::optional<int>> match_header(const Schema& schema, const Sheet& sheet, int row) {
  std::vector<std::string> keys;
  keys.reserve(sheet.columns());
  for (int column = 0; column < sheet.columns(); ++column) keys.push_back(key_of(sheet.text(row, column)));
  std::vector<std::optional<int>> columns(schema.columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (const std::string& name : schema.columns[i]) {
      const auto found = std::ranges::find(keys, key_of(name));
      if (found != keys.end() && !columns[i]) columns[i] = static_cast<int>(found - keys.begin());
    }
  }
  return columns;
}

std::size_t matched(const std::vector<std::optional<int>>& columns) {
  return columns.size() - static_cast<std::size_t>(std::ranges::count(columns, std::optional<int>{}));
}

// The first row that matches as many columns as any does; a title may well match one.
std::optional<int> find_header(const Schema& schema, const Sheet& sheet) {
  constexpr int most_rows_above = 100;
  std::optional<int> best;
  std::size_t most = 0;
  for (int row = 0; row < std::min(sheet.rows(), most_rows_above); ++row) {
    const auto columns = match_header(schema, sheet, row);
    const bool complete =
        std::ranges::all_of(std::span(columns).first(schema.required), &std::optional<int>::has_value);
    if (complete && matched(columns) > most) {
      best = row;
      most = matched(columns);
    }
  }
  return best;
}

void check_other_columns(const Schema& schema, const Sheet& sheet, int header, Diagnostics& diagnostics) {
  const auto columns = match_header(schema, sheet, header);
  Names known;
  for (const Names& names : schema.columns) known.push_back(names.front());
  for (int column = 0; column < sheet.columns(); ++column) {
    const std::string& text = sheet.text(header, column);
    const auto is_this = [&](std::optional<int> own) {
      return own && sheet.identity(header, *own) == sheet.identity(header, column);
    };
    const Heading heading = heading_of(text);
    if (text.empty() || std::ranges::any_of(columns, is_this) || heading == Heading::remark ||
        heading == Heading::number)
      continue;
    if (std::ranges::count(known, lower_ascii(text)) > 0)
      throw InputError(sheet.place(header, column), "the column " + quoted_text(text) + " stands twice");
    // A setting that went unread would change the meaning.
    if (near_miss(text, known) || schema.kind == Reserved::machines) {
      throw InputError(sheet.place(header, column), "unknown column " + quoted_text(text), did_you_mean(text, known));
    }
    diagnostics.push_back({Severity::warning, sheet.place(header, column),
                           fmt::format("the column {} is not read; the columns of {} are {}", quoted_text(text),
                                       schema.titles.front(), listed(known)),
                           "unread"});
  }
}

// Nothing above the header or beside the columns is read.
void refuse_strays(const Sheet& sheet, int header, const std::vector<std::optional<int>>& columns) {
  for (int column = 0; column < sheet.columns(); ++column) {
    const bool is_read =
        std::ranges::count(columns, column) > 0 || heading_of(sheet.text(header, column)) == Heading::remark;
    for (int row = 0; row < (is_read ? header : sheet.rows()); ++row) {
      const auto is_merged_in = [&](std::optional<int> own) {
        return row >= header && own && sheet.identity(row, *own) == sheet.identity(row, column);
      };
      if (std::ranges::none_of(columns, is_merged_in))
        refuse_stray_code({sheet.text(row, column), sheet.place(row, column)}, {});
    }
  }
}

}  // namespace

Text Record::operator[](std::string_view column) const {
  const auto cell = cells.find(column);
  return cell == cells.end() ? Text{{}, place} : cell->second;
}

Text Record::required(std::string_view column) const {
  Text cell = (*this)[column];
  if (cell.text.empty())
    throw InputError(cell.place, fmt::format("the row has no '{}'", column),
                     "fill it in, or start the row with ※ if it is a note");
  return cell;
}

std::optional<Reserved> reserved_by_name(std::string_view name) {
  const std::string whole = key_of(table_name(name));
  std::string_view key = whole;
  remove_suffix(key, {"一覧", "定義", "表"});
  for (const Schema& schema : schemas()) {
    if (std::ranges::any_of(schema.titles, [&](const std::string& title) { return key_of(title) == key; }))
      return schema.kind;
  }
  return std::nullopt;
}

std::optional<Reserved> reserved_kind(const Sheet& sheet) {
  const auto named = reserved_by_name(sheet.name());
  // Only the English names and 定数, 変数 ... are reserved outright; a machine may well be called 環境, or Actions.
  if (named && (*named == Reserved::legend || find_header(schema_of(*named), sheet) ||
                (*named != Reserved::actions && key_of(sheet.name()) == key_of(schema_of(*named).titles.front())))) {
    return named;
  }
  for (const Schema& schema : schemas()) {
    const auto header = find_header(schema, sheet);
    if (!header) continue;
    const auto columns = match_header(schema, sheet, *header);
    const std::string title = lower_ascii(sheet.name());
    const bool is_named_alike =
        near_miss(sheet.name(), schema.titles) ||
        std::ranges::any_of(schema.titles, [&](const std::string& own) { return contains(title, lower_ascii(own)); });
    const bool is_unmistakable =
        schema.required == 1 && matched(columns) >= 2 &&
        is_one_of(key_of(sheet.text(*header, columns[0].value_or(0))), {key_of(schema.columns[0][0]), "検査式"});
    if (is_named_alike || is_unmistakable) return schema.kind;
  }
  return std::nullopt;
}

bool is_header_of(Reserved kind, const Sheet& sheet, int row) {
  return matched(match_header(schema_of(kind), sheet, row)) >= 2;
}

std::vector<Record> read_records(Reserved kind, const Sheet& sheet, Diagnostics& diagnostics) {
  const Schema& schema = schema_of(kind);
  for (const Text& remark : sheet.remarks) {
    if (kind == Reserved::properties && sheet.rows() == 0 &&
        contains_any(lower_ascii(remark.text), {"always ", "never ", "reachable ", "eventually ", "leads to"})) {
      throw InputError(remark.place, "properties are read only from a table",
                       "write them under the header '| name | property |'");
    }
  }
  if (sheet.rows() == 0) return {};
  const auto header = find_header(schema, sheet);
  if (!header) {
    Names known;
    for (const Names& names : schema.columns) known.push_back(names.front());
    throw InputError(
        sheet.place(),
        fmt::format("{} is a reserved name, but this table has no header row for it", quoted_text(sheet.name())),
        "its columns are " + listed(known));
  }
  check_other_columns(schema, sheet, *header, diagnostics);
  const auto columns = match_header(schema, sheet, *header);
  refuse_strays(sheet, *header, columns);
  std::vector<Record> records;
  bool in_notes = false;
  for (int row = *header + 1; row < sheet.rows(); ++row) {
    Record record{{}, sheet.place(row, columns[0].value_or(0))};
    std::vector<int> filled;
    bool is_note = false;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto column = columns[i];
      if (!column) continue;
      Text cell = sheet.take(row, *column);
      is_note |= is_annotation(cell.text) && kind != Reserved::glossary;
      if (!cell.text.empty() && std::ranges::count(filled, sheet.identity(row, *column)) == 0)
        filled.push_back(sheet.identity(row, *column));
      record.cells[schema.columns[i].front()] = std::move(cell);
    }
    // A lone cell after a blank row is a remark, except where one cell is all that a row needs.
    const bool is_lone = filled.size() == 1 && (kind != Reserved::properties || record["property"].text.empty() ||
                                                !record["name"].text.empty());
    in_notes = is_lone && (in_notes || sheet.gap_before_row(row));
    if (!filled.empty() && !is_note && !in_notes && !is_header_of(kind, sheet, row))
      records.push_back(std::move(record));
  }
  return records;
}

}  // namespace hanrei::tables
