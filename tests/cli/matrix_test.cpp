// Holds the program to the tables of docs/command-line.md, with one small tank in each notation.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "cli/applicability.hpp"
#include "cli/notations.hpp"
#include "harness/command.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

const std::string tanks = HANREI_SOURCE "/tests/cli/tanks/";

// In the order of the columns of the first table. Each has a fault until N is 9, on the runs that meet `condition`.
struct Tank {
  std::string notation;  // as the second table calls it
  Arguments input;
  std::string target;
  std::string condition;
  Arguments scenario;
};

const std::vector<Tank> all_tanks{{"tables", {tanks + "states.md"}, "promela", "n == 2"},
                                  {"tables", {tanks + "rules.md"}, "promela", "n == 2"},
                                  {"Promela", {tanks + "tank.pml"}, "hoa", "n == 2"},
                                  {"CSPm", {tanks + "tank.csp"}, "dot", "level2"},
                                  {"Java", {tanks + "Tank.java"}, "dot", "n == 1"},
                                  {"VDM", {tanks + "tank.vdmpp"}, "java", "Tank`n = 0", {"-e", "Tank`twice()"}},
                                  {"Event-B", {tanks + "tank.eventb"}, "eventb", "n = 2"},
                                  {"code", {tanks + "rules.md", "--code", tanks + "Tank.java"}, "dot", "n == 2"}};

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Strings parts_of_cell(std::string_view cell, char separator) {
  Strings parts;
  for (const std::string_view part : split(cell, separator)) parts.push_back(replace_all(trim(part), "`", ""));
  return parts;
}

std::vector<Strings> documented(const std::string& header) {
  const std::string page = read_file(HANREI_SOURCE "/docs/command-line.md", mebibyte);
  const std::size_t start = page.find(header);
  std::vector<Strings> rows;
  for (const std::string_view line :
       split(std::string_view(page).substr(start, page.find("\n\n", start) - start), '\n'))
    rows.push_back(parts_of_cell(line.substr(1), '|'));
  return {rows.begin() + 2, rows.end()};
}

const std::vector<Strings>& command_rows() {
  static const std::vector<Strings> rows = documented("| command | state tables");
  return rows;
}

// Why the line is refused before any work is done. Empty if it is not.
std::string refusal_of(const Arguments& line) {
  try {
    const auto options = std::get<cli::Options>(cli::parse_options(line));
    cli::refuse_what_does_not_apply(options, cli::notation_for(options));
    return {};
  } catch (const InputError& error) {
    return error.what();
  }
}

// The least that the command needs, so that the option is the only thing in question.
Arguments line_for(const std::string& command, const Tank& tank, const std::string& option = "") {
  Arguments line{command};
  if (command == "replay") line.emplace_back("trace.json");
  line = line + tank.input;
  if (command == "export" && option != "--to") line = line + Arguments{"--to", tank.target};
  if (is_one_of(command, {"check", "replay"}) && option != "-e") line = line + tank.scenario;
  if (is_one_of(command, {"check", "replay"}) && tank.notation == "VDM" && option == "--allow-races")
    line.emplace_back("--via-java");
  if (command == "run" && tank.notation == "Java" && option != "--step") line.emplace_back("--step");
  return line;
}

Arguments use_of(const std::string& written, const std::string& command, const Tank& tank) {
  static const std::map<std::string, std::string> values{{"--notation", "tables"}, {"--memory", "2G"},
                                                         {"--compile", "never"},   {"--cover", "states"},
                                                         {"--language", "ja"},     {"--release", "classic"}};
  Arguments use = parts_of_cell(written, ' ');
  if (use.size() > 1) use[1] = values.contains(use[0]) ? values.at(use[0]) : "2";
  if (use[0] == "--to") use[1] = command == "export" ? tank.target : "md";
  if (use[0] == "--notation" && tank.notation != "code")
    use[1] = tank.notation == "CSPm" ? "csp" : replace_all(tank.notation, "-", "");
  return use;
}

bool is_among(const std::string& cell, const std::string& name) {
  if (cell.starts_with("all")) return !cell.ends_with(" but " + name);
  return std::ranges::count(parts_of_cell(cell, ','), name) > 0;
}

