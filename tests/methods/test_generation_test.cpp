#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/command.hpp"
#include "harness/random_model.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

using Json = nlohmann::json;

struct Suite {
  Suite(const std::string& file, Arguments options) {
    options.insert(options.begin(), {"tests", file, "-o", folder.path("suite.json")});
    summary = ask(options)["/suite"];
    saved = Json::parse(folder.read("suite.json"));
    if (!saved["runs"].empty()) replayed = Json::parse(run({"replay", "--json", folder.path("suite.json"), file}).out);
  }

  // The places of the transitions that it claims, or that it says it cannot cover.
  [[nodiscard]] std::set<std::string> claimed() const {
    std::set<std::string> places;
    for (const Json& test : saved["runs"]) {
      for (const Json& target : test["covers"]) places.insert(place_of(target));
    }
    return places;
  }
  [[nodiscard]] Strings uncovered() const {
    Strings targets;
    for (const Json& target : saved["uncovered"]) targets.push_back(target["target"]);
    return targets;
  }
  static std::string place_of(const Json& item) {
    return item["line"].dump() + ":" + item.value("column", Json()).dump();
  }

  Scratch folder;
  std::string summary;
  Json saved;
  Json replayed;
};

class TestGeneration : public ::testing::Test {
 protected:
  Scratch folder;
  std::string design = folder.write(
      "d.md", table("Door", {" | Shut | Open | Gone", "push | [key == good] n = 1; send Log.note; beep -> Open | / | /",
                             "pull | / | [n == 1] n = 0 -> Shut<br>[n == 2] -> Gone | /", "knock | n = 0 | / | /"}) +
                  table("Log", {"event \\ state | S", "note | /"}) + table("Variables", {"name | type", "n | 0..2"}) +
                  table("Environment", {"name | values", "key | bad, good"}));
};

TEST_F(TestGeneration, ListsWhatCannotBeCovered) {
  EXPECT_THAT(Suite(design, {"--cover", "states"}).uncovered(), ElementsAre("Door: Gone"));
  const Suite transitions(design, {});
  EXPECT_EQ(transitions.summary, R"({"cases":1,"cover":"transitions","covered":4,"steps":4,"targets":5})");
  EXPECT_THAT(transitions.uncovered(), ElementsAre("Door: Open -> {pull [n == 2]} -> Gone"));
  // Five transitions and seven pairs, of which one each needs n == 2.
  EXPECT_THAT(Suite(design, {"--cover", "1-switch"}).summary,
              ::testing::AllOf(HasSubstr(R"("covered":10)"), HasSubstr(R"("targets":12)")));
}

TEST_F(TestGeneration, GivesStimulusEnvironmentOutputsAndState) {
  const Output output = run({"tests", design});
  EXPECT_THAT(
      output.out,
      HasSubstr("| T1 | 1 | Door | push |  | key = good | beep<br>Log ← note | Door!B2 | Open | 1 | [note] |\n"));
  EXPECT_THAT(output.out, HasSubstr("| Door!C3 | NOT COVERED"));
  EXPECT_THAT(output.errors, HasSubstr("covering 4 of 5 transitions"));
  EXPECT_THAT(run({"tests", design, "--language", "ja"}).out, HasSubstr("| テスト | 手順 |"));
}

TEST_F(TestGeneration, IsARegressionTestWhenReplayed) {
  const Suite suite(design, {});
  const Answer changed = ask({"replay", suite.folder.path("suite.json"),
                              folder.write("e.md", replace_all(folder.read("d.md"), "beep", "buzz"))});
  EXPECT_EQ(changed["/verdict"], "inconclusive");
  EXPECT_EQ(changed["/checks/0/reason"], "the run departs at step 1: it puts out 'buzz', not 'beep'");
}

TEST_F(TestGeneration, TakesEveryWayThroughAnAtomicSequence) {
  const Suite suite(
      folder.write("m.pml", "byte k\ninit { atomic { do :: k < 3 -> if :: k++ :: k = k + 1 fi :: else -> break od } }"),
      {"--cover", "pairs"});
  EXPECT_THAT(suite.uncovered(), IsEmpty());
  EXPECT_EQ(suite.replayed["verdict"], "holds");
}

