import java.math.*;

class BigNumbers extends Show {
  public static void main(String[] args) {
    BigInteger factorial = BigInteger.ONE;
    for (int n = 2; n <= 60; n++) factorial = factorial.multiply(BigInteger.valueOf(n));
    BigInteger prime = BigInteger.TWO.pow(89).subtract(BigInteger.ONE);
    show(factorial, factorial.sqrt(), factorial.divideAndRemainder(prime), factorial.modInverse(prime),
        factorial.toString(36));
    show(BigInteger.TEN.modPow(factorial, prime), prime.negate().shiftRight(70),
        factorial.gcd(prime.add(BigInteger.ONE)));
    show(factorial.doubleValue(), prime.toByteArray(), prime.isProbablePrime(10),
        BigInteger.valueOf(90).nextProbablePrime());
    BigDecimal price = new BigDecimal("19.995");
    for (RoundingMode mode : RoundingMode.values())
      fails(() -> show(price.setScale(2, mode), price.negate().setScale(0, mode)));
    show(BigDecimal.ONE.divide(BigDecimal.valueOf(7), MathContext.DECIMAL128), new BigDecimal(0.1),
        BigDecimal.valueOf(1e-10));
    show(new BigDecimal("1000").stripTrailingZeros(), price.pow(9).toPlainString(), price.sqrt(MathContext.DECIMAL64));
    show(price.equals(new BigDecimal("19.9950")), price.compareTo(new BigDecimal("19.9950")), price.doubleValue());
    fails(() -> BigDecimal.ONE.divide(BigDecimal.valueOf(3)));
    fails(price::intValueExact);
  }
}
