#include "harness/diagram.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

Strings door() { return {"Locked unlock Shut", "Open close Shut", "Shut lock Locked", "Shut open Open"}; }

struct Layout {
  const char* name;
  Strings rows;
  Strings merges;
};

class DoorLayouts : public ::testing::TestWithParam<Layout> {};

TEST_P(DoorLayouts, GiveTheSameMachine) {
  EXPECT_EQ(read_sheets({{"Door", GetParam().rows, GetParam().merges}}), door());
}

INSTANTIATE_TEST_SUITE_P(
    , DoorLayouts,
    ::testing::Values(
        Layout{"Across",
               {"event \\ state|Shut|Open|Locked", "open|-> Open|/|×", "close|/|-> Shut|/", "lock|-> Locked|×|/",
                "unlock|/|/|-> Shut"}},
        Layout{"DownWithBareTargets",
               {"|open|close|lock|unlock", "Shut|Open||Locked|", "Open||Shut||", "Locked||||Shut"}},
        Layout{"CornerThatMisleads",
               {"event \\ state|open|close|lock|unlock", "Shut|→Open|―|→Locked|―", "Open|N/A|→Shut|x|✕",
                "Locked|（―）|-|なにもしない|→Shut"}},
        Layout{"TitleNumbersAndLegend",
               {"Door control, rev. 3", "Author|Sato|Date|2026-04-01", "", "|No.|*Door*|Shut|Open|Locked|備考",
                "|1|open|Open|0|0|A -> B", "|2|close|0|Shut|0", "|3|lock|Locked*|0|0", "||unlock|0|0|Shut", "",
                "||Legend", "||0|no change", "||-> X|go to X"},
               {"A1:F1"}},
        Layout{"BlankRowsAndColumnsInside",
               {"|Shut|Open||Locked", "open|-> Open", "", "close||-> Shut", "", "", "lock|-> Locked",
                "unlock||||-> Shut", "", "Checked on Monday"}},
        Layout{"RepeatedHeaderAndDividers",
               {"event \\ state|Shut|Open|Locked", "Handle", "open|-> Open", "close||-> Shut", "", "Key",
                "event \\ state|Shut|Open|Locked", "lock|-> Locked", "unlock|||-> Shut"},
               {"A2:D2", "A6:D6"}},
        Layout{
            "IdsAboveNames",
            {"状態|①|②|③", "要因|Shut|Open|Locked", "open|→②", "close||→①", "lock|→③ Locked", "unlock|||→①\n　Shutへ"}},
        Layout{"IdsBesideNames",
               {"||open|close|lock|unlock", "S01|Shut|→S02 Open状態へ||S03|", "S02|Open||Shutに遷移||",
                "S03|Locked||||Ｓ０１へ遷移"}},
        Layout{"IdsInsideLabels",
               {"|S0 Shut|S1 Open|S2 Locked", "open|→S1", "close||→Shut", "lock|→S2 Locked", "unlock|||→S0"}},
        Layout{"BandsBesideAnEmptyCorner",
               {"||アクション", "||open|close|lock|unlock", "状態|Shut：closed|Openに遷移||Lockedに遷移",
                "|Open：ajar||Shutに遷移", "|Locked：bolted||||Shutに遷移"},
               {"A1:B2", "C1:E1", "A3:A5"}},
        Layout{
            "GroupedEvents",
            {"||Shut|Open|Locked", "Handle|open|-> Open", "|close||-> Shut", "Key|lock|-> Locked", "|unlock|||-> Shut"},
            {"A2:A3", "A4:A5"}},
        Layout{"DrawnOverNarrowCells",
               {"||Shut||Open||Locked", "open||-> Open", "", "close||||-> Shut", "", "lock||-> Locked", "",
                "unlock||||||-> Shut"},
               {"C1:D1", "E1:F1", "A2:B3", "C2:D3", "A4:B5", "E4:F5", "A6:B7", "C6:D7"}},
        Layout{"OneTransitionARow",
               {"Next state|Event|Notes|Current state", "Open|open|easy|Shut", "→ Locked|lock", "Shut|close||Open", "",
                "Shut|unlock||Locked", "×|open"}},
        Layout{"OneTransitionARowInJapanese",
               {"ドア", "今の状態|イベント|次の状態|ガード条件|アクション", "Shut|open|Open|なし|-",
                "|lock|Locked|―|なし", "Open|close|Shut", "Locked|unlock|Shut"},
               {"A3:A4"}},
        Layout{"StateByNextState",
               {"State \\ Next state|Shut|Open|Locked", "Shut|-|open|lock", "Open|close|-|-", "Locked|unlock|-|-"}}),
    [](const auto& info) { return info.param.name; });

