class Inheritance extends Show {
  interface Named {
    int ONE = trace("Named", 1);
    default String name() {
      return "named" + secret();
    }
    private String secret() {
      return "!";
    }
    static String of(Named it) {
      return it.name();
    }
  }
  interface Titled extends Named {
    default String name() {
      return "titled " + Named.super.name();
    }
  }
  interface Plain {
    int TWO = trace("Plain", 2);
  }
  abstract static class Base implements Named, Plain {
    static {
      trace("Base", 0);
    }
    int value = 1;
    Base() {
      show("constructing", describe());
    }
    abstract String describe();
    Object copy() {
      return "base";
    }
    private String hidden() {
      return "base";
    }
    static String kind() {
      return "base";
    }
  }
  static class Derived extends Base implements Titled, Cloneable {
    static final int CONSTANT = 5;
    static {
      trace("Derived", 0);
    }
    int value = 2;
    String describe() {
      return "value " + value + " " + super.value;
    }
    String copy() {
      return "derived " + super.copy();
    }
    String hidden() {
      return "derived";
    }
    public Derived clone() throws CloneNotSupportedException {
      return (Derived) super.clone();
    }
    class Inner {
      int sum() {
        return value + ((Base) Derived.this).value;
      }
    }
  }
  static class Broken {
    static int value = 1 / trace("Broken", 0);
  }

  static int trace(String name, int value) {
    show("initialising", name);
    return value;
  }

  public static void main(String[] args) throws Exception {
    show(Derived.CONSTANT, new Derived[1].length);
    show(Derived.kind());
    Derived derived = new Derived();
    Base base = derived;
    show(base.describe(), base.copy(), base.hidden(), Named.of(base), base.value, derived.new Inner().sum());
    show(derived.clone().value, derived.clone() != derived, Plain.TWO);
    show(new Named() {
      public String toString() {
        return name();
      }
    });
    try {
      show(Broken.value);
    } catch (ExceptionInInitializerError e) {
      show(e.getCause());
    }
    failsWith(() -> show(Broken.value));
    failsWith(() -> new Object() {
      Object twin() throws Exception {
        return clone();
      }
    }.twin());
  }
}
