#include <fmt/format.h>

#include <random>

#include "harness/diagram.hpp"
#include "harness/random_design.hpp"

namespace hanrei::testing {
namespace {

using Grid = std::vector<Strings>;

// A random machine, drawn in a random mixture of the habits that real tables have.
class Drawing {
 public:
  explicit Drawing(unsigned seed) : random_(seed) {
    states_ = first_few(one_of<Strings>({{"Idle", "Warming up", "Ready", "Fault"},
                                         {"S0", "S1", "S2", "S3"},
                                         {"State0", "State1", "State2", "State3"},
                                         {"待機", "運転中", "一時停止", "異常"}}));
    events_ = first_few(one_of<Strings>({{"push", "turn dial", "timeout", "reset"},
                                         {"E1", "E2", "E3", "E4"},
                                         {"ev0", "ev1", "ev2", "ev3"},
                                         {"押下", "タイマ満了", "取消", "検知"}}));
    if (states_[0] != "S0" && chance(40)) ids_ = one_of<Strings>({{"S01", "S02", "S03", "S04"}, {"①", "②", "③", "④"}});
    arrow_ = one_of<std::string>({"-> {}", "→{}", "{}", "{}に遷移", "→{}へ"});
    ignore_ = one_of<std::string>({"/", "―", "（―）", "なにもしない", "-", ""});
    has_prose_ = chance(50);
    two_rows_ = has_prose_ && chance(40);
    draw_matrix();
    if (chance(50)) transpose();
    decorate();
  }

  [[nodiscard]] SheetText sheet() const {
    SheetText text{"M"};
    for (const Strings& row : grid_) text.rows.push_back(fmt::format("{}", fmt::join(row, "|")));
    return text;
  }

  [[nodiscard]] Strings transitions() const {
    Strings sorted = transitions_;
    std::ranges::sort(sorted);
    return sorted;
  }

 private:
  bool chance(unsigned percent) { return random_() % 100 < percent; }

  template <typename T>
  T one_of(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }

  Strings first_few(Strings names) {
    names.resize(2 + (random_() % 3));
    return names;
  }

  std::string target(std::size_t state) {
    const bool by_id = !ids_.empty() && chance(60);
    const std::string name = !by_id ? states_[state] : chance(50) ? ids_[state] : ids_[state] + " " + states_[state];
    return fmt::format(fmt::runtime(arrow_), name);
  }

  // The upper and the lower half of a cell. The first event leads through all the states.
  std::pair<std::string, std::string> cell(std::size_t event, std::size_t state) {
    if (event > 0 && chance(40)) return {chance(30) ? "×" : ignore_, ""};
    const std::size_t next = event == 0 ? (state + 1) % states_.size() : random_() % states_.size();
    const std::string action =
        has_prose_ && (event == 0 || chance(60)) ? one_of<std::string>({"ring the bell", "表示を更新する"}) : "";
    transitions_.push_back(
        fmt::format("{} {}{} {}", states_[state], events_[event], action.empty() ? "" : " / " + action, states_[next]));
    if (two_rows_) return {action, target(next)};
    return {(action.empty() ? "" : "・" + action + "\n") + target(next), ""};
  }

  void draw_matrix() {
    const auto add_header = [&](const Strings& labels) {
      Strings& row = grid_.emplace_back(Strings{""});
      row.insert(row.end(), labels.begin(), labels.begin() + std::ssize(states_));
    };
    const bool ids_first = chance(50);
    if (!ids_.empty() && ids_first) add_header(ids_);
    add_header(states_);
    if (!ids_.empty() && !ids_first) add_header(ids_);
    for (std::size_t event = 0; event < events_.size(); ++event) {
      Strings upper{events_[event]};
      Strings lower{""};
      for (std::size_t state = 0; state < states_.size(); ++state)
        std::tie(upper.emplace_back(), lower.emplace_back()) = cell(event, state);
      grid_.push_back(upper);
      if (two_rows_) grid_.push_back(lower);
    }
  }

  void transpose() {
    Grid turned(grid_.front().size());
    for (const Strings& row : grid_) {
      for (std::size_t column = 0; column < row.size(); ++column) turned[column].push_back(row[column]);
    }
    grid_ = std::move(turned);
    is_transposed_ = true;
  }

  void decorate() {
    const std::size_t header = ids_.empty() || is_transposed_ ? 0 : 1;
    if (chance(60))
      grid_[header][0] = one_of<std::string>(
          {is_transposed_ ? "状態＼イベント" : "event \\ state", is_transposed_ ? "State" : "イベント"});
    if (ids_.empty() && chance(30)) {
      for (std::size_t row = 0; row < grid_.size(); ++row)
        grid_[row].insert(grid_[row].begin(), row > header ? std::to_string(row) : "No.");
    }
    if (chance(30)) {
      for (std::size_t row = 0; row < grid_.size(); ++row)
        grid_[row].emplace_back(row == header ? "備考" : row > header && chance(50) ? "要確認" : "");
    }
    if (chance(30)) grid_.insert(grid_.end(), {{}, {"凡例"}, {"×", "起こりえない"}});
    if (chance(50)) grid_.insert(grid_.begin(), {{"Controller design"}, {"作成者", "山田"}, {}});
  }

  std::mt19937 random_;
  Strings states_;
  Strings events_;
  Strings ids_;
  std::string arrow_;
  std::string ignore_;
  bool has_prose_ = false;
  bool two_rows_ = false;
  bool is_transposed_ = false;
  Grid grid_;
  Strings transitions_;
};

TEST(RandomLayouts, AreReadAsTheyWereDrawn) {
  for (unsigned seed = 0; seed < seeds_to_try(1000); ++seed) {
    const Drawing drawing(seed);
    EXPECT_EQ(read_sheets({drawing.sheet()}), drawing.transitions())
        << "seed " << seed << "\n"
        << fmt::format("{}", fmt::join(drawing.sheet().rows, "\n"));
  }
}

}  // namespace
}  // namespace hanrei::testing
