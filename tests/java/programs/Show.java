import java.util.*;

/** What the programs beside this print with. Each must print the same on hanrei as on a plain JVM. */
class Show {
  interface Action {
    void run() throws Throwable;
  }

  static void show(Object... values) {
    String line = Arrays.deepToString(values);
    System.out.println(line.substring(1, line.length() - 1));
  }

  static void fails(Action action) {
    try {
      action.run();
      show("no exception");
    } catch (NullPointerException e) {
      show("NullPointerException"); // HotSpot makes up a message from the bytecode
    } catch (Throwable e) {
      show(e);
    }
  }

  static void failsWith(Action action) {
    try {
      action.run();
      show("no exception");
    } catch (Throwable e) {
      show(e.getClass().getName());
    }
  }

  /** Runs the programs that are named, with a form feed after the output of each. */
  public static void main(String[] names) throws Exception {
    for (String name : names) {
      Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
      System.out.print('\f');
    }
    System.out.flush();
  }
}
