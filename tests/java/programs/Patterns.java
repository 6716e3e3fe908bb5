import java.util.*;
import java.util.regex.*;

class Patterns extends Show {
  public static void main(String[] args) {
    Matcher date = Pattern.compile("(?<year>\\d{4})-(\\d\\d?)(?:-(\\d+))?").matcher("from 2020-1 to 2021-12-31");
    while (date.find()) show(date.group("year"), date.group(3), date.start(), date.end(2));
    show("a1b22c".replaceAll("(\\d)+", "<$1>"), "x  y\tz".split("\\s+"), "ABC".matches("(?i)a.c"));
    show("ひらカタ漢字".replaceAll("\\p{InKatakana}|\\p{IsHan}", "*"), "aXbX".replaceFirst("(?<=b)X", "!"));
    show(Pattern.compile("\\b(\\w)\\w*\\1\\b").matcher("noon is a level").results().map(MatchResult::group).toList());
    show(Pattern.compile("^.+?$", Pattern.MULTILINE).matcher("a\nb").replaceAll(m -> m.group().toUpperCase()));
    fails(() -> Pattern.compile("(unclosed"));
    Scanner scanner = new Scanner("12 3.5 word\nnext line");
    show(scanner.nextInt(), scanner.nextDouble(), scanner.hasNextInt(), scanner.nextLine(), scanner.nextLine());
  }
}
