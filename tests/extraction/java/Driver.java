import java.lang.reflect.*;
import java.math.*;
import java.time.LocalDate;
import java.util.*;
import java.util.stream.*;

/**
 * Does to a root whatever outside code can do, at random, and prints each step with the state after it as a line of
 * JSON. The arguments are a number of seeds, and then for each root its class and those of its entities, with commas
 * between.
 */
public class Driver {
  private static final int STEPS = 25;

  private final Random random;
  private final List<String> classes;
  private final List<Object> entities = new ArrayList<>();
  private final List<Object> reachable = new ArrayList<>();
  private final List<Object> tokens = new ArrayList<>();
  private final List<Collection<?>> collections = new ArrayList<>();
  private Object root;
  private Object twin;

  private Driver(List<String> classes, int seed) {
    this.classes = classes;
    random = new Random(seed);
  }

  public static void main(String[] arguments) throws Exception {
    for (int i = 1; i < arguments.length; i++) {
      for (int seed = 0; seed < Integer.parseInt(arguments[0]); seed++)
        new Driver(List.of(arguments[i].split(",")), seed).run();
    }
  }

  private void run() throws Exception {
    Class<?> type = Class.forName(classes.get(0));
    twin = instance(type);
    collections.clear();
    root = instance(type);
    report("start", null, "[]", "null");
    reachable.add(root);
    for (int step = 0; step < STEPS; step++) {
      if (!collections.isEmpty() && random.nextInt(6) == 0) {
        meddle();
        continue;
      }
      Object receiver = random.nextInt(8) == 0 && takesItself(type) ? twin
          : random.nextInt(3) > 0                                   ? root
                                                                    : pick(reachable);
      List<Method> methods = sorted(Stream.of(receiver.getClass().getMethods())
              .filter(one -> one.getDeclaringClass() != Object.class && !Modifier.isStatic(one.getModifiers())));
      if (!methods.isEmpty())
        call(pick(methods), receiver);
    }
  }

  private static boolean takesItself(Class<?> type) {
    return Stream.of(type.getMethods()).anyMatch(one -> List.of(one.getParameterTypes()).contains(type));
  }

  private void meddle() throws Exception {
    try {
      pick(collections).clear();
    } catch (UnsupportedOperationException refused) {
      return;
    }
    report("outside", null, "[]", "null");
  }

  private Object call(Executable code, Object receiver) throws Exception {
    Object[] values = arguments(code);
    String given = describe(Arrays.asList(values));
    String self = entities.stream().anyMatch(one -> one == receiver) ? describe(receiver) : "null";
    Object result = null;
    try {
      result =
          code instanceof Method method ? method.invoke(receiver, values) : ((Constructor<?>) code).newInstance(values);
      obtain(result);
    } catch (InvocationTargetException thrown) {
      // What it has done so far counts all the same.
    }
    report("call", code, given, self);
    return result;
  }

  private void obtain(Object value) {
    if (value instanceof Optional<?> optional)
      obtain(optional.orElse(null));
    if (value instanceof Collection<?> collection) {
      collections.add(collection);
      collection.forEach(this::obtain);
    } else if (isEntity(value)) {
      indexOf(value);
      reachable.add(value);
    }
  }

  private Object[] arguments(Executable code) throws Exception {
    code.setAccessible(true);
    List<Object> values = new ArrayList<>();
    for (Parameter parameter : code.getParameters()) {
      boolean isNull = parameter.getName().startsWith("maybe") && random.nextInt(3) == 0;
      values.add(isNull ? null : any(parameter.getParameterizedType()));
    }
    return values.toArray();
  }

  private Object instance(Class<?> type) throws Exception {
    List<Executable> makers = sorted(Stream.<Executable>concat(
        Stream.of(type.getDeclaredConstructors()).filter(one -> !Modifier.isPrivate(one.getModifiers())),
        Stream.of(type.getMethods())
            .filter(one -> Modifier.isStatic(one.getModifiers()) && one.getReturnType() == type)));
    while (true) {
      Executable maker = pick(makers);
      try {
        Object made = root != null && classes.indexOf(type.getName()) > 0 ? call(maker, null)
            : maker instanceof Method method                              ? method.invoke(null, arguments(maker))
                                             : ((Constructor<?>) maker).newInstance(arguments(maker));
        if (made != null)
          return made;
      } catch (InvocationTargetException refused) {
        // Other arguments are tried.
      }
    }
  }

