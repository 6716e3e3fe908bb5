#include "support/text.hpp"

#include "harness/command.hpp"
#include "support/diagnostic.hpp"
#include "support/suggestion.hpp"
#include "support/unicode.hpp"

namespace hanrei::testing {
namespace {

TEST(Decode, GivesUtf8WithPlainLineEnds) {
  EXPECT_EQ(decode("\xEF\xBB\xBFx\r\ny\rz", "utf-8"), "x\ny\nz");
  EXPECT_EQ(decode("\x91\xD2\x8B\x40\x87\x40", "cp932"), "待機①");
  EXPECT_EQ(decode(std::string_view("\xFF\xFEx\0", 4), "utf-16"), "x");
}

TEST(Decode, MarksBadBytesAndRefusesAnUnknownEncoding) {
  EXPECT_THAT(decode("\x91\xD2", "utf-8"), HasSubstr(std::string(replacement_character)));
  EXPECT_THAT(decode("a\xFF", "cp932"), HasSubstr(std::string(replacement_character)));
  EXPECT_THROW(decode("x", "klingon"), InputError);
}

TEST(Normalize, FoldsWidthAndDropsInvisibleCharacters) {
  EXPECT_EQ(normalize("ｘ\u200B＝\u3000１ﾋｰﾀｰ"), "x= 1ヒーター");
}

TEST(DisplayWidth, CountsKanjiAndKanaDouble) { EXPECT_EQ(display_width("ヒーター!C4"), 11); }

TEST(Printable, TakesOutEscapesAndLineBreaks) { EXPECT_EQ(printable("a\x1b[2J\nb" + to_utf8(0x202E)), "a [2J b "); }

TEST(NearMiss, FindsSlipsButNotOtherWords) {
  const Strings names{"Ready", "Receiver", "待機"};
  EXPECT_EQ(near_miss("Redy", names), "Ready");
  EXPECT_EQ(near_miss("reciever", names), "Receiver");
  EXPECT_EQ(near_miss("待期", names), "待機");
  EXPECT_EQ(near_miss("Red", names), std::nullopt);
}

TEST(Counted, GroupsDigits) {
  EXPECT_EQ(counted(1, "state"), "1 state");
  EXPECT_EQ(counted(1002003, "state"), "1,002,003 states");
}

}  // namespace
}  // namespace hanrei::testing
