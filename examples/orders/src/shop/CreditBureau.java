package shop;

/** A service on the network. */
public interface CreditBureau {
  boolean isGoodFor(int amount);
}
