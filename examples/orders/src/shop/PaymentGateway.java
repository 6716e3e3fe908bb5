package shop;

/** A service on the network. */
public interface PaymentGateway {
  boolean charge(int amount);
}
