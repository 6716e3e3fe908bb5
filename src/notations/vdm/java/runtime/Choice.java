package vdm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The choices of a trace. A model checker makes them, or {@link #tryAll} runs the trace once for each combination. */
public final class Choice {
  private static final List<int[]> MADE = new ArrayList<>();
  private static int depth;
  private static IntUnaryOperator chooser = Choice::replay;

  private Choice() {}

  /** Ends a case that the trace does not have, or in which it calls an operation against its precondition. */
  public static final class Skipped extends Error {
    private static final long serialVersionUID = 1L;

    Skipped() {
      super(null, null, false, false);
    }
  }

  /** Hands the choices to something that gives a number below its argument. */
  public static void madeBy(IntUnaryOperator other) {
    chooser = other;
  }

  public static void assume(boolean holds) {
    if (!holds) {
      throw new Skipped();
    }
  }

  public static int below(long count) {
    assume(count > 0);
    return chooser.applyAsInt(Math.toIntExact(count));
  }

  public static <T> T among(Items<T> items) {
    return items.item(below(items.size()));
  }

  private static int replay(int count) {
    if (depth == MADE.size()) {
      MADE.add(new int[] {0, count});
    }
    return MADE.get(depth++)[0];
  }

  /** Says how many cases passed. If any fails, it throws the first failure after trying the rest. */
  public static Object tryAll(Runnable trace) {
    long passed = 0;
    long skipped = 0;
    long failed = 0;
    Throwable first = null;
    do {
      depth = 0;
      try {
        trace.run();
        passed++;
      } catch (Skipped e) {
        skipped++;
      } catch (Contract.Violation | RuntimeException e) {
        first = failed++ == 0 ? e : first;
      }
      while (!MADE.isEmpty() && ++MADE.get(MADE.size() - 1)[0] == MADE.get(MADE.size() - 1)[1]) {
        MADE.remove(MADE.size() - 1);
      }
    } while (!MADE.isEmpty());
    Library.println(passed + " passed, " + failed + " failed, " + skipped + " skipped");
    if (first != null) {
      throw new AssertionError("the first case that failed", first);
    }
    return Vdm.NOTHING;
  }
}
