import java.security.*;
import java.util.*;

class Digests extends Show {
  public static void main(String[] args) throws Exception {
    for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
      show(HexFormat.of().formatHex(MessageDigest.getInstance(name).digest("abc".getBytes())));
    }
    fails(() -> MessageDigest.getInstance("none"));
    show(UUID.nameUUIDFromBytes(new byte[] {1}));
    java.util.zip.CRC32 sum = new java.util.zip.CRC32();
    sum.update("123456789".getBytes());
    sum.update(7);
    show(sum.getValue());
  }
}
