package shop;

public class Denied extends RuntimeException {
  Denied(String why) {
    super(why);
  }
}