TEST(Containers, GiveTheSameMachine) {
  const std::string rows =
      "event \\ state,Shut,Open,Locked\nopen,-> Open\nclose,,\"-> Shut\"\nlock, -> Locked ,,\nunlock,,,-> Shut";
  EXPECT_EQ(read_text("Door.csv", rows), door());
  EXPECT_EQ(read_text("Door.CSV",
                      "\xEF\xBB\xBF"
                      "Doors, and how they work;;;\r\n\r\n" +
                          replace_all(replace_all(rows, ",", ";"), "\n", ";\r\n")),
            door());
  EXPECT_EQ(read_text("Door.csv", "sep=;\n" + replace_all(rows, ",", ";")), door());
  EXPECT_EQ(read_text("Door.tsv", replace_all(rows, ",", "\t")), door());
  EXPECT_EQ(read_text("d.md",
                      "Door\n====\nSome text | with a bar.\n\n```\n| a | b |\n| - | - |\n| c | -> nowhere "
                      "|\n```\n<!--\n| x | y | z |\n-->\n"
                      "e | **Shut** | Open | Locked\n:-: | --- | --: | ---\n`open` | -&gt; Open | - | -\n- | - | - | "
                      "-\nclose | ~~-> Locked~~ | -> **Shut** |\n\n"
                      "| lock | -> `Locked` | | |\n| unlock | | | -> Shut <!-- why --> |\n"),
            door());
}

TEST(Containers, DecodeTheEncodingThatIsNamed) {
  const std::string cp932 = ",\x91\xD2\x8B\x40\ngo,-> \x91\xD2\x8B\x40\n";
  EXPECT_THAT(read_text("M.csv", cp932, {"--encoding", "cp932"}), ElementsAre("待機 go 待機"));
  EXPECT_THAT(read_text("M.csv", cp932), ElementsAre(HasSubstr("--encoding")));
  EXPECT_THAT(read_text("d.md", "Caf\xE9 is only prose.\n\n" + table("M", {" | A", "go | -> A"})),
              ElementsAre("A go A"));
}

TEST(Workbook, ReadsWhatExcelShows) {
  const std::string strings =
      "<si><t>待機</t><rPh><t>タイキ</t></rPh></si><si><r><t>-></t></r><r><t> "
      "</t></r><r><rPr><strike/></rPr><t>old</t></r><r><t>待機</t></r></si>";
  EXPECT_THAT(read_sheets({{"M",
                            {R"(|<t="s"><v>0</v>|<><v>2.0</v>)", R"(go|<t="str"><f>A9</f><v>beep_x000D_
→2</v>|<t="s"><v>1</v>)",
                             R"(stop|<s="1" t="inlineStr"><is><t>-> 2</t></is>)"}}},
                          strings),
              ElementsAre("2 go 待機", "待機 go / beep 2"));
}

Strings read_cell(const std::string& cell) {
  Strings found =
      read_sheets({{"M", {"|A|B|C", "e|" + cell, "f||→A|→A"}}, {"Variables", {"name|type", "x|0..9", "y|0..9"}}});
  std::erase_if(found, [](const std::string& transition) { return contains(transition, " f "); });
  return found;
}

