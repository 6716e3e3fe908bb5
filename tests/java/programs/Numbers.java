class Numbers extends Show {
  public static void main(String[] args) {
    show(Integer.parseInt("-123"), Long.parseLong("zz", 36), Integer.toHexString(-1), Long.toBinaryString(77));
    show(Integer.bitCount(255), Integer.reverse(1), Long.numberOfLeadingZeros(9), Integer.highestOneBit(100));
    show(Integer.toUnsignedString(-1), Long.divideUnsigned(-1, 3), Integer.decode("0x1F"),
        Short.reverseBytes((short) 1));
    show(Integer.valueOf(127) == Integer.valueOf(127), Integer.valueOf(128) == Integer.valueOf(128));
    show(Double.parseDouble("1e-7"), Float.parseFloat("3.4e38"), Double.toHexString(0.1), 100.0 / 3, 1e21, 1.0f / 3);
    show(Double.hashCode(1.5), Float.floatToIntBits(Float.NaN), Double.longBitsToDouble(1), Boolean.hashCode(true));
    show(Math.floorMod(-7, 3), Math.round(2.5), Math.round(-2.5f), Math.rint(2.5), Math.ceil(-0.5), Math.floor(1e9));
    show(Math.abs(Integer.MIN_VALUE), Math.max(0.0, -0.0), Math.ulp(1.0), Math.fma(2, 3, 0.1), Math.sqrt(2));
    show(Math.multiplyHigh(1L << 62, 8), Math.pow(2, 10), Math.pow(10, -2), Math.log10(1000), Math.cbrt(27));
    fails(() -> Math.addExact(Integer.MAX_VALUE, 1));
    fails(() -> Math.toIntExact(1L << 31));
    fails(() -> Integer.parseInt("１２x"));
    fails(() -> Double.parseDouble(""));
    for (double x : new double[] {0, 0.5, -0.75, 1, 2, 10, 123.456, 1e10, Double.NaN}) {
      show(StrictMath.pow(x, 1.7), StrictMath.exp(x), StrictMath.cbrt(x), StrictMath.hypot(x, 3));
      show((float) Math.sin(x), (float) Math.cos(x), (float) Math.tan(x), (float) Math.asin(x), (float) Math.acos(x));
      show((float) Math.atan(x), (float) Math.atan2(x, -2), (float) Math.log(x), (float) Math.log1p(x));
      show((float) Math.sinh(x), (float) Math.cosh(x), (float) Math.tanh(x), (float) Math.expm1(x));
      show(Math.IEEEremainder(x, 3), Math.toDegrees(x));
    }
  }
}
