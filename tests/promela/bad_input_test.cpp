#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

std::string in_process(const std::string& body) {
  return "byte x, a[2]; chan c = [1] of { bit }\nactive proctype p() {\n" + body + "\n}";
}

TEST(BadPromela, IsRefusedWithItsLineAndTheWayOut) {
  for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
           {"xx = 1", "line 3: 'xx' is not declared"},
           {"x = 1 x = 2", "line 3: expected ';' or '->', but found 'x'"},
           {"a = 1", "'a' is an array, and needs an index"},
           {"x!1", "'x' is not a channel"},
           {"!full(c)", "write nfull for !full"},
           {"if :: x od", "'fi' for the 'if' of line 3"},
           {"break", "'break' must be within a 'do'"},
           {"again: skip; goto agian", "did you mean 'again'?"},
           {"goto in; d_step { x++; in: x++ }", "cannot enter or leave a d_step"},
           {"a1: goto a2; a2: goto a1", "these jumps go round"},
           {"run q()", "there is no proctype 'q'"},
           {"run p(1)", "'p' takes 0 values, not 1"},
           {"p@nowhere", "'p' has no label 'nowhere'"},
           {"skip\nc_code { now.x = '; }", "line 4: embedded C (c_code) is not supported"},
           {"x = 99999999999", "is not a number of 32 bits"},
           {"/* x = 1", "this comment is not closed"},
           {"\n#if 1", "line 4: this #if is not closed"},
           {"\n#include \"gone.h\"", "there is no file 'gone.h'"},
           {"x = \x82\xA0", "--encoding cp932"},
           {"// \x94\x5C\nx++", "would join the next line"},
           {"byte big[999999], more[999999]", "past the limit"},
           {"x = " + repeated("(", 5000), "nested more than 200 deep"},
           {repeated("{", 5000), "nested more than 200 deep"},
           {"x = x" + repeated(" + x", 5000), "1000 operators"}}) {
    EXPECT_THAT(check_promela(in_process(body)).summary(),
                ::testing::AllOf(::testing::StartsWith("error"), HasSubstr(message)));
  }
  EXPECT_THAT(check_promela("").summary(), HasSubstr("starts no process"));
}

TEST(BadPromela, IsTracedThroughMacrosInlinesAndIncludes) {
  const Scratch folder;
  folder.write("lib/defs.h", "#define BUMP(v) v = v + stpe\nbyte step\ninline go() {\n  BUMP(step)\n}\n");
  const Answer answer = ask({"lint", folder.write("m.pml", "#include \"lib/defs.h\"\ninit {\n go() }")});
  EXPECT_EQ(answer["/diagnostics/0/file"], folder.path("lib/defs.h"));
  EXPECT_EQ(answer["/diagnostics/0/line"] + ":" + answer["/diagnostics/0/column"], "4:3");
  EXPECT_THAT(
      answer["/diagnostics/0/message"],
      HasSubstr("(in the inline 'go', called at m.pml:3) (in the macro 'BUMP', at defs.h:1:25); did you mean 'step'?"));
}

TEST(Runaway, IncludesMacrosAndInlinesAreStopped) {
  const Scratch folder;
  folder.write("b.h", "#include \"a.pml\"\n");
  EXPECT_THAT(ask({"check", folder.write("a.pml", "#include \"b.h\"\n")}).summary(),
              HasSubstr("without end: a.pml -> b.h -> a.pml"));
  std::string macros = "#define M0 x++;\n";
  for (int i = 1; i < 40; ++i)
    macros += "#define M" + std::to_string(i) + repeated(" M" + std::to_string(i - 1), 2) + "\n";
  EXPECT_THAT(check_promela(macros + in_process("M39")).summary(), HasSubstr("macros expand past the limit"));
  EXPECT_THAT(check_promela("inline f() { g() }\ninline g() { f() }\n" + in_process("f()")).summary(),
              HasSubstr("calls itself"));
}

TEST(Runaway, AnAtomicSequenceThatCannotEndIsAViolationButOneThatCanIsNot) {
  for (const char* keyword : {"atomic", "d_step"}) {
    const Answer answer = check_promela(in_process(std::string(keyword) + " { x = 1; do :: x++ od }"));
    EXPECT_EQ(answer.summary(), "violated livelock");
    EXPECT_THAT(answer["/checks/0/message"], HasSubstr("can never end"));
  }
  EXPECT_EQ(check_promela(in_process("atomic { do :: x++ :: x-- :: break od }"), {"--no-reduction"}).summary(),
            "holds 513");
}

TEST(Runaway, AnAtomicSequenceThatIsTooLongToFollowIsInconclusive) {
  const Answer answer =
      check_promela(in_process("int i;\natomic { do :: i >= 0 -> i++ :: i < 0 -> break :: i < 0 -> break od }"));
  EXPECT_EQ(answer.summary(), "inconclusive");
  EXPECT_THAT(answer.findings("unfinished"), ElementsAre(HasSubstr("line 4: an atomic sequence that starts here")));
}

TEST(Runaway, RunWithoutABoundIsAViolation) {
  for (const char* model :
       {"proctype q() { end: false }\ninit { do :: run q() od }", "active proctype q() { run q() }"})
    EXPECT_THAT(check_promela(model)["/checks/0/message"], HasSubstr("more than 255 processes"));
}

}  // namespace
}  // namespace hanrei::testing
