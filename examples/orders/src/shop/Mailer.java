package shop;

public interface Mailer {
  void send(String text);
}