TEST(Cell, InThePlainFormHasOneAlternativeALine) {
  EXPECT_THAT(read_cell("-> B\n-> C"), ElementsAre("A e B", "A e C"));
  EXPECT_THAT(read_cell("x = 1\n-> C"), ElementsAre("A e / x = 1 A", "A e C"));
  EXPECT_THAT(read_cell("x = 1\nx = 2 -> C"), ElementsAre("A e / x = 1 A", "A e / x = 2 C"));
  EXPECT_THAT(read_cell("-> C\nx = 1"), ElementsAre("A e / x = 1 A", "A e C"));
  EXPECT_THAT(read_cell("[x == 0] x = 1\ny = 1 -> B\n[else] -> C"),
              ElementsAre("A e / y = 1 B", "A e [else] C", "A e [x == 0] / x = 1 A"));
  EXPECT_THAT(read_cell("[x == 0]\n[x == 1] -> B"), ElementsAre("A e [x == 0] A", "A e [x == 1] B"));
  EXPECT_THAT(read_cell("x = 1\n[x == 1] -> B"), ElementsAre("A e / x = 1 A", "A e [x == 1] B"));
  EXPECT_THAT(read_cell("beep\n[x == 1] -> B\nflash -> C"),
              ElementsAre("A e / beep A", "A e / flash C", "A e [x == 1] B"));
  EXPECT_THAT(read_cell("/\n-> B"), ElementsAre("A e B"));
}

TEST(Cell, RunsOnWhereItSaysSo) {
  for (const char* cell :
       {"x = 1;\ny = 2 -> B", "x = 1\n  y = 2\n  -> B", "・x = 1\n・y = 2\n→B", "x = 1\ny = 2\nBに遷移",
        "B\n- x = 1\n- y = 2", "→x = 1\n→y = 2\n→B", "x = 1; y = 2 / B", "→ B; x = 1; y = 2", "x = 1; y = 2 –> B (why)",
        "x = 1; y = 2\n次状態：B", "B / x = 1; y = 2", "ｘ　＝　１；ｙ　＝　２　→　Ｂ // why"}) {
    EXPECT_THAT(read_cell(cell), ElementsAre("A e / x = 1; y = 2 B")) << cell;
  }
}

TEST(Cell, InProseHasGuardsOverTheirLines) {
  EXPECT_THAT(read_cell("【水ありの場合】\n→点火\n→B\n【上記以外】\n→ブザー鳴動"),
              ElementsAre("A e [else] / ブザー鳴動 A", "A e [水あり] / 点火 B"));
  EXPECT_THAT(read_cell("水ありなら→B\n水なしなら、警告してCに遷移"),
              ElementsAre("A e [水あり] B", "A e [水なし] / 警告 C"));
  EXPECT_THAT(read_cell("計算する\n　エラーなら\n　　表示を消す\n　　Cに遷移\n表示する\nAのまま"),
              ElementsAre("A e [else] / 計算する; 表示する A", "A e [エラー] / 計算する; 表示を消す C"));
  EXPECT_THAT(read_cell("[warm]\n  [wet] -> B\n  [else] -> C"),
              ElementsAre("A e [warm and else] C", "A e [warm and wet] B"));
  EXPECT_THAT(read_cell("B/C"), ElementsAre("A e B", "A e C"));
}

TEST(Event, SpansRowsOfActionsAndTargets) {
  EXPECT_THAT(read_sheets({{"M",
                            {"|A|B", "e|・点火|【雨の場合】\n・傘", "|→B|【夜の場合】\n→A", "f|・何もしない", "|→B"},
                            {"A2:A3", "A4:A5"}}}),
              ElementsAre("A e / 点火 B", "A f B", "B e [雨 and 夜] / 傘 A"));
}

