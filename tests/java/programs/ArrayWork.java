import java.util.*;

class ArrayWork extends Show {
  public static void main(String[] args) {
    int[] numbers = new Random(1).ints(300, -50, 50).toArray();
    Arrays.sort(numbers);
    show(Arrays.copyOfRange(numbers, 0, 20), Arrays.binarySearch(numbers, 99), Arrays.hashCode(numbers));
    long[][][] cube = new long[2][3][];
    cube[1][2] = new long[] {4};
    show(cube, cube.getClass().getName(), cube.clone()[1] == cube[1], new boolean[2][2], new char[] {'あ'});
    System.arraycopy(numbers, 0, numbers, 1, 299);
    show(numbers[299], Arrays.mismatch(new byte[40], new byte[41]), Arrays.equals(new double[9], new double[9]));
    short[] left = new short[30];
    short[] right = new short[30];
    right[21] = -3;
    show(Arrays.compare(left, right), Arrays.mismatch(left, right),
        Arrays.equals("abcdefghi".toCharArray(), new char[9]));
    String[] words = {"pear", "Fig", "apple"};
    Arrays.sort(words, String.CASE_INSENSITIVE_ORDER);
    show(words, Arrays.copyOf(words, 4), Arrays.asList(words).toArray(new CharSequence[0]).getClass());
    Object any = words;
    show(any instanceof Comparable[], any instanceof Cloneable, any instanceof Integer[],
        (Object) cube instanceof Object[][]);
    Object[] target = new Integer[3];
    failsWith(() -> System.arraycopy(new Object[] {1, "two", 3}, 0, target, 0, 3));
    show(target);
    failsWith(() -> System.arraycopy(numbers, 0, new long[1], 0, 1));
    failsWith(() -> System.arraycopy(numbers, 299, numbers, 0, 2));
    double[] reals = {2, Double.NaN, -0.0, 0.0, -1};
    Arrays.sort(reals);
    Arrays.parallelPrefix(new int[] {1, 2, 3}, Integer::sum);
    show(reals);
  }
}
