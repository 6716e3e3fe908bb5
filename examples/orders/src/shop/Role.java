package shop;

public enum Role {
  CLERK, MANAGER, DIRECTOR;

  boolean isAtLeast(Role other) {
    return ordinal() >= other.ordinal();
  }
}
