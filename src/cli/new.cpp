#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/grid.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

using report::Grid;

std::vector<Grid> english_starter() {
  return {
      {"Kettle",
       {{"event \\ state", "Idle", "Heating"},
        {"start", "[water == enough] send Heater.on -> Heating", "/"},
        {"tick", "×", "[heat < LIMIT] heat = heat + 1\n[else] send Heater.off; heat = 0 -> Idle"},
        {"stop", "/", "send Heater.off; heat = 0 -> Idle"}},
       "A machine: states across, events down. A cell is \"[guard] action; action -> Next\", one alternative a "
       "line. \"/\" ignores the event, and \"×\" says that it cannot happen."},
      {"Heater",
       {{"event \\ state", "Off", "On"}, {"on", "-> On", "×"}, {"off", "×", "-> Off"}},
       "Another machine. Events that a cell sends wait in its queue; all others may come at any time."},
      {"Constants", {{"name", "value"}, {"LIMIT", "3"}}, "-D LIMIT=5 replaces a value."},
      {"Variables", {{"name", "type", "initial"}, {"heat", "0..LIMIT", "0"}}, "A type is bool, a range, or a list."},
      {"Environment", {{"name", "values"}, {"water", "low, enough"}}, "Each value is tried wherever one is read."},
      {"Properties",
       {{"name", "property"},
        {"cold when idle", "always Kettle == Idle implies heat == 0"},
        {"can boil", "reachable heat == LIMIT"},
        {"can be switched off", "always reachable Heater == Off"}},
       "always, never, reachable, always reachable, eventually, leads to, precedes, or ltl."}};
}

std::vector<Grid> japanese_starter() {
  return {{"ポット",
           {{"イベント \\ 状態", "待機", "加熱中"},
            {"開始", "[水位 == 十分] send ヒーター.入 -> 加熱中", "/"},
            {"経過", "×", "[温度 < 上限] 温度 = 温度 + 1\n[else] send ヒーター.切; 温度 = 0 -> 待機"},
            {"停止", "/", "send ヒーター.切; 温度 = 0 -> 待機"}},
           "状態機械です。横に状態、縦にイベントを並べます。セルは「[ガード] 動作; 動作 -> "
           "次の状態」で、1行が1つの分岐です。"
           "「/」は無視、「×」は起こり得ないことを表します。"},
          {"ヒーター",
           {{"イベント \\ 状態", "停止中", "通電中"}, {"入", "-> 通電中", "×"}, {"切", "×", "-> 停止中"}},
           "もう1つの状態機械です。セルから送られるイベントはキューに入り、それ以外はいつでも起こります。"},
          {"定数", {{"名前", "値"}, {"上限", "3"}}, "-D 上限=5 で値を置き換えられます。"},
          {"変数", {{"名前", "型", "初期値"}, {"温度", "0..上限", "0"}}, "型は bool、範囲、または値の並びです。"},
          {"外部環境", {{"名前", "値"}, {"水位", "不足, 十分"}}, "読まれるたびに、すべての値を試します。"},
          {"検査項目",
           {{"名前", "検査式"},
            {"待機中は冷めている", "always ポット == 待機 implies 温度 == 0"},
            {"沸騰できる", "reachable 温度 == 上限"},
            {"いつでも切れる", "always reachable ヒーター == 停止中"}},
           "always、never、reachable、always reachable、eventually、leads to、precedes、ltl が使えます。"}};
}

}  // namespace

void run_new(Job& job) {
  const std::filesystem::path file = job.options.output;
  const std::string extension = extension_of(file);
  if (!is_one_of(extension, {".xlsx", ".md"}))
    throw InputError({file}, "a new design is a workbook or Markdown", "end its name in .xlsx or .md");
  if (std::error_code ignored; std::filesystem::exists(std::filesystem::symlink_status(file, ignored)))
    throw InputError({file}, "the file is already there", "choose another name");
  const std::vector<Grid> starter =
      job.options.language == report::Language::japanese ? japanese_starter() : english_starter();
  if (extension == ".xlsx") {
    write_workbook(starter, file);
  } else {
    write_file(file, to_markdown(starter));
  }
  if (!job.options.json)
    job.console.out << fmt::format("Edit it, and then run: hanrei check {}\n", shell_word(file.string()));
}

}  // namespace hanrei::cli