TEST(Matrix, HasEveryCommandAndOption) {
  std::set<std::string> commands;
  std::set<std::string> options{"--help"};
  for (const Strings& row : command_rows()) commands.insert(row[0]);
  for (const Strings& row : documented("| option | commands")) {
    for (const std::string& written : parts_of_cell(row[0], ',')) options.insert(parts_of_cell(written, ' ')[0]);
  }
  for (const cli::CommandHelp& command : cli::describe_commands()) {
    if (is_one_of(command.name, {"new", "doctor", "completion", "manual"})) continue;
    EXPECT_TRUE(commands.contains(command.name)) << command.name;
    for (const cli::OptionHelp& option : command.options)
      EXPECT_TRUE(option.names.empty() || options.contains(option.names.back())) << option.names.back();
  }
}

TEST(Matrix, SaysWhichCommandsApply) {
  for (const Strings& row : command_rows()) {
    for (std::size_t i = 0; i < all_tanks.size(); ++i) {
      // It always has code, and says so itself if none is named.
      if (row[0] == "conform" && all_tanks[i].notation == "tables") continue;
      const std::string refusal = refusal_of(line_for(row[0], all_tanks[i]));
      EXPECT_TRUE(row[i + 1] == "-" ? contains(refusal, " does not apply to ") : refusal.empty())
          << row[0] << " on " << all_tanks[i].notation << ": " << refusal;
    }
  }
}

TEST(Matrix, SaysWhichOptionsApply) {
  std::map<std::string, std::vector<Strings>> rows_of;
  for (const Strings& row : documented("| option | commands")) {
    for (const std::string& written : parts_of_cell(row[0], ',')) rows_of[written].push_back(row);
  }
  rows_of.erase("--code PATH");  // it changes the notation, and has a column of its own
  for (const Strings& cells : command_rows()) {
    for (std::size_t i = 1; i < all_tanks.size(); ++i) {
      const std::string& command = cells[0];
      const Tank& tank = all_tanks[i];
      for (const auto& [written, rows] : cells[i + 1] == "-" ? decltype(rows_of){} : rows_of) {
        const Arguments use = use_of(written, command, tank);
        const std::string refusal = refusal_of(line_for(command, tank, use[0]) + use);
        const bool applies = std::ranges::any_of(
            rows, [&](const Strings& row) { return is_among(row[1], command) && is_among(row[2], tank.notation); });
        EXPECT_TRUE(applies ? refusal.empty() : contains(refusal, " does not apply to "))
            << command << " " << written << " on " << tank.notation << ": " << refusal;
      }
    }
  }
}

class EachTank : public ::testing::TestWithParam<std::size_t> {
 protected:
  [[nodiscard]] Arguments outputs() const {
    return {"--report", folder.path("out.html"), "--junit", folder.path("out.xml")};
  }
  static std::string cell(const std::string& command) {
    return (*std::ranges::find(command_rows(), command, [](const Strings& row) { return row[0]; }))[GetParam() + 1];
  }

  const Tank& tank = all_tanks[GetParam()];
  const Arguments search = line_for(tank.notation == "code" ? "conform" : "check", tank);
  Scratch folder;
};

TEST_P(EachTank, IsCheckedNarrowedReportedAndReplayed) {
  const std::string trace = folder.path("trace.json");
  ASSERT_EQ(ask(search + outputs() + Arguments{"--trace", trace})["/verdict"], "violated");
  EXPECT_THAT(folder.read("out.xml"), HasSubstr("<failure"));
  EXPECT_THAT(folder.read("out.html"), HasSubstr(tank.notation == "Promela" ? "n++" : "fill"));
  EXPECT_EQ(ask(search + Arguments{"-D", "N=9"})["/verdict"], "holds");
  EXPECT_THAT(ask(search + Arguments{"--avoid", tank.condition})["/verdict"],
              ::testing::AnyOf("holds", "inconclusive"));
  EXPECT_EQ(ask(search + Arguments{"--through", tank.condition})["/verdict"], "violated");
  for (const char* option : {"--no-reduction", "--keep-going"}) {
    EXPECT_EQ(ask(search + Arguments{option, "--trace", trace})["/verdict"], "violated") << option;
    EXPECT_EQ(ask({"replay", trace, tank.input[0]})["/checks/0/reason"], "the fault is still there") << option;
  }
  const Answer mended = ask(Arguments{"replay", trace, tank.input[0], "-D", "N=9"} + outputs());
  EXPECT_THAT(mended["/checks/0/reason"], HasSubstr("the fault is gone"));
  EXPECT_THAT(folder.read("out.xml"), Not(HasSubstr("<failure")));
}