TEST(Event, MayBeStackedBesideOneThatHasGuardRows) {
  const Strings expected{"A e / beep B", "B f [else] A", "B f [rain] B"};
  EXPECT_EQ(read_sheets({{"M", {"|A|B", "e|beep|-", "|B|-", "f|-|[rain]\nB", "|-|[else]\nA"}}}), expected);
  EXPECT_EQ(read_sheets({{"M", {"|e||f", "A|beep|B|-", "B|-||[rain]\nB|[else]\nA"}}}), expected);
}

TEST(Event, MayHaveTheNameOfAHeading) {
  EXPECT_THAT(read_sheets({{"M", {"state \\ event|input|legend|comment", "A|-> B|/|/", "B|/|-> A|-> B"}}}),
              ElementsAre("A input B", "B comment B", "B legend A"));
}

TEST(Cell, MayRepeatItsNeighbour) {
  EXPECT_THAT(read_sheets({{"M", {"|A|B", "e|-> B|同左", "f|〃|/"}}}), ElementsAre("A e B", "A f B", "B e B"));
}

TEST(Event, SpansRowsWithAGuardEach) {
  const Strings expected{"A e [else] A", "A e [rain] / hide A", "A e [wind] B", "B e [rain] A"};
  EXPECT_EQ(read_sheets({{"M", {"|A|B", "e|[rain] hide|[rain] -> A", "|[wind] -> B", "|[else] -> A"}, {"A2:A4"}}}),
            expected);
  EXPECT_EQ(read_sheets({{"M", {"event|guard|A|B", "e|rain|hide|-> A", "|wind|-> B", "|else|-> A"}}}), expected);
  EXPECT_EQ(read_sheets({{"M", {"|A|B", "e [rain]|hide|-> A", "e [wind]|-> B", "e [else]|-> A"}}}), expected);
}

TEST(Headers, NestStatesByMergesOrByBlanks) {
  const Strings rows{"|状態", "|Off|On", "|―|Idle|Busy", "イベント|S0|S1|S2", "entry||lamp", "e|→On|→S2|→S0\n　Offへ"};
  const Strings expected{"Busy e Off", "Idle e Busy", "Off e Idle"};
  EXPECT_EQ(read_sheets({{"M", rows, {"B1:D1", "C2:D2", "C5:D5"}}}), expected);
  EXPECT_EQ(read_text("M.csv", ",Off,On,\n,,Idle,Busy\ne,-> On,-> Busy,-> Off\n"), expected);
  EXPECT_EQ(read_text("M.csv", "state,,e\nOff,,-> On\nOn,Idle,-> Busy\n,Busy,-> Off\n"), expected);
  EXPECT_EQ(read_text("M.csv", "state,event,next\nOff,e,On\nOn.Idle,e,On.Busy\nOn.Busy,e,Off\n"), expected);
}

TEST(Headers, MayRepeatAChildsNameUnderEachParent) {
  EXPECT_THAT(read_sheets({{"M",
                            {"event \\ state|Heat||Cool", "|Lo|Hi|Lo|Hi", "up|-> Hi|/|-> Hi|-> Heat"},
                            {"A1:A2", "B1:C1", "D1:E1"}}}),
              ElementsAre("Hi up Lo", "Lo up Hi", "Lo up Hi"));
}

TEST(Sheet, MayHoldSeveralTitledTables) {
  EXPECT_THAT(read_sheets({{"M", {"event \\ state|A", "e|-> A", "", "N", "event \\ state|P", "f|-> P"}}}),
              ElementsAre("A e A", "P f P"));
  EXPECT_THAT(read_sheets({{"All",
                            {"Left", "event \\ state|A", "e|send Right.e; x = 1", "", "Right", "event \\ state|A",
                             "e|-> A", "", "変数", "名前|型", "x|0..1"}}}),
              ElementsAre("A e / send Right.e; x = 1 A", "A e A"));
}

