package java.text;

import java.util.Locale;

/** Formatting a number in the usual locales need not start the machinery that finds locale data. */
class DecimalFormatSymbols__ {
  private Locale locale;
  private char decimalSeparator, groupingSeparator, patternSeparator, percent, zeroDigit, digit, minusSign, exponential;
  private char perMill, monetarySeparator, monetaryGroupingSeparator;
  private String percentText, minusSignText, exponentialSeparator, perMillText, infinity, NaN;

  private static native DecimalFormatSymbols getInstance$original(Locale locale);

  private native void initialize$original(Locale locale);

  private static boolean isUsual(Locale locale) {
    return locale.equals(Locale.US) || locale.equals(Locale.ROOT) || locale.equals(Locale.ENGLISH)
        || locale.equals(Locale.JAPAN) || locale.equals(Locale.JAPANESE);
  }

  public static DecimalFormatSymbols getInstance(Locale locale) {
    return isUsual(locale) ? new DecimalFormatSymbols(locale) : getInstance$original(locale);
  }

  private void initialize(Locale locale) {
    if (!isUsual(locale)) {
      initialize$original(locale);
      return;
    }
    this.locale = locale;
    decimalSeparator = monetarySeparator = '.';
    groupingSeparator = monetaryGroupingSeparator = ',';
    patternSeparator = ';';
    zeroDigit = '0';
    digit = '#';
    percent = (percentText = "%").charAt(0);
    minusSign = (minusSignText = "-").charAt(0);
    exponential = (exponentialSeparator = "E").charAt(0);
    perMill = (perMillText = "‰").charAt(0);
    infinity = "∞";
    NaN = "NaN";
  }
}
