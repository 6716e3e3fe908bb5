/**
 * In the classes beside this, each static method is a case. Its name begins with its verdict; "doubt" is anything but
 * "holds".
 */
class Harness {
  interface Body {
    void run() throws Exception;
  }

  static Thread start(Body body) {
    Thread thread = new Thread(() -> {
      try {
        body.run();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    });
    thread.start();
    return thread;
  }

  static void together(Body first, Body second) throws Exception {
    Thread other = start(first);
    second.run();
    other.join();
  }

  static void twice(Body body) throws Exception {
    together(body, body);
  }
}
