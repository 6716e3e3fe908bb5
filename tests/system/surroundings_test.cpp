#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "harness/command.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

namespace fs = std::filesystem;

// Each writes OUT, or below it.
const std::map<std::string, std::string> writers{{"out.html", "check 例/microwave.md --report OUT"},
                                                 {"out.xml", "check 例/microwave.md --junit OUT"},
                                                 {"out.json", "check 例/microwave.md --trace OUT"},
                                                 {"out.pml", "export 例/print-shop.md --to promela -o OUT"},
                                                 {"out.eventb", "export 例/garage.eventb --to eventb -o OUT"},
                                                 {"rodin", "export 例/garage.eventb --to eventb -o OUT"},
                                                 {"java", "export 例/atm --to java -o OUT"},
                                                 {"stronger", "strengthen 例/car-park.eventb -o OUT"},
                                                 {"tests.xlsx", "tests 例/print-shop.md -o OUT"},
                                                 {"tests.csv", "tests 例/print-shop.md -o OUT"},
                                                 {"new.xlsx", "new OUT"},
                                                 {"new.md", "new OUT"}};

// A folder with an awkward name and the examples in it, in the C locale. Nothing lets root write where it may not.
class Surroundings : public ::testing::Test {
 protected:
  Surroundings() {
    fs::create_directories(here_ / "結果 1");
    fs::copy(HANREI_SOURCE "/examples", here_ / "例", fs::copy_options::recursive);
  }

  // `hanrei` is the program. Its output goes through a pipe, which a limit on files does not reach.
  Output run_here(const std::string& line) {
    const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set -dac_override " : "";
    folder_.write("script", fmt::format("cd {} && export LC_ALL=C\nhanrei() {{ timeout 120 {}{} \"$@\"; }}\n{}",
                                        shell_word(here_.string()), as_user, shell_word(HANREI_PROGRAM), line));
    return shell(folder_, "bash -o pipefail -c 'bash script 2>&1 | cat'");
  }

  Output run_writer(const std::string& before, const std::string& name, const std::string& command) {
    return run_here(before + "hanrei " + replace_all(command, "OUT", "'結果 1'/" + name));
  }

  [[nodiscard]] std::map<std::string, std::string> written() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(here_ / "結果 1")) {
      if (entry.is_regular_file()) files[entry.path().filename()] = read_file(entry.path(), 1U << 24U);
    }
    return files;
  }

  static void expect_error(const Output& output, const std::string& message) {
    EXPECT_EQ(output.status, 2) << output.out;
    EXPECT_THAT(output.out, HasSubstr(message));
    EXPECT_THAT(output.out, Not(HasSubstr("a fault in hanrei")));
  }

 private:
  Scratch folder_;
  fs::path here_ = folder_.path("設計 書's $x");
};

TEST_F(Surroundings, WithAwkwardNamesTakeEveryOutput) {
  for (const auto& [name, command] : writers) {
    const std::size_t before = written().size();
    const Output output = run_writer("", name, command);
    EXPECT_LE(output.status, 1) << output.out;
    EXPECT_GT(written().size(), before) << command;
  }
  EXPECT_EQ(run_here("hanrei new " + repeated("表", 84) + ".md").status, 0) << "255 bytes";
  EXPECT_EQ(run_here("hanrei replay '結果 1/out.json' 例/microwave.md").status, 1);
  EXPECT_EQ(run_here("hanrei check '結果 1/new.xlsx'").status, 0);
}

TEST_F(Surroundings, WithAFullDiskKeepNoPartOfAnOutput) {
  for (const auto& [name, command] : writers) {
    expect_error(run_writer("ulimit -f 0; ", name, command), "cannot write");
    EXPECT_THAT(written(), IsEmpty()) << command;
  }
}

TEST_F(Surroundings, WithADiskThatFillsKeepTheOldOutputWhole) {
  run_here("cd '結果 1' && mkdir rodin && echo old | tee tests.xlsx out.html rodin/{site.buc,parking.bum}");
  const auto old = written();
  // There is room for the packed workbook but not for a sheet of it, and for the first file of the project.
  for (const auto& [name, kibibytes] : {std::pair{"tests.xlsx", 12}, {"out.html", 12}, {"rodin", 1}})
    expect_error(run_writer(fmt::format("ulimit -f {}; ", kibibytes), name, writers.at(name)), "cannot write");
  EXPECT_EQ(written(), old);
}

