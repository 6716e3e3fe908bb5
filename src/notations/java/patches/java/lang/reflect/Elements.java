package java.lang.reflect;

/** In Java, so that each access to an element is checked for races like any other. */
class Array__ {
  public static native int getLength(Object array);

  private static native Object newArray(Class<?> component, int length);

  public static Object get(Object array, int index) {
    if (array instanceof boolean[] elements)
      return elements[index];
    if (array instanceof byte[] elements)
      return elements[index];
    if (array instanceof char[] elements)
      return elements[index];
    if (array instanceof short[] elements)
      return elements[index];
    if (array instanceof int[] elements)
      return elements[index];
    if (array instanceof long[] elements)
      return elements[index];
    if (array instanceof float[] elements)
      return elements[index];
    if (array instanceof double[] elements)
      return elements[index];
    getLength(array); // throws if it is no array
    return ((Object[]) array)[index];
  }

  public static void set(Object array, int index, Object value) {
    getLength(array);
    Object element = Invoker.convert(value, array.getClass().getComponentType());
    if (array instanceof boolean[] elements)
      elements[index] = (Boolean) element;
    else if (array instanceof byte[] elements)
      elements[index] = (Byte) element;
    else if (array instanceof char[] elements)
      elements[index] = (Character) element;
    else if (array instanceof short[] elements)
      elements[index] = (Short) element;
    else if (array instanceof int[] elements)
      elements[index] = (Integer) element;
    else if (array instanceof long[] elements)
      elements[index] = (Long) element;
    else if (array instanceof float[] elements)
      elements[index] = (Float) element;
    else if (array instanceof double[] elements)
      elements[index] = (Double) element;
    else
      ((Object[]) array)[index] = element;
  }

  private static Object multiNewArray(Class<?> component, int[] lengths) {
    if (lengths.length == 0)
      throw new IllegalArgumentException("Empty dimensions array.");
    if (lengths.length == 1)
      return newArray(component, lengths[0]);
    int[] rest = java.util.Arrays.copyOfRange(lengths, 1, lengths.length);
    Class<?> row = component;
    for (int i = 0; i < rest.length; i++) row = row.arrayType();
    Object[] rows = (Object[]) newArray(row, lengths[0]);
    for (int i = 0; i < rows.length; i++) rows[i] = multiNewArray(component, rest);
    return rows;
  }

  private static Object primitives(Object array) {
    if (array instanceof Object[])
      throw new IllegalArgumentException("Argument is not an array of primitive type");
    return array;
  }

  public static boolean getBoolean(Object array, int index) {
    return (Boolean) Invoker.convert(get(primitives(array), index), boolean.class);
  }

  public static void setBoolean(Object array, int index, boolean value) {
    set(primitives(array), index, value);
  }

  public static byte getByte(Object array, int index) {
    return (Byte) Invoker.convert(get(primitives(array), index), byte.class);
  }

  public static void setByte(Object array, int index, byte value) {
    set(primitives(array), index, value);
  }

  public static char getChar(Object array, int index) {
    return (Character) Invoker.convert(get(primitives(array), index), char.class);
  }

  public static void setChar(Object array, int index, char value) {
    set(primitives(array), index, value);
  }

  public static short getShort(Object array, int index) {
    return (Short) Invoker.convert(get(primitives(array), index), short.class);
  }

  public static void setShort(Object array, int index, short value) {
    set(primitives(array), index, value);
  }

  public static int getInt(Object array, int index) {
    return (Integer) Invoker.convert(get(primitives(array), index), int.class);
  }

  public static void setInt(Object array, int index, int value) {
    set(primitives(array), index, value);
  }

  public static long getLong(Object array, int index) {
    return (Long) Invoker.convert(get(primitives(array), index), long.class);
  }

  public static void setLong(Object array, int index, long value) {
    set(primitives(array), index, value);
  }

  public static float getFloat(Object array, int index) {
    return (Float) Invoker.convert(get(primitives(array), index), float.class);
  }

  public static void setFloat(Object array, int index, float value) {
    set(primitives(array), index, value);
  }

  public static double getDouble(Object array, int index) {
    return (Double) Invoker.convert(get(primitives(array), index), double.class);
  }

  public static void setDouble(Object array, int index, double value) {
    set(primitives(array), index, value);
  }
}
