import java.text.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;

class Locales extends Show {
  public static void main(String[] args) {
    show(Locale.getDefault(), Locale.forLanguageTag("ja-JP").equals(Locale.JAPAN), "i".toUpperCase(new Locale("tr")));
    LocalDate day = LocalDate.of(2021, 3, 7);
    for (Locale locale : List.of(Locale.US, Locale.JAPAN, Locale.GERMANY, Locale.FRANCE)) {
      show(String.format(locale, "%,.2f", 1234567.891), NumberFormat.getCurrencyInstance(locale).format(1500));
      show(day.format(DateTimeFormatter.ofPattern("yyyy MMMM d (E)", locale)),
          WeekFields.of(locale).getFirstDayOfWeek());
      show(day.format(DateTimeFormatter.ofLocalizedDate(FormatStyle.LONG).withLocale(locale)));
    }
    show(Currency.getInstance("JPY").getDefaultFractionDigits(), java.time.chrono.JapaneseDate.from(day));
  }
}