TEST(Sheet, OfNotesIsSkipped) {
  EXPECT_THAT(read_sheets({{"表紙", {"", "|設計書"}},
                           {"履歴", {"版|日付|内容", "1|4/1|新規", "2|5/1|A→Bに変更"}},
                           {"確認", {"|試験1|試験2", "機能A|○|×", "機能B|-|○"}},
                           {"M", {"|A", "e|-> A"}}}),
              ElementsAre("A e A"));
}

TEST(Legend, OverridesTheUsualMarks) {
  const auto with_legend = [](const std::string& cell, const std::string& legend) {
    return check(table("M", {"event \\ state | A", "go | send M.e", "e | " + cell}) + legend).summary();
  };
  EXPECT_EQ(with_legend("-", ""), "holds 3");
  EXPECT_EQ(with_legend("× (see 4.2)", ""), "violated impossible-event");
  EXPECT_EQ(with_legend("-", "凡例：/ 無視、- 発生しない\n"), "violated impossible-event");
  EXPECT_EQ(with_legend("-", table("Legend", {"mark | meaning", "- | must not be ignored"})),
            "violated impossible-event");
  EXPECT_EQ(with_legend("―", "Legend: - = illegal, / = ignore\n"), "violated impossible-event");
  EXPECT_EQ(with_legend("", table("凡例", {"記号 | 意味", "空欄 | 何もしない"})), "holds 3");
  EXPECT_EQ(with_legend("△", table("Legend", {"mark | meaning", "△ | cannot happen"})), "violated impossible-event");
}

TEST(InitialState, IsTheFirstUnlessAnotherIsNamed) {
  const auto start_of = [](const std::string& design) {
    return check(design + table("Properties", {"property", "always false"}))["/checks/1/initial/M"];
  };
  EXPECT_EQ(start_of(table("M", {" | A | B", "e | -> B | -> A"})), "A");
  EXPECT_EQ(start_of(table("M", {" | A | B", "e | -> B | -> A"}) + "初期状態：B\n"), "B");
  EXPECT_EQ(start_of(table("M", {" | A | B (initial)", "e | -> B | -> A"})), "B");
  EXPECT_EQ(start_of(table("M", {" | A | B", "e | -> B | -> A"}) + table("Machines", {"machine | initial", "M | B"})),
            "B");
  EXPECT_EQ(check(table("M", {" | open | close", "[*] | Started | N/A", "Started | N/A | [*]"})).summary(), "holds 3");
}

TEST(Glossary, GivesProseItsMeaning) {
  const std::string design = table("変数", {"名前 | 型 | 初期値", "水量 | 0..2 | 2"}) +
                             table("ポット", {" | 待機", "給湯 | 【水ありの場合】→ お湯を出す"});
  EXPECT_EQ(check(design).summary(), "holds 1");
  EXPECT_THAT(check(design).findings("prose-guard"), ElementsAre(HasSubstr("水あり")));
  EXPECT_EQ(check(design + table("用語", {"語句 | 意味", "お湯を出す | 水量 = 水量 - 1"})).summary(),
            "violated runtime-error");
  const Answer answer = check(design + table("用語", {"語句 | 意味", "お湯を出す | 減らす", "減らす | 水量--",
                                                      "水あり | not 空", "空 | 水量 == 0", "水有り | true"}));
  EXPECT_EQ(answer.summary(), "violated deadlock");
  EXPECT_THAT(answer.findings("unused-phrase"), ElementsAre(HasSubstr("水有り")));
}

TEST(Names, MayHoldSpacesAndMarkup) {
  const std::string design =
      table("2.1 **Door Lock** state table",
            {" | Wide Open | Shut", "push hard | send Door Lock.click; open count += 1 -> Shut | /", "click | × | /"}) +
      table("Variables", {"name | type", "open count | 0..1"}) +
      table("Machines", {"machine | final", "Door Lock | Shut"}) +
      table("Properties", {"name | property", "p | always Door Lock == Wide Open || open count*open count*1 == 1"});
  EXPECT_EQ(check(design).summary(), "holds 3");
}

}  // namespace
}  // namespace hanrei::testing
