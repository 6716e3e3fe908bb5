package hanrei;

import gov.nasa.jpf.vm.Verify;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Makes an object in every way, calls its methods in every order, and looks at its invariants after each call, also one
 * that throws: {@code Driver CLASS INVARIANTS_CLASS INVARIANTS CALLS NUMBERS IMPLEMENTATIONS MEMBER...}. Lists have
 * commas, and a member is a name and a descriptor.
 */
public final class Driver {
  // As in call_search.cpp.
  private static final int OFFERS = 0;
  private static final int STARTS = 1;
  private static final int RETURNS = 2;
  private static final int FIRST_MEMBER = 6;
  private static final int MOST_ARGUMENT_LISTS = 48;

  private record Move(int member, Executable code, List<Values.Value> arguments) {}

  private Driver() {}

  @SuppressWarnings("unchecked")
  public static void main(String[] words) throws ReflectiveOperationException {
    Class<?> subject = Class.forName(words[0]);
    var invariants = (BiPredicate<Object, Integer>) Class.forName(words[1]).getConstructor().newInstance();
    long[] wanted = numbers(words[2]);
    List<Move> moves = new ArrayList<>();
    Values values = new Values(numbers(words[4]));
    for (String pair : parts(words[5]))
      values.implement(Class.forName(pair.split("=")[0]), Class.forName(pair.split("=")[1]));
    int makers = 0;
    for (int member = 0; FIRST_MEMBER + member < words.length; ++member) {
      Monitor.call(STARTS, member, null);
      Executable code = find(subject, words[FIRST_MEMBER + member]);
      for (List<Values.Value> arguments : values.argumentsOf(code, MOST_ARGUMENT_LISTS, true)) {
        Monitor.call(OFFERS, moves.size(), Values.textOf(code, arguments));
        moves.add(new Move(member, code, arguments));
      }
      if (Values.needsNoReceiver(code))
        makers = moves.size();
    }

    Object object = take(moves.get(Verify.getInt(0, makers - 1)), null);
    for (int calls = Integer.parseInt(words[3]); object != null; --calls) {
      for (long number : wanted) require(invariants, object, (int) number);
      if (calls == 0 || makers == moves.size())
        return;
      take(moves.get(Verify.getInt(makers, moves.size() - 1)), object);
    }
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

  private static void require(BiPredicate<Object, Integer> invariants, Object object, int number) {
    try {
      if (invariants.test(object, number))
        return;
    } catch (RuntimeException undefined) {
      // It would fail in the user's class too.
    }
    throw new AssertionError("broken #" + number + "#");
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
