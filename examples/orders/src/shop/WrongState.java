package shop;

public class WrongState extends RuntimeException {
  WrongState(Status status) {
    super("the order is " + status);
  }
}
