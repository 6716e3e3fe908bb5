package jdk.internal.loader;

class BootLoader__ {
  static {
    hanrei.ProgramLoader.INSTANCE.getClass(); // in place of an initialiser that defines a module
  }

  public static Module getUnnamedModule() {
    return Object.class.getModule();
  }

  public static Class<?> loadClassOrNull(String name) {
    return hanrei.ProgramLoader.find(name);
  }
}
