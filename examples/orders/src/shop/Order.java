package shop;

import java.util.ArrayList;
import java.util.List;

public class Order {
  static final int MOST_ITEMS = 4;
  static final int UNIT_PRICE = 50;

  final long id;
  private final List<String> items = new ArrayList<>();
  private Status status = Status.DRAFT;
  private int rejections;

  Order(long id) {
    this.id = id;
  }

  public Status status() {
    return status;
  }

  public int size() {
    return items.size();
  }

  public int total() {
    return size() * UNIT_PRICE;
  }

  int rejections() {
    return rejections;
  }

  void require(Status... allowed) {
    if (!List.of(allowed).contains(status)) throw new WrongState(status);
  }

  void moveTo(Status next) {
    status = next;
  }

  void add(int quantity) {
    if (quantity < 1) throw new IllegalArgumentException("no quantity");
    if (size() + quantity > MOST_ITEMS) throw new Denied("too many items");
    for (int i = 0; i < quantity; i++) items.add("widget");
  }

  void removeLast() {
    if (items.isEmpty()) throw new Denied("no items");
    items.remove(items.size() - 1);
  }

  void reject() {
    rejections++;
    moveTo(Status.REJECTED);
  }
}
