package vdm;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Values as VDM text, and back. */
final class Text {
  private static final String SPECIAL = "\n\t\r\f\007\033\\";
  private static final String ESCAPES = "ntrfae\\";

  private final String text;
  private final Enum<?>[] quotes;
  private int at;

  private Text(String text, Enum<?>[] quotes) {
    this.text = text;
    this.quotes = quotes;
  }

  static String of(Object value) {
    if (value == null) {
      return "nil";
    } else if (value == Vdm.NOTHING) {
      return "()";
    } else if (value instanceof Double real) {
      return ofReal(Vdm.finite(real));
    } else if (value instanceof Character character) {
      return quoted(character.toString(), '\'');
    } else if (Vdm.isText(value)) {
      return Vdm.asText(value).isEmpty() ? "[]" : quoted(Vdm.asText(value), '"');
    } else if (value instanceof Items<?> items) {
      return value instanceof Seq ? listed("[", items.items, "]") : listed("{", items.items, "}");
    } else if (value instanceof Compound compound) {
      return listed("mk_" + compound.tag() + "(", compound.fields(), ")");
    } else if (value instanceof VdmMap<?, ?> map) {
      StringJoiner maplets = new StringJoiner(", ", "{", "}").setEmptyValue("{|->}");
      map.dom().forEach(key -> maplets.add(of(key) + " |-> " + of(map.get(key))));
      return maplets.toString();
    }
    return value.toString();
  }

  private static String listed(String opening, Object[] items, String closing) {
    StringJoiner list = new StringJoiner(", ", opening, closing);
    for (Object item : items) {
      list.add(of(item));
    }
    return list.toString();
  }

  private static String quoted(String characters, char mark) {
    StringBuilder result = new StringBuilder().append(mark);
    for (char character : characters.toCharArray()) {
      int special = SPECIAL.indexOf(character);
      result.append(special >= 0 || character == mark ? "\\" : "");
      result.append(special >= 0 ? ESCAPES.charAt(special) : character);
    }
    return result.append(mark).toString();
  }

  /** Java 17's own text for a double is not always the shortest. */
  private static String ofReal(double real) {
    if (real == Math.rint(real)) {
      return new BigDecimal(real).toPlainString();
    }
    BigDecimal shortest = BigDecimal.ZERO;
    for (int digits = 1; shortest.doubleValue() != real; digits++) {
      shortest = new BigDecimal(real).round(new MathContext(digits));
    }
    if (Math.abs(real) >= 1e-3 && Math.abs(real) < 1e7) {
      return shortest.toPlainString();
    }
    int exponent = shortest.precision() - shortest.scale() - 1;
    return shortest.scaleByPowerOfTen(-exponent).toPlainString() + (shortest.precision() == 1 ? ".0E" : "E") + exponent;
  }

  /** Reads literals, tuples, tokens and collections, separated by commas. Throws IllegalArgumentException. */
  static Seq<Object> read(String text, Enum<?>[] quotes) {
    return new Text(text + "\0", quotes).list("\0");
  }

  private boolean accept(String word) {
    while (at < text.length() && (Character.isWhitespace(text.charAt(at)) || text.startsWith("--", at))) {
      at = text.startsWith("--", at) ? (text + "\n").indexOf('\n', at) : at + 1;
      at = Math.min(at, text.length() - 1);
    }
    boolean found = text.startsWith(word, at);
    at += found ? word.length() : 0;
    return found;
  }

  private void expect(String word) {
    if (!accept(word)) {
      throw new IllegalArgumentException("this is not a VDM value, at character " + (at + 1));
    }
  }

  private Seq<Object> list(String closing) {
    List<Object> items = new ArrayList<>();
    while (!accept(closing)) {
      if (!items.isEmpty()) {
        expect(",");
      }
      items.add(value());
    }
    return Seq.copyOf(items);
  }

  private Object value() {
    if (accept("[")) {
      return list("]");
    } else if (accept("{")) {
      return setOrMap();
    } else if (accept("mk_(")) {
      return new AnyTuple(list(")").items);
    } else if (accept("mk_token(")) {
      return new VdmToken(list(")").head());
    } else if (accept("mk_")) {
      throw new UnsupportedOperationException("a record cannot be read from text");
    } else if (accept("\"")) {
      return characters('"');
    } else if (accept("'")) {
      return characters('\'').charAt(0);
    } else if (accept("nil")) {
      return null;
    } else if (accept("true")) {
      return true;
    } else if (accept("false")) {
      return false;
    }
    for (Enum<?> quote : quotes) {
      if (accept(quote.toString())) {
        return quote;
      }
    }
    int start = at;
    while ("+-.eE0123456789".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    BigDecimal number = new BigDecimal(text.substring(start, at));
    return number.scale() == 0 ? (Object) number.longValueExact() : (Object) number.doubleValue();
  }

  private Object setOrMap() {
    VdmMap<Object, Object> map = VdmMap.of();
    VdmSet<Object> set = VdmSet.of();
    boolean isMap = accept("|->");
    while (!accept("}")) {
      if (!set.isEmpty()) {
        expect(",");
      }
      Object member = value();
      set = set.union(VdmSet.of(member));
      if (accept("|->")) {
        isMap = true;
        map = map.and(member, value());
      }
    }
    return isMap ? map : set;
  }

  private String characters(char mark) {
    StringBuilder result = new StringBuilder();
    for (; at < text.length() - 2 && text.charAt(at) != mark; at++) {
      int escape = text.charAt(at) == '\\' ? ESCAPES.indexOf(text.charAt(++at)) : -1;
      result.append(escape >= 0 ? SPECIAL.charAt(escape) : text.charAt(at));
    }
    expect(String.valueOf(mark));
    return result.toString();
  }
}
