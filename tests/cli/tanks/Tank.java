public class Tank {
  static int n;

  static synchronized void fill() {
    if (n < 3)
      n++;
  }

  static void drain() {
    n = 0;
  }

  public static void main(String[] arguments) throws Exception {
    Thread other = new Thread(Tank::fill);
    other.start();
    fill();
    other.join();
    assert n < Integer.getInteger("N", 2);
  }
}
