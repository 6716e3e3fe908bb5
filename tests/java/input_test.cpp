#include <arpa/inet.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "harness/workbook.hpp"
#include "java/asking.hpp"

namespace hanrei::testing {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

std::string with_main(std::string_view name, std::string_view body) {
  return fmt::format(
      "public class {} {{\n  public static void main(String[] args) throws Exception {{\n    {}\n  }}\n}}\n", name,
      body);
}

// The real program, with its own cache and environment.
Output hanrei_in(const Scratch& folder, const std::string& arguments, const std::string& variables = "") {
  return shell(folder, fmt::format("HANREI_CACHE=cache {} {} {}", variables, HANREI_PROGRAM, arguments));
}

TEST(JavaSources, GiveEachErrorOfJavacWithItsPlace) {
  const Scratch folder;
  const Answer answer = check_java(folder.write("誤り.java", "class A {\n\tint 変数 = \"a\";\n  Lisst b;\n}\n"));
  EXPECT_THAT(answer.each("/diagnostics", "line"), ::testing::UnorderedElementsAre("2", "3"));
  EXPECT_THAT(answer.each("/diagnostics", "column"), ::testing::UnorderedElementsAre("11", "3"));
  EXPECT_EQ(answer["/diagnostics/0/file"], folder.path("誤り.java"));
  EXPECT_THAT(answer.summary(), HasSubstr("cannot find symbol; symbol: class Lisst"));
}

TEST(JavaSources, AreReadAsUsersSaveThem) {
  const Scratch folder;
  const std::string marked =
      folder.write("Marked.java", "\uFEFF" + with_main("Marked", "assert \"語\".length() == 1;\r"));
  EXPECT_EQ(verdict_of(check_java(marked)), "holds");
  const std::string old = folder.write("Old.java", with_main("Old", "assert \"\x95\x5C\".charAt(0) == 0x8868;"));
  EXPECT_THAT(verdict_of(check_java(old)), AllOf(StartsWith("error line 3"), HasSubstr("--encoding")));
  EXPECT_EQ(verdict_of(check_java(old, {"--encoding", "shift_jis"})), "holds");
}

TEST(JavaSources, BringTheNeighboursThatTheyUse) {
  const Scratch folder;
  const std::string main = folder.write(
      "src/shop/Main.java", "package shop;\nimport shop.parts.*;\n" +
                                with_main("Main", "int Unused = Till.SUM + Tax.rate(); assert Unused == 3;"));
  folder.write("src/shop/Till.java", "package shop; class Till { static final int SUM = 1; }");
  folder.write("src/shop/Unused.java", "not Java");
  folder.write("src/shop/parts/Tax.java",
               "package shop.parts; public class Tax { public static int rate() { return 2; } }");
  EXPECT_EQ(verdict_of(check_java(main)), "holds");
  folder.write("src/shop/Till.java", "package shop; class Till { static final int SUM = 2; }");
  EXPECT_EQ(verdict_of(check_java(main)), "violated assertion");
}

TEST(JavaCache, IsSharedByRunsAndSurvivesDamage) {
  const Scratch folder;
  folder.write("Main.java", with_main("Main", "System.out.print(\"ran \");"));
  const std::string twice = fmt::format("run Main.java & HANREI_CACHE=cache {} run Main.java; wait", HANREI_PROGRAM);
  EXPECT_THAT(hanrei_in(folder, twice).out, HasSubstr("ran ran "));
  EXPECT_EQ(shell(folder, "truncate -s 99 cache/java/*.classes && ls cache/java | wc -l").out, "2\n");
  EXPECT_EQ(hanrei_in(folder, "check Main.java").status, 0);
  EXPECT_EQ(hanrei_in(folder, "check Main.java", "HANREI_CACHE=Main.java").status, 0);
}

TEST(JavaKit, IsNamedIfItIsMissingOrUnsupported) {
  const Scratch folder;
  folder.write("Main.java", with_main("Main", ""));
  folder.write("eight/release", "JAVA_VERSION=\"1.8.0_402\"\n");
  EXPECT_THAT(hanrei_in(folder, "check Main.java", "JAVA_HOME=eight").out,
              HasSubstr("JDK 8 at eight is not supported"));
  EXPECT_THAT(hanrei_in(folder, "check Main.java", "JAVA_HOME=none").out, HasSubstr("JAVA_HOME, none, is not a JDK"));
  EXPECT_THAT(hanrei_in(folder, "check Main.java", "JAVA_HOME= PATH=none").out, HasSubstr("no JDK was found"));
}

TEST(JavaClasses, AreReadFromFoldersFilesAndJars) {
  const Scratch folder;
  folder.write("app/Main.java",
               "package app;\n" + with_main("Main", "assert !(\"v\" + lib.Part.value()).equals(args[0]);"));
  folder.write("app/Other.java",
               "package app;\n" + with_main("Other", R"x(assert System.getProperty("mode").equals("x");)x"));
  folder.write("lib/Part.java", "package lib; public class Part { public static int value() { return 4; } }");
  ASSERT_EQ(shell(folder, "javac -J-XX:TieredStopAtLevel=1 -d out app/*.java lib/*.java").status, 0);
  const std::string main = folder.read("out/app/Main.class");
  const Parts parts{{"META-INF/MANIFEST.MF", "Main-Class: app.Ma\r\n in\r\nClass-Path: lib.jar\r\n"},
                    {"app/Main.class", main}};
  write_zip(folder.path("app.jar"), parts);
  write_zip(folder.path("lib.jar"), {{"lib/Part.class", folder.read("out/lib/Part.class")}});

  EXPECT_EQ(verdict_of(check_java(folder.path("app.jar"), {"--", "v4"})), "violated assertion");
  EXPECT_EQ(verdict_of(check_java(folder.path("out/app/Main.class"), {"--", "v5"})), "holds");
  EXPECT_EQ(verdict_of(check_java(folder.path("out"), {"--main", "Other", "-D", "mode=x"})), "holds");
  EXPECT_THAT(verdict_of(check_java(folder.path("out"))), HasSubstr("app.Main, app.Other"));
  EXPECT_THAT(verdict_of(check_java(folder.path("out"), {"--main", "app.Mian"})), HasSubstr("'app.Main'"));
  EXPECT_THAT(verdict_of(check_java(folder.path("out"), {"--main", "lib.Part"})), HasSubstr("has no static main"));
  const std::string alone = folder.write("alone/Main.java", folder.read("app/Main.java"));
  EXPECT_EQ(verdict_of(check_java(alone, {"--classpath", folder.path("lib.jar"), "--", "v4"})), "violated assertion");

  folder.write("builds/old/app/Main.class", main);
  folder.write("builds/new/app/Main.class", main);
  EXPECT_THAT(verdict_of(check_java(folder.path("builds"))), HasSubstr("app.Main is also in"));
  const std::string jar = folder.read("app.jar");
  EXPECT_THAT(verdict_of(check_java(folder.write("cut.jar", jar.substr(0, jar.size() / 2)))), HasSubstr("damaged"));
  EXPECT_THAT(verdict_of(check_java(folder.write("Cut.class", main.substr(0, 200)))), HasSubstr("damaged"));
  EXPECT_THAT(verdict_of(check_java(folder.write("Text.class", "text"))), HasSubstr("not a class file"));
  EXPECT_THAT(verdict_of(check_java(folder.write("New.class", std::string(main).replace(7, 1, "\x63")))),
              HasSubstr("is for Java 55"));
  // Any verdict will do, but no crash and no hang.
  for (std::size_t at = 8; at < main.size(); at += 23) {
    std::string damaged = main;
    damaged[at] = static_cast<char>(damaged[at] ^ (1U << (at % 8)));
    const Answer answer = check_java(folder.write("out/app/Main.class", damaged), {"--time-limit", "2", "--", "v5"});
    EXPECT_THAT(answer.findings("internal"), IsEmpty()) << at;
  }
}

TEST(JpfFiles, GiveTheTargetAndNameWhatIsNotHonoured) {
  const Scratch folder;
  folder.write(
      "src/Main.java",
      with_main("Main",
                R"x(assert !String.join("+", args).equals("a+b c") || new java.util.Random(1).nextInt(9) != 3;)x"));
  folder.write("common.jpf", "sources = ${config_path}/src\nsourcepath = ${sources}\ntarget : Main\n");
  const std::string plain =
      "# comment\n@include = common.jpf\ntarget.args = a,\\\n  b c\nlistener=.listener.PreciseRaceDetector\n";
  const Answer quiet = check_java(folder.write("plain.jpf", plain));
  EXPECT_EQ(verdict_of(quiet), "holds");
  EXPECT_THAT(quiet.findings("jpf-key"), IsEmpty());
  const Answer loud =
      check_java(folder.write("more.jpf", plain + "listener+=,my.Own\nsymbolic.method=x\ncg.enumerate_random=true"));
  EXPECT_EQ(verdict_of(loud), "violated assertion");
  EXPECT_THAT(loud.findings("jpf-key"),
              ElementsAre(StartsWith("line 6: the listener 'my.Own'"), StartsWith("line 7: 'symbolic.method'")));
  EXPECT_THAT(verdict_of(check_java(folder.write("lost.jpf", "\ntarget=Lost"))),
              StartsWith("error line 2: neither Lost.class"));
  EXPECT_THAT(verdict_of(check_java(folder.write("empty.jpf", ""))), HasSubstr("no target"));
  EXPECT_THAT(verdict_of(check_java(folder.write("loop.jpf", "@include loop.jpf"))), HasSubstr("without end"));
}

TEST(JavaEntry, SweepsTheArguments) {
  const Scratch folder;
  const std::string file = folder.write("Bank.java", R"(class Bank {
  enum Kind { CASH, CARD }
  int balance = 100;
  private void withdraw(long amount, boolean urgent) { assert !(urgent && amount == -30000); }
  static void pay(Kind kind, String who, Integer tip, double rate, java.math.BigDecimal sum, char mark) {
    assert !(kind == Kind.CARD && who.equals("b,c") && tip == null && rate == 0.5 && sum.scale() == 2 && mark == 'x');
  }
  static void small(byte b) { assert b != 127; }
})");
  for (const auto& [entry, expected] : std::vector<std::pair<std::string, std::string>>{
           {"Bank.withdraw(-1000000..1000000 by 10000, *)", "violated assertion"},
           {"Bank.withdraw(-1_000_000..1_000_000 by 20000, *)", "holds"},
           {"Bank.withdraw(-30000, false)", "holds"},
           {R"(Bank.pay(*, {"a", "b,c"}, {1, null}, {2, 0.5}, {1, 1.50}, 'x'))", "violated assertion"},
           {R"(Bank.pay(Kind.CASH, "b,c", 0..2, 0..1, 1..2, 'x'))", "holds"},
           {"Bank.small(120..127)", "violated assertion"},
           {"Bank.small(0..128)", "is not a value of byte"},
           {"Bank.small(5..1)", "has no values"},
           {"Bank.small(*)", "is for a boolean or an enum"},
           {"Bank.small(1, 2)", "there is small(byte)"},
           {"Bank.smal(1)", "'small'"},
           {"Bnak.small(1)", "there is no class 'Bnak'"},
           {"small(1", "cannot read"}}) {
    EXPECT_THAT(verdict_of(check_java(file, {"--entry", entry})), HasSubstr(expected)) << entry;
  }
}

