package shop;

public class Warehouse {
  static final int CAPACITY = 5;

  private int stock = 3;
  private int reserved;

  void reserve(int quantity) {
    if (quantity > stock - reserved) throw new Denied("out of stock");
    reserved += quantity;
  }

  void release(int quantity) {
    reserved -= quantity;
  }

  void dispatch(int quantity) {
    release(quantity);
    stock -= quantity;
  }

  public int restock(int quantity) {
    stock = Math.min(CAPACITY, stock + quantity);
    return stock;
  }
}
