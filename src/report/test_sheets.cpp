#include "report/test_sheets.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace hanrei::report {
namespace {

constexpr std::size_t most_value_columns = 200;

std::string lines_of(const std::vector<std::string>& lines) { return fmt::format("{}", fmt::join(lines, "\n")); }

class CaseSheet {
 public:
  CaseSheet(const methods::TestSuite& suite, Language language) : is_japanese_(language == Language::japanese) {
    Grid::Row header = is_japanese_ ? Grid::Row{"テスト",       "手順",     "マシン",       "入力イベント",
                                                "内部イベント", "外部環境", "期待する出力", "場所"}
                                    : Grid::Row{"test",           "step",        "machine",         "stimulus",
                                                "internal event", "environment", "expected output", "place"};
    for (const methods::TestCase& test : suite.cases) {
      for (const engine::TraceStep& step : test.trace.steps) {
        for (const engine::Change& change : step.changes) {
          has_more_ |= columns_.size() == most_value_columns && !columns_.contains(change.name);
          if (columns_.size() < most_value_columns && columns_.try_emplace(change.name, columns_.size()).second)
            header.push_back(change.name);
        }
      }
    }
    if (has_more_) header.emplace_back(is_japanese_ ? "その他の変化" : "other changes");
    grid_ = {is_japanese_ ? "テストケース" : "Tests", {std::move(header)}};
    for (const methods::TestCase& test : suite.cases) add(test);
  }

  Grid take() && { return std::move(grid_); }

 private:
  void add(const methods::TestCase& test) {
    Grid::Row values(columns_.size());
    for (const auto& [name, value] : test.trace.initial) {
      if (const auto column = columns_.find(name); column != columns_.end()) values[column->second] = value;
    }
    add_row({test.name, "0", "", is_japanese_ ? "(初期状態)" : "(start)", "", "", "", ""}, values, {});
    for (std::size_t number = 0; number < test.trace.steps.size(); ++number) {
      const auto& [step, changes, fails] = test.trace.steps[number];
      std::vector<std::string> others;
      for (const engine::Change& change : changes) {
        if (const auto column = columns_.find(change.name); column != columns_.end()) {
          values[column->second] = change.to;
        } else if (change.is_of_value()) {
          others.push_back(change.name + " = " + change.to);
        }
      }
      std::vector<std::string> inputs;
      inputs.reserve(step.inputs.size());
      for (const auto& [name, value] : step.inputs) inputs.push_back(fmt::format("{} = {}", name, value));
      add_row(
          {test.name, std::to_string(number + 1), step.actor, step.is_stimulus ? step.event : "",
           step.is_stimulus ? "" : step.event, lines_of(inputs), lines_of(outputs_of(step)), short_place(step.place)},
          values, others);
    }
  }

  static std::vector<std::string> outputs_of(const engine::StepDescription& step) {
    std::vector<std::string> outputs = step.outputs;
    for (const auto& [queue, text] : step.sends) outputs.push_back(fmt::format("{} ← {}", queue, text));
    for (std::size_t i = 1; i < step.moves.size() && !step.handed_over.empty(); ++i)
      outputs.push_back(fmt::format("{} ← {}", step.moves[i].actor, step.handed_over));
    return outputs;
  }

  void add_row(Grid::Row row, const Grid::Row& values, const std::vector<std::string>& others) {
    row.insert(row.end(), values.begin(), values.end());
    if (has_more_) row.push_back(lines_of(others));
    grid_.rows.push_back(std::move(row));
  }

  bool is_japanese_;
  std::unordered_map<std::string, std::size_t> columns_;
  bool has_more_ = false;
  Grid grid_;
};

Grid coverage_sheet(const methods::TestSuite& suite, Language language) {
  const bool is_japanese = language == Language::japanese;
  Grid grid =
      is_japanese ? Grid{"網羅", {{"対象", "場所", "テスト"}}} : Grid{"Coverage", {{"target", "place", "covered by"}}};
  const auto add = [&](std::size_t target, const std::string& outcome) {
    grid.rows.push_back({suite.targets[target].text, short_place(suite.targets[target].place), outcome});
  };
  for (const std::size_t target : suite.uncovered) {
    add(target,
        suite.limit
            ? (is_japanese ? "未網羅: 探索が完了していません" : "NOT COVERED: the search was not finished")
            : (is_japanese ? "未網羅: 誤りなしには到達できません" : "NOT COVERED: no run gets there without a fault"));
  }
  for (const methods::TestCase& test : suite.cases) {
    for (const std::size_t target : test.covers) add(target, test.name);
  }
  return grid;
}

}  // namespace

std::vector<Grid> test_sheets(const methods::TestSuite& suite, Language language) {
  std::vector<Grid> grids;
  grids.push_back(CaseSheet(suite, language).take());
  grids.push_back(coverage_sheet(suite, language));
  return grids;
}

}  // namespace hanrei::report
