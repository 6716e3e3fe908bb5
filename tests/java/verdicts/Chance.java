import java.security.*;
import java.util.*;
import java.util.concurrent.*;

class Chance {
  static void assertionOfThreadLocalRandom() {
    assert ThreadLocalRandom.current().nextInt(3, 40) != 37;
  }
  static void assertionOfRange() {
    assert new Random().nextInt(10, 50) != 47;
  }
  static void assertionOfSecureRandom() {
    assert new SecureRandom().nextInt(50) != 47;
  }
  static void assertionOfShuffle() {
    List<Integer> cards = new ArrayList<>(List.of(1, 2, 3, 4));
    Collections.shuffle(cards);
    assert !cards.equals(List.of(4, 3, 1, 2));
  }
  static void doubtOfDouble() {
    assert (int)(Math.random() * 1000) != 377;
  }
  static void doubtOfLong() {
    assert new Random().nextLong() % 1000 != 377;
  }
  static void doubtOfStream() {
    assert new Random().ints(1, 0, 1000).sum() != 377;
  }
  static void doubtOfSplittable() {
    assert new SplittableRandom().nextInt(1000) != 377;
  }
  static void doubtOfBytes() {
    byte[] key = new byte[1];
    new SecureRandom().nextBytes(key);
    assert key[0] != 77;
  }
  static void doubtOfInput() throws Exception {
    assert System.in.read() != 'q';
  }
}
