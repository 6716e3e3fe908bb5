import java.text.*;
import java.util.*;

class Collation extends Show {
  public static void main(String[] args) {
    List<String> words = new ArrayList<>(List.of("b", "Á", "a", "B"));
    words.sort(Collator.getInstance(Locale.US));
    BreakIterator breaks = BreakIterator.getWordInstance();
    breaks.setText("two words");
    show(words, breaks.next(), breaks.next(), "ΟΔΟΣ".toLowerCase(), Locale.JAPAN.getDisplayCountry());
    show(java.sql.Timestamp.valueOf("2020-01-02 03:04:05.6").toLocalDateTime(), java.sql.Date.valueOf("2020-01-02"));
  }
}
