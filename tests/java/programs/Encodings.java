import java.net.*;
import java.nio.*;
import java.nio.charset.*;
import java.text.*;
import java.util.*;

class Encodings extends Show {
  public static void main(String[] args) throws Exception {
    for (String name :
        List.of("UTF-8", "UTF-16", "UTF-32LE", "ISO-8859-1", "US-ASCII", "Shift_JIS", "MS932", "EUC-JP")) {
      byte[] bytes = "aé日本".getBytes(name);
      show(Charset.forName(name), HexFormat.of().formatHex(bytes), new String(bytes, name));
    }
    show("語".getBytes(), new String(new byte[] {-1, 65}, StandardCharsets.UTF_8), Charset.defaultCharset());
    fails(() -> "x".getBytes("no-such"));
    fails(() -> StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(new byte[] {-61})));
    show(Base64.getEncoder().encodeToString("any carnal".getBytes()), new String(Base64.getDecoder().decode("aGk=")));
    show(URLEncoder.encode("a b&語", "UTF-8"), URI.create("scheme://name/a/../b?q=1").normalize().getPath());
    show(Normalizer.normalize("ｶﾞ①é", Normalizer.Form.NFKC), Normalizer.normalize("é", Normalizer.Form.NFD).length());
    show(UUID.fromString("123e4567-e89b-12d3-a456-426614174000").version(), new UUID(1, 2));
  }
}
