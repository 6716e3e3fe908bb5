class Arithmetic extends Show {
  public static void main(String[] args) {
    int[] ints = {0, 1, -1, 7, -7, 33, Integer.MAX_VALUE, Integer.MIN_VALUE};
    for (int a : ints) {
      for (int b : ints) {
        show(a + b, a - b, a * b, b == 0 ? 0 : a / b, b == 0 ? 0 : a % b, a << b, a >> b, a >>> b, a & b, a ^ b);
      }
      show((byte) a, (short) a, (int) (char) a, (long) a, (float) a, (double) a, -a, ~a);
    }
    long[] longs = {1, -1, 65, 1L << 40, Long.MAX_VALUE, Long.MIN_VALUE};
    for (long a : longs) {
      for (long b : longs) show(a + b, a * b, a / b, a % b, a << b, a >> b, a >>> b, a | b, a < b, (int) a, (float) a);
    }
    double[] reals = {0.0, -0.0, 0.1, -2.5, 1e300, 4.9e-324, Double.NaN, Double.NEGATIVE_INFINITY};
    for (double a : reals) {
      for (double b : reals) show(a + b, a * b, a / b, a % b, a < b, a >= b, a == b, (float) a % (float) b);
      show((int) a, (long) a, (float) a, (int) (float) a, (long) (float) a, (char) a + 0, -a, Double.compare(a, 0));
    }
    fails(() -> show(1 / ints[0]));
    fails(() -> show(1L % ints[0]));
    byte small = 127;
    small += 300;
    int wide = 5;
    wide += 40000;
    show(small, wide, 'a' + 1, (char) ('a' + 1), 0.1f + 0.2f);
  }
}
