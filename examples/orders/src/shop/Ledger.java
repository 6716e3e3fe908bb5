package shop;

public class Ledger {
  private int received;

  void book(int amount) {
    received += amount;
  }

  int refund() {
    int amount = received;
    received = 0;
    return amount;
  }

  void close() {
    received = 0;
  }
}
