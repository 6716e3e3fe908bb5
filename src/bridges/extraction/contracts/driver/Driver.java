package hanrei;

import gov.nasa.jpf.vm.Verify;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.BiPredicate;

/**
 * Makes an object, calls its methods, and looks at its invariants after each call, also one that throws. Without WALKS,
 * it does so in every way.
 *
 * <p>{@code Driver CLASS CHECKER INVARIANTS CALLS WALKS NUMBERS IMPLEMENTATIONS MEMBER...}. Lists have commas, and a
 * member is a name and a descriptor. Those that make an object come first.
 */
public final class Driver {
  // As in call_search.cpp.
  private static final int OFFERS = 0;
  private static final int STARTS = 1;
  private static final int RETURNS = 2;
  private static final int WALKED = 3;
  private static final int FIRST_MEMBER = 7;
  private static final int MOST_ARGUMENT_LISTS = 48;

  private record Move(int member, Executable code, List<Values.Value> arguments) {}

  private final BiPredicate<Object, Integer> checker;
  private final long[] invariants;
  private final Values values;
  private final List<Move> moves = new ArrayList<>();
  private final List<List<Move>> movesOfMembers = new ArrayList<>();
  private int makingMoves;
  private int makers;

  @SuppressWarnings("unchecked")
  private Driver(String[] words) throws ReflectiveOperationException {
    checker = (BiPredicate<Object, Integer>) Class.forName(words[1]).getConstructor().newInstance();
    invariants = numbers(words[2]);
    values = new Values(numbers(words[5]));
    for (String pair : parts(words[6]))
      values.implement(Class.forName(pair.split("=")[0]), Class.forName(pair.split("=")[1]));
    for (int member = 0; FIRST_MEMBER + member < words.length; ++member)
      offer(member, Class.forName(words[0]), words[FIRST_MEMBER + member]);
  }

  public static void main(String[] words) throws ReflectiveOperationException {
    Driver driver = new Driver(words);
    int calls = Integer.parseInt(words[3]);
    int walks = Integer.parseInt(words[4]);
    if (walks == 0)
      driver.search(calls);
    else if (driver.makers > 0)
      driver.walk(calls, Verify.getInt(1, walks));
  }

  private void offer(int member, Class<?> subject, String name) throws NoSuchMethodException {
    Monitor.call(STARTS, member, null);
    Executable code = find(subject, name);
    List<Move> own = new ArrayList<>();
    for (List<Values.Value> arguments : values.argumentsOf(code, MOST_ARGUMENT_LISTS, true)) {
      Monitor.call(OFFERS, moves.size() + own.size(), Values.textOf(code, arguments));
      own.add(new Move(member, code, arguments));
    }
    moves.addAll(own);
    movesOfMembers.add(own);
    if (Values.needsNoReceiver(code)) {
      makingMoves = moves.size();
      makers = member + 1;
    }
  }

  private void search(int calls) throws ReflectiveOperationException {
    for (Object object = take(moves.get(Verify.getInt(0, makingMoves - 1)), null); object != null; --calls) {
      require(object, null);
      if (calls == 0 || makingMoves == moves.size())
        return;
      take(moves.get(Verify.getInt(makingMoves, moves.size() - 1)), object);
    }
  }

  private void walk(int calls, int seed) throws ReflectiveOperationException {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    values.answerBy(random);
    List<Move> path = new ArrayList<>(List.of(draw(0, makers, random)));
    for (Object object = take(path.get(0), null); object != null; --calls) {
      require(object, path);
      if (calls == 0 || makingMoves == moves.size())
        return;
      Move drawn = draw(makers, movesOfMembers.size(), random);
      Move move = new Move(drawn.member, drawn.code, Identifiers.among(drawn.code, drawn.arguments, object, random));
      path.add(move);
      take(move, object);
    }
  }

  /** Each member is as likely as another, and its plainest arguments are the likeliest. */
  private Move draw(int from, int to, Random random) {
    List<Move> own = movesOfMembers.get(from + random.nextInt(to - from));
    return own.get(random.nextInt(1 + random.nextInt(own.size())));
  }

  private static Object take(Move move, Object receiver) throws ReflectiveOperationException {
    Monitor.call(STARTS, move.member, null);
    try {
      Object result = Values.call(move.code, receiver, move.arguments);
      if (receiver != null || result != null)
        Monitor.call(RETURNS, move.member, null);
      return result;
    } catch (InvocationTargetException refused) {
      return null;
    }
  }

  private void require(Object object, List<Move> path) {
    for (long number : invariants) {
      if (holds(object, (int) number))
        continue;
      if (path != null) {
        StringJoiner calls = new StringJoiner("; ");
        for (Move move : path) calls.add(Values.textOf(move.code, move.arguments));
        Monitor.call(WALKED, number, calls.toString());
      }
      throw new AssertionError("broken #" + number);
    }
  }

  private boolean holds(Object object, int number) {
    try {
      return checker.test(object, number);
    } catch (RuntimeException undefined) {
      return false;
    }
  }

  private static Executable find(Class<?> subject, String member) throws NoSuchMethodException {
    for (Executable code : subject.getDeclaredConstructors()) {
      if (member.equals("<init>" + descriptor(void.class, code)))
        return code;
    }
    for (Class<?> type = subject; type != null; type = type.getSuperclass()) {
      for (Method code : type.getDeclaredMethods()) {
        if (member.startsWith(code.getName()) && member.equals(code.getName() + descriptor(code.getReturnType(), code)))
          return code;
      }
    }
    throw new NoSuchMethodException(member);
  }

  private static String descriptor(Class<?> result, Executable code) {
    StringBuilder text = new StringBuilder("(");
    for (Class<?> parameter : code.getParameterTypes()) text.append(parameter.descriptorString());
    return text + ")" + result.descriptorString();
  }

  private static String[] parts(String list) {
    return list.isEmpty() ? new String[0] : list.split(",");
  }

  private static long[] numbers(String list) {
    String[] parts = parts(list);
    long[] numbers = new long[parts.length];
    for (int i = 0; i < parts.length; ++i) numbers[i] = Long.parseLong(parts[i]);
    return numbers;
  }
}
