package hanrei;

import jdk.internal.misc.VM;

/** Takes the place of the later phases of the JDK's start, which set up modules and class loaders. */
final class Boot {
  static void run() {
    VM.initLevel(4);
  }
}