TEST(JavaVerify, ChoosesUnderTheCheckerAndDoesNothingElsewhere) {
  const Scratch folder;
  const std::string file = folder.write("Main.java", "import gov.nasa.jpf.vm.Verify;\n" + with_main("Main", R"(
    int n = Verify.getIntFromList(3, 5, 8) + Verify.random(1);
    Verify.ignoreIf(n == 6);
    System.out.print(n + " " + Verify.isRunningInJPF());
    assert n != Integer.parseInt(args[0]);)"));
  EXPECT_EQ(verdict_of(check_java(file, {"--", "9"})), "violated assertion");
  EXPECT_EQ(verdict_of(check_java(file, {"--", "6"})), "holds");
  EXPECT_EQ(shell(folder, "java -cp \"$(dirname " HANREI_PROGRAM ")/hanrei-verify.jar\" Main.java 0").out, "3 false");
}

TEST(JavaPrograms, ThatNeverEndGetAClearResult) {
  const Scratch folder;
  folder.write("Recursion.java", with_main("Recursion", "main(args);"));
  folder.write("Counting.java", with_main("Counting", "for (long n = 0; ; n++);"));
  folder.write("Hoarding.java",
               with_main("Hoarding", "for (Object[] all = null; ; ) all = new Object[] {all, new long[1 << 16]};"));
  EXPECT_EQ(verdict_of(check_java(folder.path(), {"--main", "Recursion"})), "violated exception");
  EXPECT_EQ(verdict_of(check_java(folder.path(), {"--main", "Counting", "--time-limit", "1"})), "inconclusive");
  EXPECT_THAT(hanrei_in(folder, "check . --main Hoarding").status, ::testing::AnyOf(1, 3));
}

// A port of this machine that only the test listens on.
class Listener {
 public:
  Listener() {
    socklen_t size = sizeof address_;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    EXPECT_TRUE(bind(socket_, address, size) == 0 && listen(socket_, 4) == 0 &&
                getsockname(socket_, address, &size) == 0);
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { close(socket_); }

  [[nodiscard]] int port() const { return ntohs(address_.sin_port); }
  [[nodiscard]] bool was_called() const {
    pollfd waiting{socket_, POLLIN, 0};
    return poll(&waiting, 1, 0) > 0;
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address_{AF_INET};
};

TEST(JavaPrograms, CannotTouchFilesSocketsOrProcesses) {
  const Scratch folder;
  const Listener listener;
  const Strings attempts{"new FileInputStream(kept).read()",
                         "new FileWriter(made).close()",
                         R"(new RandomAccessFile(kept, "rw").setLength(0))",
                         "new File(kept).delete()",
                         "new File(kept).exists()",
                         "new File(made).mkdir()",
                         "Files.readString(Path.of(kept))",
                         R"(Files.writeString(Path.of(made), "text"))",
                         "Files.delete(Path.of(kept))",
                         R"(new ProcessBuilder("touch", made).start().waitFor())",
                         "new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port).close()",
                         R"(new URL("http://127.0.0.1:" + port).openStream())",
                         "System.load(kept)"};
  std::string cases;
  for (std::size_t index = 0; index < attempts.size(); ++index)
    cases += fmt::format("case {} -> {};\n", index, attempts[index]);
  const std::string file = folder.write(
      "code/Main.java", "import java.io.*; import java.net.*; import java.nio.file.*;\n" +
                            with_main("Main",
                                      "String kept = args[1], made = args[2]; int port = Integer.parseInt(args[3]);\n"
                                      "try { switch (Integer.parseInt(args[0])) {\n" +
                                          cases + "} } catch (Throwable e) {}"));
  const std::string kept = folder.write("kept.txt", "kept");
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    const Output output =
        run({"check", file, "--", std::to_string(index), kept, folder.path("made"), std::to_string(listener.port())});
    EXPECT_EQ(output.status, 3) << attempts[index];
    EXPECT_THAT(output.out + output.errors, HasSubstr(fmt::format("Main.java:{}", 6 + index))) << attempts[index];
  }
  EXPECT_EQ(folder.read("kept.txt"), "kept");
  EXPECT_FALSE(std::filesystem::exists(folder.path("made")));
  EXPECT_FALSE(listener.was_called());
}

}  // namespace
}  // namespace hanrei::testing
