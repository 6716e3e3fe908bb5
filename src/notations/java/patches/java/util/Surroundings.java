package java.util;

class TimeZone__ {
  private static String getSystemTimeZoneID(String javaHome) {
    return "UTC";
  }
}

/** What programs rely on is that no two are equal. */
class UUID__ {
  public static UUID randomUUID() {
    long number = ++IssuedUuids.count;
    return new UUID(number * 0x9E3779B97F4A7C15L & ~0xF000L | 0x4000L, Long.MIN_VALUE | number);
  }
}

final class IssuedUuids {
  static long count;
}
