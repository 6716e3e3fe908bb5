import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The map is safe for threads, but looking and then booking is not. With the argument "atomic" it holds. */
public class Seats {
  static final Map<String, String> booked = new ConcurrentHashMap<>();

  static boolean book(String seat, String guest, boolean atomic) {
    if (atomic) return booked.putIfAbsent(seat, guest) == null;
    if (booked.containsKey(seat)) return false;
    booked.put(seat, guest);
    return true;
  }

  public static void main(String[] args) throws Exception {
    boolean atomic = List.of(args).contains("atomic");
    ExecutorService office = Executors.newSingleThreadExecutor();
    Callable<Boolean> online = () -> book("12A", "Aoi", atomic);
    var first = office.submit(online);
    boolean second = book("12A", "Ren", atomic);
    assert first.get() != second : "12A was sold twice";
    office.shutdown();
  }
}
