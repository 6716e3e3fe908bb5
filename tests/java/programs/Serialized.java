import java.io.*;
import java.math.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;

class Serialized extends Show {
  static class Base {
    int fresh = 7;
  }
  static class Order extends Base implements Serializable {
    final String item = "tea";
    transient int cached = 5;
    long count = 1L << 40;
    boolean paid = true;
    Order next = this;
    List<Object> notes = new ArrayList<>(
        List.of(1.5, TimeUnit.DAYS, new BigDecimal("2.50"), LocalDate.EPOCH, new TreeMap<>(Map.of(1, 2))));
  }

  public static void main(String[] args) throws Exception {
    Order order = new Order();
    order.fresh = 0;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(order);
    }
    Order copy = (Order) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    show(Arrays.hashCode(bytes.toByteArray()), copy.fresh, copy.cached, copy.count, copy.paid, copy.next == copy,
        copy.notes);
    fails(() -> new ObjectOutputStream(bytes).writeObject(new Base()));
  }
}
