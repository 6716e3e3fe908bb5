#include <map>
#include <random>

#include "harness/command.hpp"
#include "harness/random_design.hpp"
#include "notations/tables/tables.hpp"

namespace hanrei::testing {
namespace {

TEST(RandomDesigns, GiveOneAnswerInterpretedAndCompiledOnOneThreadAndTwo) {
  std::map<std::string, unsigned> verdicts;
  for (unsigned seed = 0; seed < seeds_to_try(60); ++seed) {
    const std::string design = random_design(seed, seed % 3 == 0 ? Environments::tables : Environments::variables);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + design);
    const Scratch folder;
    const std::string file = folder.write("design.md", design);
    const auto answer = [&](const char* threads, const char* compile) {
      return ask({"check", file, "--keep-going", "--threads", threads, "--compile", compile});
    };
    const Answer plain = answer("1", "never");
    ASSERT_NE(plain["/verdict"], "error") << plain.summary();
    ++verdicts[plain["/verdict"]];
    for (const Answer& other : {answer("2", "never"), answer("2", "always")}) {
      for (const char* part : {"/states", "/transitions", "/checks", "/diagnostics"})
        ASSERT_EQ(other[part], plain[part]) << part;
    }
  }
  EXPECT_GE(verdicts["holds"], 10);
  EXPECT_GE(verdicts["violated"], 10);
}

// Each distinct fault, without the values in its message, which depend on the run that was found.
std::set<std::string> faults_of(const Answer& answer) {
  std::set<std::string> faults{answer["/checks/0/kind"] + answer["/checks/0/cell"]};
  const Strings cells = answer.each("/checks/0/more", "cell");
  const Strings kinds = answer.each("/checks/0/more", "kind");
  for (std::size_t i = 0; i < cells.size(); ++i) faults.insert(kinds[i] + cells[i]);
  return faults;
}

TEST(RandomDesigns, GiveTheSameVerdictsFoldedAndUnfolded) {
  unsigned folded_designs = 0;
  unsigned deadlocks = 0;
  for (unsigned seed = 0; seed < seeds_to_try(150); ++seed) {
    const std::string design = random_design(seed, Environments::tables);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + design);
    const Answer folded = check(design, {"--keep-going"});
    const Answer plain = check(design, {"--keep-going", "--no-reduction"});
    ASSERT_NE(plain["/verdict"], "error") << plain.summary();
    ASSERT_EQ(folded.each("/checks", "verdict"), plain.each("/checks", "verdict"));
    ASSERT_EQ(faults_of(folded), faults_of(plain));
    ASSERT_LE(std::stol(folded["/states"]), std::stol(plain["/states"]));
    folded_designs += folded.findings("folded").size();
    deadlocks += faults_of(folded).count("deadlock");
  }
  EXPECT_GE(folded_designs, 60);
  EXPECT_GE(deadlocks, 10);
}

using Changes = std::set<std::pair<engine::State, bool>>;

// What the steps of one label write, and whether they fail.
Changes effects_of(const engine::Model& model, const engine::State& state, engine::Label label,
                   const engine::Footprint& footprint) {
  Changes effects;
  model.for_each_step(state, [&](const engine::Step& step) {
    if (step.label != label) return;
    engine::State written = step.target;
    for (std::size_t i = 0; i < written.size(); ++i) {
      EXPECT_EQ((written[i] ^ state[i]) & ~footprint.writes[i], 0);
      written[i] &= footprint.writes[i];
    }
    effects.emplace(written, step.fault.has_value());
  });
  return effects;
}

// A step must do the same in two states that agree on its footprint.
TEST(RandomDesigns, KeepToTheirFootprints) {
  for (unsigned seed = 0; seed < seeds_to_try(30); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Scratch folder;
    const Budget budget;
    Diagnostics ignored;
    const auto model =
        tables::notation()
            .load({{folder.write("design.md", random_design(seed, Environments::variables))}}, budget, ignored)
            .model;
    const auto footprints = model->footprints();
    const engine::State start = model->initial_states().front();
    std::mt19937 random(seed);
    engine::State state = start;
    for (int i = 0; i < 100; ++i) {
      std::vector<engine::Step> steps;
      model->for_each_step(state, [&](const engine::Step& step) { steps.push_back(step); });
      if (steps.empty()) break;
      const engine::Step& step = steps[random() % steps.size()];
      const engine::Footprint& footprint = footprints[static_cast<std::size_t>(step.label)];
      engine::State mixed = state;
      for (std::size_t word = 0; word < mixed.size(); ++word)
        mixed[word] ^= (state[word] ^ start[word]) & ~(footprint.reads[word] | footprint.writes[word]);
      ASSERT_EQ(effects_of(*model, mixed, step.label, footprint), effects_of(*model, state, step.label, footprint));
      state = step.fault ? start : step.target;
    }
  }
}

}  // namespace
}  // namespace hanrei::testing
