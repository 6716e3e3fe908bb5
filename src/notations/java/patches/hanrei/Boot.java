package hanrei;

import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;

/** Takes the place of the later phases of the JDK's start, which set up modules and class loaders. */
final class Boot {
  static void run() {
    // It must come before the factory of reflection, as it does in HotSpot.
    Unsafe.getUnsafe().ensureClassInitialized(java.lang.reflect.AccessibleObject.class);
    VM.initLevel(4);
  }
}
