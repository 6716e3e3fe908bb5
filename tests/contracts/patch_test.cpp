#include <random>

#include "bridges/extraction/contracts/unified_diff.hpp"
#include "contracts/counters.hpp"
#include "harness/random_design.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

TEST(ContractsPatch, ChecksEachWayOutAsItsAuthorWould) {
  Counters pair("Pair.java", R"(package p;

public class Pair {
  private int a;
  private int b; // as many

  public Pair() {
    super();
    grow();
  }

  public void grow() {
    if (a > 9) return;
    a++;
    b++;
  }

  public int take() {
    a--;
    return b--;
  }

  public void twice() {
    a++;
    grow();

    b++;
  }
}
)",
                "p/Pair", {"a = b"});
  EXPECT_EQ(pair.patched(), R"(package p;

public class Pair {
  private int a;
  private int b; // as many
  private transient int nestedCalls;

  public Pair() {
    super();
    nestedCalls++;
    grow();
    nestedCalls--;
    checkInvariants();
  }

  public void grow() {
    if (a > 9) { checkInvariants(); return; }
    a++;
    b++;
    checkInvariants();
  }

  public int take() {
    a--;
    int result = b--;
    checkInvariants();
    return result;
  }

  public void twice() {
    nestedCalls++;
    try {
      a++;
      grow();

      b++;
    } finally {
      nestedCalls--;
      checkInvariants();
    }
  }

  private void checkInvariants() {
    if (nestedCalls > 0) {
      return; // an update is under way
    }
    assert a == b;
  }
}
)");
}

// Each method adds one to `a` and `by` to `b`, so its check must fail exactly if `by` is not one.
TEST(ContractsPatch, TripsOnEveryWayOutAndNeverInTheMiddleOfAnUpdate) {
  Counters odd("Odd.java", R"java(
    import java.util.*;
    import java.util.function.*;
    @SuppressWarnings({"all"}) public class Odd {
      private int a, b;
      private final Runnable idle = new Runnable() { public void run() { return; } };
      enum Mood { UP { int sign() { return 1; } }, DOWN; int sign() { return -1; } }
      record Note(int a) { Note { } public void plain(int by) {} }
      public Odd() {}
      public Odd(int by) { this(); a++; if (by > 0) { b += by; return; } b += by; }
      public void plain(int by) { a++; b += by; } public void plain(long by) { a++; b += by; }
      public void lambda(int by) {
        a++;
        IntSupplier amount = () -> { return by; }; // return }
        class Local { int get() { return amount.getAsInt(); } }
        b += new Local() { int get() { return super.get(); } }.get() + "return;}".length() - 8 + ('}' - '}');
      }
      public <T extends Comparable<T>> Map<T, int[]> generic(int by) { a++; return give(by); }
      public String rules(int by) {
        switch (by) {
          case 1 -> { a++; b++; return """
            } return
            """; }
          default -> { a++; return give(by).toString(); }
        }
      }
      public long cases(int by) {
        a++;
        switch (by) {
          case 1: b++; return Math.abs(a);
          default: b += by; return Math.abs(b);
        }
      }
      public void endless(int by) {
        a++;
        while (true) {
          b += by;
          return;
        }
      }
      public void branches(int by) {
        a++;
        if (by == 1) { b++; return; } else { b += by; return; }
      }
      public void oneLine(int by) { a++; b += by; if (by == 1) return; }
      public int late(int by) { a++; try { return a; } finally { b += by; } }
      public void nested(int by) { a++; helper(); b += by; }
      public void callback(int by) { a++; List.of(1).forEach(this::plain); new Other().visit(this); b += by; }
      public void refuses(int by) { plain(1); throw new IllegalStateException(); }
      private void helper() { plain(1); }
      private <T> Map<T, int[]> give(int by) { b += by; return new HashMap<>(); }
    }
    class Other {
      void visit(Odd odd) { odd.plain(1); }
      public static void main(String[] words) {
        List<ObjIntConsumer<Odd>> all = List.of((o, by) -> new Odd(by), Odd::plain, (o, by) -> o.plain((long) by), Odd::lambda,
            Odd::generic, Odd::rules, Odd::cases, Odd::endless, Odd::branches, Odd::oneLine, Odd::late, Odd::nested, Odd::callback,
            (o, by) -> { try { o.refuses(by); } catch (IllegalStateException e) { o.plain(by); } });
        for (int by = 0; by <= 2; by++) {
          for (var one : all) {
            try { one.accept(new Odd(), by); System.out.print('.'); } catch (AssertionError e) { System.out.print('!'); }
          }
        }
      }
    })java",
               "Odd", {"a = b"});
  const std::string source = odd.patched();
  EXPECT_THAT(run({"run", odd.folder.path("Odd.java")}).out,
              HasSubstr(repeated("!", 14) + repeated(".", 14) + repeated("!", 14)))
      << source;
}

