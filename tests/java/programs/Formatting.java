import java.math.*;
import java.text.*;
import java.time.*;
import java.util.*;

class Formatting extends Show {
  public static void main(String[] args) {
    System.out.printf("%d|%5d|%-5d|%05d|%+d|%,d|%(d|%x|%#o%n", 1, 2, 3, 4, 5, 1234567, -6, 255, 8);
    System.out.printf("%f|%.2f|%,10.1f|%e|%g|%a|%.0f%n", 1.5, 2.675, 12345.67, 1e-5, 1234.5, 1.0, 0.5);
    System.out.printf("%s|%S|%10s|%-4.2s|%c|%b|%h|%%|%2$s%n", null, "up", "右", "cut", 'x', "yes", "hi");
    show("%,.3f %d".formatted(new BigDecimal("1234567.8915"), BigInteger.TEN.pow(25)));
    show(String.format(Locale.ROOT, "%,.1f", 1e6),
        String.format(Locale.US, "%tF %<tT", LocalDateTime.of(2020, 1, 2, 3, 4)));
    fails(() -> String.format("%d", "text"));
    fails(() -> String.format("%s %s", 1));
    show(new DecimalFormat("#,##0.00;(#)").format(-1234.565), new DecimalFormat("0.#%").format(0.256));
    show(NumberFormat.getInstance().format(1234.5678), NumberFormat.getCurrencyInstance(Locale.US).format(12.5));
    show(MessageFormat.format("{0} has {1,number,integer} {2,choice,1#file|1<files}", "disk", 1234, 2));
    fails(() -> show(NumberFormat.getInstance().parse("1,234.5x")));
  }
}