TEST_P(EachTank, IsLintedEvaluatedTestedAndExported) {
  EXPECT_EQ(ask(line_for("lint", tank) + outputs())["/verdict"], "holds");
  EXPECT_THAT(folder.read("out.xml"), HasSubstr("tests=\"1\""));
  EXPECT_EQ(ask(Arguments{"run", "-e", "1 + 2", "-D", "N=9"} + tank.input)["/value"], "3");
  if (cell("tests") != "-") {
    EXPECT_EQ(
        ask(line_for("tests", tank) + Arguments{"-o", folder.path("tests.json"), "-D", "N=9"} + outputs())["/verdict"],
        "holds");
    EXPECT_THAT(folder.read("out.html"), HasSubstr("What the tests cover"));
    EXPECT_EQ(ask({"replay", folder.path("tests.json"), tank.input[0]})["/checks/0/reason"],
              "the same as it was saved");
  }
  for (const std::string& target : parts_of_cell(cell("export"), ',')) {
    const std::string output = folder.path("exported-" + target);
    EXPECT_EQ(ask(Arguments{"export", "--to", target, "-o", output} + tank.input)["/verdict"], "holds") << target;
    EXPECT_FALSE(std::filesystem::is_empty(output)) << target;
  }
  if (contains(cell("export"), "dot")) {
    EXPECT_THAT(shell(folder, "dot -Tplain exported-dot").out, HasSubstr("\nedge "));
  }
}

INSTANTIATE_TEST_SUITE_P(Matrix, EachTank, ::testing::Range<std::size_t>(0, all_tanks.size()));

TEST(Matrix, ReplaysWhatTheOtherCommandsFind) {
  const Scratch folder;
  const std::string trace = folder.path("trace.json");
  const std::string door = HANREI_SOURCE "/examples/lift-door.md";
  for (const Arguments& line :
       std::vector<Arguments>{{"conflicts", door},
                              {"prove", tanks + "tank.eventb"},
                              {"check", tanks + "tank.vdmpp"},
                              {"check", tanks + "tank.vdmpp", "--via-java", "-e", "Tank`twice()"}}) {
    ASSERT_EQ(ask(line + Arguments{"--trace", trace, "--report", folder.path("out.html"), "--junit",
                                   folder.path("out.xml")})["/verdict"],
              "violated");
    EXPECT_THAT(folder.read("out.xml"), HasSubstr("<failure"));
    EXPECT_THAT(ask({"replay", trace, line[1]}).each("/checks", "reason"),
                ::testing::AllOf(Not(IsEmpty()), ::testing::Each("the fault is still there")))
        << line[0] << " " << line.back();
  }
  EXPECT_EQ(ask({"replay", trace, tanks + "tank.vdmpp", "-D", "N=9"})["/verdict"], "holds");
}

TEST(Matrix, SavesTheRunAtThePromptWithItsProcess) {
  const Scratch folder;
  const std::string trace = folder.path("trace.json");
  EXPECT_EQ(run({"run", tanks + "tank.csp", "--process", "TANK(3)", "--trace", trace}, false, "1\n").status, 0);
  const Answer answer = ask({"replay", trace, tanks + "tank.csp"});
  EXPECT_EQ(answer["/checks/0/reason"], "the same as it was saved");
  EXPECT_THAT(answer.trace(), ElementsAre("TANK.drain"));
}

TEST(Matrix, SaysWhenADefinitionSetsNothing) {
  for (const Tank& tank : all_tanks) {
    if (tank.notation == "Java") continue;  // a program may ask for any system property
    const Output output = run(line_for(tank.notation == "code" ? "conform" : "check", tank) + Arguments{"-D", "Q=1"});
    EXPECT_THAT(output.out + output.errors, HasSubstr("'Q'")) << tank.notation;
  }
}

}  // namespace
}  // namespace hanrei::testing