TEST_F(Surroundings, ThatAreReadOnlyAreNamed) {
  run_here("chmod -R a-w .");
  for (const auto& [name, command] : writers) expect_error(run_writer("", name, command), "結果 1/" + name);
  expect_error(run_here("hanrei check 例/microwave.md --checkpoint '結果 1/saved'"), "cannot make the folder");
  EXPECT_EQ(run_here("hanrei check 例/microwave.md").status, 1);
  run_here("chmod -R u+w .");
}

TEST_F(Surroundings, KeepTheProtectionOfAFile) {
  run_here("cd '結果 1' && echo old | tee out.xml out.json && chmod 444 out.xml && chmod 600 out.json");
  expect_error(run_writer("", "out.xml", writers.at("out.xml")), "Permission denied");
  run_writer("", "out.json", writers.at("out.json"));
  EXPECT_EQ(run_here("cd '結果 1' && cat out.xml && stat -c %a out.json && grep -c hanrei-trace out.json").out,
            "old\n600\n1\n");
}

TEST_F(Surroundings, WhereStandardOutputIsLostAreAnError) {
  for (const char* command : {"--help", "manual", "check 例/microwave.md", "check 例/microwave-fixed.md --json",
                              "export 例/print-shop.md --to dot", "tests 例/print-shop.md"}) {
    for (const char* output : {">/dev/full", ">&-"})
      expect_error(run_here(fmt::format("hanrei {} {}", command, output)), "cannot write to standard output");
  }
}

TEST_F(Surroundings, WithAClosedPipeEndAnEndlessRun) {
  run_here("echo 'class A operations public static go : () ==> () go() == while true do IO`println(1) end A' >a.vdmpp");
  run_here("echo 'class A { public static void main(String[] a) { for (;;) System.out.println(1); } }' >A.java");
  for (const std::string endless :
       {"hanrei run a.vdmpp -e 'A`go()'", "hanrei run A.java", "yes help 2>/dev/null | hanrei run 例/microwave.md"}) {
    const std::string line = endless + " | head -c 1 >/dev/null; exit ${PIPESTATUS[-2]}";
    const Output quiet = run_here(line);
    EXPECT_EQ(quiet.status, 128 + SIGPIPE);
    EXPECT_THAT(quiet.out, IsEmpty());
    expect_error(run_here("trap '' PIPE; " + line), "cannot write to standard output");
  }
}

TEST_F(Surroundings, WithAwkwardNamesServeJavacAndTheSolvers) {
  const std::string places = R"(export HANREI_CACHE="$PWD/控え" TMPDIR="$PWD/結果 1"; )";
  const Output java = run_here(places + "hanrei check 例/java/Transfer.java --classpath \"$PWD/例/atm\"");
  EXPECT_EQ(java.status, 1);
  EXPECT_THAT(java.out, HasSubstr("例/java/Transfer.java:"));
  const std::string solvers = R"(mkdir 道具 && ln -s $(command -v cvc5 z3 timeout setpriv) 道具 && PATH="$PWD/道具" )";
  EXPECT_EQ(run_here(places + solvers + "hanrei prove 例/garage.eventb").status, 0);
  EXPECT_THAT(written(), IsEmpty());
}

TEST_F(Surroundings, WithAwkwardNamesServeRanks) {
  const Output output = run_here(
      "TMPDIR=\"$PWD\" timeout 120 mpirun $([ $(id -u) = 0 ] && echo --allow-run-as-root) --oversubscribe -n 2 "
      "--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo '" HANREI_PROGRAM
      "' check 例/print-shop.md --checkpoint '途中 1' --junit '結果 1/out.xml' --json");
  EXPECT_EQ(output.status, 0) << output.out;
  EXPECT_THAT(output.out, HasSubstr("2 ranks sent"));
  EXPECT_THAT(written(), ElementsAre(::testing::Key("out.xml")));
}

TEST_F(Surroundings, WithoutAHomeOrTemporaryFolderServeAllButJavac) {
  const std::string homeless = "unset HANREI_CACHE XDG_CACHE_HOME; export HOME=/dev/null; ";
  const std::string java = "hanrei check 例/java/Transfer.java";
  EXPECT_EQ(run_here(homeless + java).status, 1);
  expect_error(run_here(homeless + "TMPDIR=/dev/null " + java), "set TMPDIR");
  expect_error(run_here(homeless + "mkdir a:b; TMPDIR=$PWD/a:b " + java), "set TMPDIR");
  expect_error(run_here(homeless + "ulimit -f 1; " + java), "cannot write the file");
  for (const char* command : {"prove 例/garage.eventb", "new a.xlsx", "check 例/print-shop.md --report a.html"})
    EXPECT_EQ(run_here(homeless + "TMPDIR=/dev/null hanrei " + command).status, 0) << command;
}

}  // namespace
}  // namespace hanrei::testing
