package java.util.zip;

class CRC32__ {
  private static int update(int crc, int value) {
    crc = ~crc ^ value & 0xFF;
    for (int bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ -(crc & 1) & 0xEDB88320;
    return ~crc;
  }

  private static int updateBytes0(int crc, byte[] bytes, int start, int count) {
    for (int i = 0; i < count; i++) crc = update(crc, bytes[start + i]);
    return crc;
  }
}