TEST(ContractsPatch, KeepsTabsLineEndsAndTheEncoding) {
  // In Shift_JIS, the second bytes of these two names are a backslash and a brace.
  const std::string table = "\x95\x5c";
  const std::string book = "\x96\x7b";
  const auto spelled = [&](std::string_view text) {
    return replace_all(replace_all(replace_all(text, "\n", "\r\n"), "X", table), "Y", book);
  };
  Counters shelf("my shelf.java",
                 spelled("class Shelf {\n\tint X;\n\tpublic int Y() {\n\t\treturn ++X; // \"X\"\n\t}\n}"), "Shelf",
                 {"表 ≥ 0"}, "shift_jis");
  EXPECT_EQ(
      shelf.patched(),
      spelled("class Shelf {\n\tint X;\n\tpublic int Y() {\n\t\tint result = ++X;\n\t\tcheckInvariants();\n"
              "\t\treturn result; // \"X\"\n\t}\n\n\tprivate void checkInvariants() {\n\t\tassert X >= 0;\n\t}\n}"));
}

TEST(ContractsPatch, ChecksTheComponentsOfARecord) {
  Counters bare("Box.java", "class Box {\n    record Range(int low, int high) {\n    }\n}\n", "Box$Range",
                {"low ≤ high"});
  EXPECT_THAT(bare.patched(), HasSubstr("        public Range {\n            checkInvariants(low, high);\n        }\n\n"
                                        "        private static void checkInvariants(int low, int high) {\n"));
  Counters full("Range.java",
                "record Range(int low, int high) { Range() { this(0, 0); } Range(int low, int high) { this.low = low; "
                "this.high = low + high; } }",
                "Range", {"low ≤ high"});
  EXPECT_THAT(full.patched(), HasSubstr("low + high; checkInvariants(this.low, this.high); }"));
}

TEST(ContractsPatch, WritesJml) {
  Counters gate("Gate.java", "class Gate {\n  int a, b;\n\n  private void tidy() {}\n}\n", "Gate", {"a > 0 ⇒ b = 0"});
  EXPECT_EQ(gate.patched(contracts::PatchForm::jml),
            "/*@ nullable_by_default @*/\nclass Gate {\n  int a, b;\n\n  //@ private invariant a > 0 ==> b == 0;\n\n"
            "  /*@ helper @*/ private void tidy() {}\n}\n");
}

TEST(ContractsPatch, AnyEditsMakeADiffThatGivesTheEditedText) {
  const Strings pieces{"\n", "\n", "\n", "a", "- b", "\t", "é", "\\"};
  for (unsigned seed = 0; seed < seeds_to_try(60); ++seed) {
    std::mt19937 random(seed);
    const auto some = [&](unsigned most) {
      std::string text;
      for (unsigned count = 1 + random() % most; count > 0; --count) text += pieces[random() % pieces.size()];
      return text;
    };
    const std::string text = "a" + some(80) + (seed % 2 == 0 ? "a\n" : "a");
    std::vector<contracts::Edit> edits(3);
    for (contracts::Edit& edit : edits)
      edit = {std::min(text.find_first_of("a\n", random() % text.size()), text.size() - 1), some(4)};
    const auto saved = [&](const std::string& plain) {
      return (seed % 5 == 0 ? "\uFEFF" : "") +
             replace_all(plain, "\n", seed % 3 == 0 && contains(text, "\n") ? "\r\n" : "\n");
    };
    const Scratch folder;
    folder.write("f", saved(text));
    folder.write("d", contracts::unified_diff("f", saved(text), "utf-8", edits));
    EXPECT_EQ(shell(folder, "git apply d").status, 0) << "seed " << seed;
    EXPECT_EQ(folder.read("f"), saved(contracts::edited(text, edits))) << "seed " << seed;
  }
}

}  // namespace
}  // namespace hanrei::testing