TEST_F(TestGeneration, NeverGoesPastAFailedAssertion) {
  for (const std::string body : {"{ assert(y == 0); skip }", "{ atomic { skip; assert(y == 0); skip } }"}) {
    const std::string failing = folder.write("failing.pml", "byte y = 1\ninit " + body);
    EXPECT_THAT(Suite(failing, {}).claimed(), IsEmpty());
    const Suite suite(folder.write("passing.pml", "byte y = 0\ninit " + body), {});
    EXPECT_EQ(ask({"replay", suite.folder.path("suite.json"), failing}).summary(), "violated assertion");
    EXPECT_THAT(run({"run", failing}).out, ::testing::AllOf(HasSubstr("FAILS HERE"), Not(HasSubstr("     2  "))));
  }
}

TEST_F(TestGeneration, KeepsNamesAsText) {
  const std::string file = folder.write("M.csv", ",A,B\n@SUM(A1),-> B,/\n<img src=x>|_y_,/,-> A\n");
  EXPECT_THAT(run({"tests", file, "--to", "csv"}).out, HasSubstr("\"M\",\"'@SUM(A1)\""));
  EXPECT_THAT(run({"tests", file}).out, HasSubstr(R"(| \<img src=x>\|\_y_ |)"));
}

TEST_F(TestGeneration, DoesNotCallImpossibleWhatItDidNotFinishLookingFor) {
  const std::string file = folder.write("m.pml", "int x\nactive proctype p() { do :: x++ :: x == -1 -> break od }");
  const Answer answer = ask({"tests", file, "--time-limit", "0.2", "-o", folder.path("t.md")});
  EXPECT_EQ(answer["/verdict"], "inconclusive");
  EXPECT_THAT(folder.read("t.md"), HasSubstr("NOT COVERED: the search was not finished"));
}

TEST(RandomTests, ReplayAndCoverWhatTheyClaimWhichIsAllThatThePlainModelCan) {
  std::size_t steps = 0;
  for (unsigned seed = 0; seed < seeds_to_try(75); ++seed) {
    const RandomModel model(seed);
    SCOPED_TRACE(model.title);
    const std::string cover = seed % 2 == 0 ? "transitions" : "pairs";
    const Suite suite(model.file, {"--cover", cover});
    ASSERT_EQ(suite.uncovered(), Suite(model.file, {"--cover", cover, "--no-reduction"}).uncovered());
    if (suite.replayed.is_null()) continue;
    ASSERT_EQ(suite.replayed["verdict"], "holds") << suite.replayed;
    std::set<std::string> taken;
    bool has_rendezvous = false;
    for (const Json& test : suite.replayed["checks"]) {
      for (const Json& step : test["trace"]) {
        ++steps;
        has_rendezvous |= contains(step.value("notes", Json()).dump(), " takes ");
        if (!step["machine"].get<std::string>().starts_with("S")) taken.insert(Suite::place_of(step));
      }
    }
    // The receiver's part in a rendezvous is no step of its own.
    if (has_rendezvous) {
      ASSERT_TRUE(std::ranges::includes(suite.claimed(), taken));
    } else {
      ASSERT_EQ(suite.claimed(), taken);
    }
  }
  EXPECT_GE(steps, least_expected(1000));
}

// Here a step's cell tells its transition, so the pairs can be counted from the replayed steps alone.
TEST_F(TestGeneration, CoversAsManyPairsAsItClaims) {
  Strings rows{" | A | B | C"};
  for (const char* row : {"e | n = (n + 1) % 5 -> B | [n != 2] -> C | -> A",
                          "f | [n > 2] -> C | n = 0 -> A | [n == 1] -> B", "g | send W.x | send W.y | /"})
    rows.emplace_back(row);
  const Suite suite(folder.write("p.md", table("M", rows) + table("W", {" | P | Q", "x | -> Q | /", "y | / | -> P"}) +
                                             table("Variables", {"name | type", "n | 0..4"})),
                    {"--cover", "pairs"});
  std::set<std::string> met;
  for (const Json& test : suite.replayed["checks"]) {
    std::map<std::string, std::string> previous;
    for (const Json& step : test["trace"]) {
      const std::string cell = step["cell"];
      met.insert({cell, std::exchange(previous[step["machine"]], cell) + cell});
    }
  }
  EXPECT_GT(met.size(), 30);
  EXPECT_THAT(suite.summary, HasSubstr(R"("covered":)" + std::to_string(met.size()) + ","));
  EXPECT_THAT(suite.uncovered(), Not(IsEmpty()));
}

}  // namespace
}  // namespace hanrei::testing
