#include <fmt/format.h>

#include "fuzz/bundle.hpp"
#include "harness/command.hpp"
#include "support/budget.hpp"

// Each file in extremes/ has inputs that are as deep, long or large as a notation can be written. Its lines are:
//
//   in NAME TEXT       the file for the lines below; each puts its own text at the …
//   by COMMAND         what is run on it, until the next `in`; at first that is `lint`
//   limited N TEXT     it is refused as past a limit; or `refused` for another reason, or `accepted`
//
// In a text, ⏎ is a line end, and what stands between « and » is written N times. There § counts from 0, and ¶ from 1;
// elsewhere ¶ is N. Further files follow as in fuzz/bundle.hpp.
namespace hanrei::testing {
namespace {

std::string spelled_out(std::string_view text, std::int64_t times) {
  const std::string_view opening = "«";
  const std::string_view closing = "»";
  std::string result;
  for (std::size_t start = 0; (start = text.find(opening)) != std::string_view::npos;) {
    const std::size_t end = text.find(closing);
    const std::string_view part = text.substr(0, end).substr(start + opening.size());
    result += text.substr(0, start);
    for (std::int64_t i = 0; i < times; ++i)
      result += replace_all(replace_all(part, "§", std::to_string(i)), "¶", std::to_string(i + 1));
    text.remove_prefix(end + closing.size());
  }
  return replace_all(result.append(text), "¶", std::to_string(times));
}

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find(' '));
  line.remove_prefix(std::min(word.size() + 1, line.size()));
  return word;
}

// Past either cap, the program ends by a signal or as `inconclusive`.
Output run_under_caps(const std::string& command, std::string_view name, const std::string& text) {
  const Scratch folder;
  const auto files =
      fuzzing::files_in_bundle(replace_all(text, "⏎", "\n") + "\n", name, {".h", ".csp", ".xlsx", ".zip", ".jar"});
  return shell(folder, fmt::format("ulimit -t 20; ulimit -d 1000000; '{}' {} {} --json", HANREI_PROGRAM, command,
                                   fuzzing::write_bundle(files, folder.path()).front().filename().string()));
}

void expect_ending(const Output& output, std::string_view ending) {
  ASSERT_EQ(output.status, ending == "accepted" ? 0 : 2) << output.out.substr(0, 400);
  const Answer answer(output);
  if (ending == "accepted") return;
  if (ending == "limited") {
    EXPECT_THAT(answer.summary(), ::testing::ContainsRegex("limit|more than|too (deep|l)|at most|must be (from|1 to)"));
  }
  EXPECT_THAT(answer.each("/diagnostics", "file"), ::testing::Each(Not(IsEmpty())));
  for (const std::string& message : answer.each("/diagnostics", "message")) EXPECT_LT(message.size(), 1000);
}

class Extremes : public ::testing::TestWithParam<const char*> {};

TEST_P(Extremes, AreAcceptedOrRefusedWithAPlace) {
  const std::string list =
      read_file(fmt::format("{}/tests/system/extremes/{}.txt", HANREI_SOURCE, GetParam()), mebibyte);
  std::string_view name;
  std::string_view frame;
  std::string command;
  for (std::string_view line : split(trim(list), '\n')) {
    SCOPED_TRACE(line);
    const std::string_view word = take_word(line);
    if (word == "in") {
      name = take_word(line);
      frame = line;
      command = "lint";
    } else if (word == "by") {
      command = line;
    } else {
      const std::int64_t times = parse_integer(take_word(line)).value_or(0);
      expect_ending(run_under_caps(command, name, replace_all(frame, "…", spelled_out(line, times))), word);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Notations, Extremes, ::testing::Values("tables", "promela", "csp", "vdm", "eventb", "java"),
                         [](const auto& instance) { return instance.param; });

TEST(Archives, ThatUnpackPastALimitAreNotUnpacked) {
  const Scratch folder;
  const std::string spaces(65 * mebibyte, ' ');
  for (const auto& [archive, part] : {std::pair{"a.zip", "m.bum"}, std::pair{"a.jar", "A.class"}}) {
    fuzzing::write_bundle({{{fmt::format("{}/{}", archive, part), spaces}}}, folder.path());
    const Answer answer(shell(folder, fmt::format("'{}' lint {} --memory 60M --json", HANREI_PROGRAM, archive)));
    EXPECT_THAT(answer.summary(), HasSubstr("limit of 64 MiB"));
    EXPECT_THAT(answer["/diagnostics/0/file"] + answer.summary(), HasSubstr(part));
  }
}

TEST(SavedTraces, ThatNestWithoutEndAreRefused) {
  const Scratch folder;
  const std::string deep = repeated("[", 200'000) + repeated("]", 200'000);
  for (const char* member : {"version", "fair", "definitions", "expression", "settings", "runs"}) {
    folder.write("t.json", fmt::format(R"({{"format": "hanrei-trace", "version": 1, "{}": {}}})", member, deep));
    const Answer answer(
        shell(folder, "'" HANREI_PROGRAM "' replay t.json '" HANREI_SOURCE "/examples/microwave.md' --json"));
    EXPECT_EQ(answer["/diagnostics/0/file"], "t.json") << member;
  }
}

}  // namespace
}  // namespace hanrei::testing
