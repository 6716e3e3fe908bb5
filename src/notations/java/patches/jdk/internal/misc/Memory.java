package jdk.internal.misc;

class Unsafe__ {
  public native byte getByte(Object object, long offset);

  public native void putByte(Object object, long offset, byte value);

  private void copySwapMemory0(Object from, long fromOffset, Object to, long toOffset, long size, long width) {
    byte[] bytes = new byte[(int) size];
    for (int i = 0; i < size; i++) bytes[i] = getByte(from, fromOffset + (i ^ width - 1));
    for (int i = 0; i < size; i++) putByte(to, toOffset + i, bytes[i]);
  }
}