  private Object any(Type generic) throws Exception {
    if (generic instanceof ParameterizedType parameterized) {
      Collection<Object> some = parameterized.getRawType() == Set.class ? new HashSet<>() : new ArrayList<>();
      for (int i = random.nextInt(3); i > 0; i--) {
        Object member = any(parameterized.getActualTypeArguments()[0]);
        // The test finds such a set among the subsets of a few numbers.
        some.add(member instanceof Integer number ? Integer.valueOf(Math.min(number, 3)) : member);
      }
      collections.add(some);
      return some;
    }
    Class<?> type = (Class<?>) generic;
    int small = random.nextInt(6) - 1;
    if (type == int.class || type == Integer.class)
      return small;
    if (type == long.class)
      return (long) small;
    if (type == double.class)
      return small / 2.0;
    if (type == boolean.class)
      return random.nextBoolean();
    if (type == String.class)
      return pick(List.of("a", "b", ""));
    if (type == BigInteger.class)
      return BigInteger.valueOf(small);
    if (type == BigDecimal.class)
      return BigDecimal.valueOf(small * 50L, 2);
    if (type == LocalDate.class)
      return LocalDate.ofEpochDay(small);
    if (type.isEnum())
      return pick(List.of(type.getEnumConstants()));
    if (root != null && type == root.getClass())
      return random.nextBoolean() ? root : twin;
    if (type.isInterface())
      return instance(Class.forName(type.getName() + "$Plain"));
    List<Object> known = reachable.stream().filter(type::isInstance).toList();
    return !known.isEmpty() && random.nextBoolean() ? pick(known) : instance(type);
  }

  private void report(String kind, Executable code, String given, String self) throws Exception {
    String state = fields(root);
    List<String> held = new ArrayList<>();
    for (int i = 0; i < entities.size(); i++)
      held.add("{\"class\":\"" + entities.get(i).getClass().getName() + "\",\"ref\":" + i + ","
          + fields(entities.get(i)) + "}");
    String name = code == null ? "" : code instanceof Method ? code.getName() : "<init>";
    System.out.println("{\"root\":\"" + classes.get(0) + "\",\"kind\":\"" + kind + "\",\"method\":\"" + name
        + "\",\"arguments\":" + given + ",\"self\":" + self + ",\"state\":{" + state + "},\"entities\":" + held
        + "}");
  }

  private String fields(Object object) throws Exception {
    List<String> all = new ArrayList<>();
    for (Class<?> type = object.getClass(); type.getName().startsWith("domain."); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        field.setAccessible(true);
        if (!Modifier.isStatic(field.getModifiers()))
          all.add("\"" + field.getName() + "\":" + describe(field.get(object)));
      }
    }
    return "\"fields\":{" + String.join(",", all) + "}";
  }

  private String describe(Object value) throws Exception {
    if (value instanceof Optional<?> optional)
      return describe(optional.orElse(null));
    if (value instanceof BigDecimal decimal)
      return decimal.movePointRight(2).toBigIntegerExact().toString();
    if (value instanceof LocalDate date)
      return Long.toString(date.toEpochDay());
    if (value == null || value instanceof Number || value instanceof Boolean)
      return String.valueOf(value);
    if (value instanceof Enum<?> constant)
      return "\"" + constant.name() + "\"";
    if (value instanceof String text)
      return "\"" + text + "\"";
    if (value instanceof Map<?, ?> map)
      return describe(map.entrySet());
    if (value instanceof Map.Entry<?, ?> entry)
      return describe(List.of(entry.getKey(), entry.getValue()));
    if (value instanceof Iterable<?> members) {
      List<String> all = new ArrayList<>();
      for (Object member : members) all.add(describe(member));
      return all.toString();
    }
    if (isEntity(value))
      return "{\"ref\":" + indexOf(value) + "}";
    if (!tokens.contains(value))
      tokens.add(value);
    boolean isRoot = value.getClass().getName().equals(classes.get(0));
    return "{\"token\":" + tokens.indexOf(value) + "," + (isRoot ? "\"fields\":{}" : fields(value)) + "}";
  }

  private boolean isEntity(Object value) {
    return value != null && classes.indexOf(value.getClass().getName()) > 0;
  }

  private int indexOf(Object entity) {
    int index = 0;
    while (index < entities.size() && entities.get(index) != entity) index++;
    if (index == entities.size())
      entities.add(entity);
    return index;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static <T> List<T> sorted(Stream<T> members) {
    return members.sorted(Comparator.comparing(Object::toString)).toList();
  }
}
