class Control extends Show {
  static int withFinally(int n) {
    try {
      if (n == 0)
        throw new IllegalStateException();
      return n;
    } catch (IllegalStateException | IllegalArgumentException e) {
      return -1;
    } finally {
      show("finally", n);
    }
  }

  static String named(String word) {
    return switch (word) {
      case "Aa", "x" -> "first";
      case "BB" -> "same hash";
      default -> {
        yield word.isEmpty() ? "empty" : "other";
      }
    };
  }

  static long ackermann(long m, long n) {
    return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
  }

  public static void main(String[] args) {
    show(withFinally(0), withFinally(3), named("Aa"), named("BB"), named(""), ackermann(2, 3));
  outer:
    for (int i = -2; i < 2000; i += i < 5 ? 1 : 995) {
      switch (i) {
        case -1: continue outer;
        case 0:
        case 1: show("falls");
        case 2: show("through"); break;
        default:
      }
      switch (i) {
        case -2 -> show("low");
        case 1000 -> show("sparse");
        case 1995 -> {
          break outer;
        }
        default -> {
        }
      }
    }
    Object lock = new Object();
    fails(() -> { synchronized (lock) { synchronized (lock) { throw new Error("inside");
  }
}
});
show(Thread.holdsLock(lock));
failsWith(lock::notify);
long a = 1;
long[] cells = {5, 6};
int at = 0;
cells[at++] += a = cells[at]++;
show(a, cells, at);
Object shape = 42;
if (shape instanceof Integer n && n > 40)
  show(n + 1);
}
}
