import java.util.*;

class Texts extends Show {
  public static void main(String[] args) {
    String text = "  The quick 狐 jumps 🦊 over ";
    show(text.strip(), text.length(), text.codePointCount(0, text.length()), text.indexOf("狐"), text.hashCode());
    show(text.toUpperCase(), "İI".toLowerCase(), "straße".toUpperCase(), text.replace("u", "UU"), text.split(" "));
    show("a,b,,".split(",", -1), String.join("-", List.of("x", "y")), "ab".repeat(3), " ".isBlank(),
        "b".compareTo("あ"));
    show("ÄB".equalsIgnoreCase("äb"), "abc".chars().sum(), "a\nb\r\nc".lines().toList(), "x".indent(2).length());
    show(new String("lit").intern() == "lit", new String("lit") == "lit", ("n" + args.length).intern() == "n0");
    show("""
        first \
        line
          "second"\ttab
        """);
    StringBuilder builder = new StringBuilder("hello");
    builder.insert(0, 1.5f).append('語').append((Object) null).append(Long.MIN_VALUE).reverse().setCharAt(0, '_');
    show(builder, builder.deleteCharAt(3).replace(1, 2, "長い").lastIndexOf("l"), new StringBuffer("sb").append(true));
    Object lazy = new Object() {
      public String toString() {
        return null;
      } };
    char c = 'c';
    byte b = -1;
    show("" + lazy + c + b + 1L + 2f + 3d + null + true + "\u0001\u0002" + args.length + "\0".length());
    show(new StringJoiner(", ", "[", "]").add("a").add("b"), Collections.list(new StringTokenizer("a b;c", " ;")));
    for (int code : new int[] {'a', 'É', '５', 'あ', '漢', 0x1F98A, '\u3000', 0x20BB7}) {
      show(Character.isLetter(code), Character.digit(code, 10), Character.getType(code), Character.isWhitespace(code),
          Character.UnicodeBlock.of(code), Character.toString(code));
    }
  }
}
