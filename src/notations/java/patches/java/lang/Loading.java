// There is one module, which has no name and so hides nothing, and one class loader.
package java.lang;

import hanrei.Host;
import hanrei.ProgramLoader;
import java.io.InputStream;

class Class__<T> {
  private native String resolveName(String name);

  public ClassLoader getClassLoader() {
    return Host.isOfProgram((Class<?>) (Object) this) ? ProgramLoader.INSTANCE : null;
  }

  public static Class<?> forName(Module module, String name) {
    return ProgramLoader.find(name);
  }

  public InputStream getResourceAsStream(String name) {
    return Host.open(resolveName(name));
  }

  public Package getPackage() {
    Class<?> self = (Class<?>) (Object) this;
    return self.isPrimitive() || self.isArray() ? null : Packages.named(self.getPackageName());
  }

  // A cache would make states differ by who had reflected on what.
  private Class$ReflectionData__<T> reflectionData() {
    return new Class$ReflectionData__<>(0);
  }
}

class Class$ReflectionData__<T> {
  Class$ReflectionData__(int redefinedCount) {}
}

final class Packages {
  private static final java.util.Map<String, Package> known = new java.util.HashMap<>();

  static synchronized Package named(String name) {
    if (!known.containsKey(name))
      known.put(name, new Package(name, Object.class.getModule()));
    return known.get(name);
  }
}

class ClassLoader__ {
  public static ClassLoader getSystemClassLoader() {
    return ProgramLoader.INSTANCE;
  }

  public static ClassLoader getPlatformClassLoader() {
    return ProgramLoader.INSTANCE;
  }

  public Module getUnnamedModule() {
    return Object.class.getModule();
  }
}

class Module__ {
  public InputStream getResourceAsStream(String name) {
    return Host.open(name.startsWith("/") ? name.substring(1) : name);
  }
}

/** The environment is empty. */
class ProcessEnvironment__ {
  private static byte[][] environ() {
    return new byte[0][];
  }
}
