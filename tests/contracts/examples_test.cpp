#include <fmt/format.h>

#include "harness/command.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

struct Example {
  std::string folder;
  std::string package;
  std::string test;
  Strings invariants;  // that its author would state

  friend std::ostream& operator<<(std::ostream& out, const Example& example) { return out << example.folder; }
};

class ContractsOfExample : public ::testing::TestWithParam<Example> {
 protected:
  // Each copy gets a package of its own, so that one run of javac compiles them all.
  std::string add_copy(const std::string& fault_file = "", const std::string& from = "", const std::string& to = "") {
    const std::string package = fmt::format("copy{}", copies_++);
    std::filesystem::create_directory(folder.path(package));
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path("src"))) {
      if (entry.path().extension() != ".java") continue;
      std::string text =
          replace_all(read_file(entry.path(), 1U << 20U), "package " + GetParam().package, "package " + package);
      if (entry.path().filename() == fault_file) {
        const std::size_t at = text.find(from);
        EXPECT_NE(at, std::string::npos) << from;
        text.replace(at, from.size(), to);
      }
      folder.write(package + "/" + entry.path().filename().string(), text);
    }
    return fmt::format("java -ea -XX:TieredStopAtLevel=1 -cp classes {}.{}", package, GetParam().test);
  }

  Scratch folder;

 private:
  int copies_ = 0;
};

TEST_P(ContractsOfExample, AreThoseOfItsAuthorAndCatchFaultsThatItsTestsMiss) {
  const Example& example = GetParam();
  std::filesystem::copy(HANREI_SOURCE "/examples/" + example.folder, folder.path(),
                        std::filesystem::copy_options::recursive);
  const Answer found =
      ask({"strengthen", folder.path(), "-o", folder.path("c.patch"), "--report", folder.path("r.html")});
  EXPECT_EQ(found["/verdict"], "holds");
  EXPECT_THAT(found.each("/invariants", "invariant"), ::testing::IsSupersetOf(example.invariants));
  EXPECT_THAT(found.each("/bounds", "never completed"), ::testing::Each(""));
  EXPECT_THAT(found.each("/refuted", "invariant"), IsEmpty());
  EXPECT_THAT(folder.read("r.html"), HasSubstr("is not checked"));
  EXPECT_EQ(shell(folder, "diff -r src " HANREI_SOURCE "/examples/" + example.folder + "/src").status, 0);

  const std::string table = folder.read("faults.tsv");
  const std::vector<std::string_view> rows = split(trim(table), '\n');
  const auto add_faulty_copies = [&] {
    Strings commands;
    for (const std::string_view row : std::span(rows).subspan(1)) {
      std::vector<std::string_view> cells = split(row, '\t');
      cells.resize(4);
      commands.push_back(
          add_copy(std::string(cells[1]), replace_all(cells[2], "\\n", "\n"), replace_all(cells[3], "\\n", "\n")));
    }
    return commands;
  };
  const Strings unguarded = add_faulty_copies();
  ASSERT_EQ(shell(folder, "patch -p1 < c.patch").status, 0);
  const Strings guarded = add_faulty_copies();
  const std::string sound = add_copy();
  const Output compiled = shell(folder, "javac -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -d classes copy*/*.java");
  ASSERT_EQ(compiled.status, 0) << compiled.out;
  EXPECT_EQ(shell(folder, sound).out, "passed\n");
  for (std::size_t i = 0; i < guarded.size(); ++i) {
    EXPECT_EQ(shell(folder, unguarded[i]).out, "passed\n") << rows[i + 1];
    EXPECT_THAT(shell(folder, guarded[i]).out, HasSubstr(".checkInvariants(")) << rows[i + 1];
  }
}

INSTANTIATE_TEST_SUITE_P(
    Each, ContractsOfExample,
    ::testing::Values(Example{"box-office",
                              "boxoffice",
                              "PerformanceTest",
                              {"free + held + sold == capacity", "free >= 0", "held >= 0", "sold >= 0", "capacity > 0",
                               "!closed || held == 0"}},
                      Example{"mail-order",
                              "mailorder",
                              "OrderTest",
                              {"!(status == Status.SHIPPED || status == Status.DELIVERED) || paid",
                               "(status == Status.SHIPPED || status == Status.DELIVERED) == (tracking != null)",
                               "items >= 0"}},
                      Example{"enrolment",
                              "enrolment",
                              "EnrolmentTest",
                              {"enrolled.size() <= places", "Collections.disjoint(enrolled, waiting)",
                               "enrolled.containsAll(grades.keySet())"}}));

}  // namespace
}  // namespace hanrei::testing
