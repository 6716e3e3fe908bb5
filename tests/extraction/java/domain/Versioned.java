package domain;

abstract class Versioned {
  private long version;

  protected int step() {
    return 1;
  }

  protected final void touch() {
    version += step();
  }

  public void reset() {
    version = 0;
  }
}
