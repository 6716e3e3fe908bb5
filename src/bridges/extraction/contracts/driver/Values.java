package hanrei;

import gov.nasa.jpf.vm.Verify;
import java.lang.reflect.*;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.*;
import java.util.*;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** A few values of each type. Those that a method is likeliest to accept come first. */
final class Values {
  /** A collection is made anew for each call; any other object is the same each time. */
  record Value(String text, Supplier<Object> source) {}

  private static final Value NULL = fixed("null", null);
  private static final int MOST_OBJECTS = 4;
  private static final int MOST_ATTEMPTS = 40;

  private final long[] numbers;
  private final Map<String, List<Value>> known = new HashMap<>();
  private Random answers;

  Values(long[] numbers) {
    this.numbers = numbers;
  }

  /** From now on, a stand-in gives one answer at random, and not each. */
  void answerBy(Random random) {
    answers = random;
  }

  /** Makes an object of this class the only value of the type. */
  void implement(Class<?> type, Class<?> implementation) throws ReflectiveOperationException {
    Executable code = implementation.getDeclaredConstructor();
    code.setAccessible(true);
    known.put(type.getTypeName(), List.of(fixed(textOf(code, List.of()), call(code, null, List.of()))));
  }

  static boolean needsNoReceiver(Executable code) {
    return code instanceof Constructor || Modifier.isStatic(code.getModifiers());
  }

  static Object call(Executable code, Object receiver, List<Value> arguments) throws ReflectiveOperationException {
    Object[] objects = new Object[arguments.size()];
    for (int i = 0; i < objects.length; ++i) objects[i] = arguments.get(i).source.get();
    return code instanceof Method method ? method.invoke(receiver, objects)
                                         : ((Constructor<?>) code).newInstance(objects);
  }

  static String textOf(Executable code, List<Value> arguments) {
    String owner = code.getDeclaringClass().getSimpleName();
    String name =
        code instanceof Constructor ? "new " + owner : (needsNoReceiver(code) ? owner + "." : "") + code.getName();
    return name + listed(arguments);
  }

  /** All combinations if there are at most so many. Otherwise the plainest, and then others at random. */
  List<List<Value>> argumentsOf(Executable code, int most, boolean withNull) {
    code.setAccessible(true);
    Type[] types = code.getGenericParameterTypes();
    if (types.length != code.getParameterCount())
      types = code.getParameterTypes();
    List<List<Value>> ranges = new ArrayList<>();
    for (Type type : types) {
      List<Value> range = new ArrayList<>(of(type));
      if (range.isEmpty() || (withNull && !rawOf(type).isPrimitive()))
        range.add(NULL);
      ranges.add(range);
    }
    List<List<Value>> lists = new ArrayList<>();
    for (List<Integer> picks : picksFrom(ranges.stream().mapToInt(List::size).toArray(), most)) {
      List<Value> list = new ArrayList<>();
      for (int i = 0; i < types.length; ++i) list.add(ranges.get(i).get(picks.get(i)));
      lists.add(list);
    }
    return lists;
  }

  private static Set<List<Integer>> picksFrom(int[] sizes, int most) {
    Set<List<Integer>> picks = new LinkedHashSet<>();
    double all = 1;
    for (int size : sizes) all *= size;
    // Alike, as identifiers must often be; rising, as the ends of a period must; and with one changed.
    for (int k = 0; k < 3; ++k) {
      int same = k;
      picks.add(pick(sizes, i -> same));
    }
    for (int from = 1; from < sizes.length; ++from) {
      int first = from;
      picks.add(pick(sizes, i -> i < first ? 0 : 1));
    }
    for (int k = 1; k < most; ++k) {
      for (int changed = 0; changed < sizes.length && picks.size() < most; ++changed) {
        int at = changed;
        int other = k;
        if (k < sizes[changed])
          picks.add(pick(sizes, i -> i == at ? other : 0));
      }
    }
    Random random = new Random(1);
    while (picks.size() < Math.min(all, most)) picks.add(pick(sizes, i -> random.nextInt(sizes[i])));
    return picks;
  }

  private static List<Integer> pick(int[] sizes, java.util.function.IntUnaryOperator position) {
    List<Integer> picks = new ArrayList<>();
    for (int i = 0; i < sizes.length; ++i) picks.add(position.applyAsInt(i) % sizes[i]);
    return picks;
  }

  private List<Value> of(Type type) {
    String name = type.getTypeName();
    // While its values are being made, a type that needs itself has none.
    if (known.putIfAbsent(name, List.of()) == null)
      known.put(name, make(rawOf(type), type));
    return known.get(name);
  }

  private List<Value> make(Class<?> raw, Type type) {
    if (raw == boolean.class || raw == Boolean.class)
      return List.of(fixed("true", true), fixed("false", false));
    if (raw == char.class || raw == Character.class)
      return List.of(fixed("'a'", 'a'), fixed("'b'", 'b'));
    if (raw.isAssignableFrom(String.class))
      return List.of(quoted("a"), quoted("b"), quoted("c"), quoted(""));
    List<Value> values = new ArrayList<>();
    if (raw.isEnum()) {
      for (Object constant : raw.getEnumConstants()) values.add(fixed(((Enum<?>) constant).name(), constant));
    } else if (numberMaker(raw) != null) {
      for (long number : numbers) values.add(printed(numberMaker(raw).apply(number)));
    } else if (ordinalMaker(raw) != null) {
      for (long number = 1; number <= 3; ++number) values.add(printed(ordinalMaker(raw).apply(number)));
    } else if (raw == Optional.class) {
      for (Value inner : of(argumentOf(type, 0)))
        values.add(new Value("Optional.of(" + inner.text + ")", () -> Optional.of(inner.source.get())));
      values.add(fixed("Optional.empty()", Optional.empty()));
    } else if (raw.isArray() || raw.isAssignableFrom(ArrayList.class) || raw.isAssignableFrom(LinkedHashSet.class)
        || raw.isAssignableFrom(LinkedHashMap.class)) {
      addCollections(raw, type, values);
    } else if (raw.isSealed()) {
      for (Class<?> permitted : raw.getPermittedSubclasses()) values.addAll(of(permitted));
    } else if (raw.isInterface()) {
      values.add(standIn(raw));
    } else if (!raw.getName().startsWith("java.")) {
      addObjects(raw, values);
    }
    return values;
  }

  private static LongFunction<Object> numberMaker(Class<?> raw) {
    return switch (raw.getName()) {
      case "int", "java.lang.Integer" -> n -> (int) n;
      case "long", "java.lang.Long" -> n -> n;
      case "short", "java.lang.Short" -> n -> (short) n;
      case "byte", "java.lang.Byte" -> n -> (byte) n;
      case "double", "java.lang.Double" -> n -> (double) n;
      case "float", "java.lang.Float" -> n -> (float) n;
      case "java.math.BigDecimal" -> BigDecimal::valueOf;
      case "java.math.BigInteger" -> BigInteger::valueOf;
      case "java.time.Duration" -> Duration::ofDays;
      default -> null;
    };
  }

  private static LongFunction<Object> ordinalMaker(Class<?> raw) {
    // Around the day at which the checker's clock starts.
    LongFunction<Instant> instant = n -> Instant.ofEpochSecond((19_721 + n) * 86_400);
    return switch (raw.getName()) {
      case "java.util.UUID" -> n -> new UUID(0, n);
      case "java.util.Date" -> n -> new Date(instant.apply(n).toEpochMilli());
      case "java.time.Instant" -> instant::apply;
      case "java.time.Clock" -> n -> Clock.fixed(instant.apply(n), ZoneOffset.UTC);
      case "java.time.LocalDate" -> n -> LocalDate.ofInstant(instant.apply(n), ZoneOffset.UTC);
      case "java.time.LocalDateTime" -> n -> LocalDateTime.ofInstant(instant.apply(n), ZoneOffset.UTC);
      case "java.time.OffsetDateTime" -> n -> instant.apply(n).atOffset(ZoneOffset.UTC);
      case "java.time.ZonedDateTime" -> n -> instant.apply(n).atZone(ZoneOffset.UTC);
      case "java.time.LocalTime" -> n -> LocalTime.of((int) n, 0);
      case "java.time.YearMonth" -> n -> YearMonth.of(2024, (int) n);
      default -> null;
    };
  }

  private void addCollections(Class<?> raw, Type type, List<Value> values) {
    List<Value> members = of(raw.isArray() ? raw.getComponentType() : argumentOf(type, 0));
    List<Value> images = raw.isAssignableFrom(LinkedHashMap.class) ? of(argumentOf(type, 1)) : members;
    for (int size : new int[] {1, 2, 0}) {
      if (size > members.size() || size > images.size())
        continue;
      List<Value> part = members.subList(0, size);
      values.add(new Value(raw.getSimpleName() + ".of" + listed(part), () -> collect(raw, part, images)));
    }
  }

  private static Object collect(Class<?> raw, List<Value> members, List<Value> images) {
    if (raw.isArray()) {
      Object array = Array.newInstance(raw.getComponentType(), members.size());
      for (int i = 0; i < members.size(); ++i) Array.set(array, i, members.get(i).source.get());
      return array;
    }
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < members.size(); ++i) map.put(members.get(i).source.get(), images.get(i).source.get());
    return raw.isInstance(map)                  ? map
        : raw.isAssignableFrom(ArrayList.class) ? new ArrayList<>(map.keySet())
                                                : new LinkedHashSet<>(map.keySet());
  }

  /** It gives either of two values of the type that it is asked for. */
  private Value standIn(Class<?> raw) {
    Map<Method, List<Value>> ranges = new HashMap<>();
    for (Method method : raw.getMethods()) {
      if (method.getReturnType() != void.class)
        ranges.put(method, of(method.getGenericReturnType()));
    }
    InvocationHandler handler = (self, method, arguments) -> {
      if (method.getDeclaringClass() == Object.class)
        return arguments != null ? self == arguments[0] : method.getReturnType() == int.class ? (Object) 1 : "stand-in";
      List<Value> range = ranges.getOrDefault(method, List.of());
      if (range.isEmpty())
        return null;
      boolean isLast = answers != null ? answers.nextBoolean() : Verify.getBoolean();
      return range.get(isLast ? range.size() - 1 : 0).source.get();
    };
    return fixed(
        "a " + raw.getSimpleName(), Proxy.newProxyInstance(raw.getClassLoader(), new Class<?>[] {raw}, handler));
  }

  private void addObjects(Class<?> raw, List<Value> values) {
    List<Executable> makers = new ArrayList<>();
    if (!Modifier.isAbstract(raw.getModifiers()))
      makers.addAll(List.of(raw.getDeclaredConstructors()));
    for (Method method : raw.getDeclaredMethods()) {
      if (needsNoReceiver(method) && method.getReturnType() == raw)
        makers.add(method);
    }
    makers.removeIf(code -> code.isSynthetic() || Modifier.isPrivate(code.getModifiers()));
    // A constructor that leaves an object blank for a persistence framework comes last.
    makers.sort(Comparator.comparing(
        code -> (Modifier.isPublic(code.getModifiers()) ? 0 : 2) + (code.getParameterCount() > 0 ? 0 : 1)));
    for (Executable code : makers) {
      if (!values.isEmpty() && !Modifier.isPublic(code.getModifiers()))
        return;
      int most = code.getParameterCount() == 1 && numberMaker(code.getParameterTypes()[0]) != null ? numbers.length
                                                                                                   : MOST_OBJECTS;
      for (List<Value> arguments : argumentsOf(code, MOST_ATTEMPTS, false)) {
        try {
          Object object = values.size() < most ? call(code, null, arguments) : null;
          if (object != null)
            values.add(fixed(textOf(code, arguments), object));
        } catch (ReflectiveOperationException refused) {
          // Other arguments may do.
        }
      }
    }
  }

  private static Class<?> rawOf(Type type) {
    if (type instanceof ParameterizedType generic)
      return rawOf(generic.getRawType());
    if (type instanceof WildcardType wildcard)
      return rawOf(wildcard.getUpperBounds()[0]);
    if (type instanceof TypeVariable<?> variable)
      return rawOf(variable.getBounds()[0]);
    return type instanceof GenericArrayType array ? rawOf(array.getGenericComponentType()).arrayType()
                                                  : (Class<?>) type;
  }

  private static Type argumentOf(Type type, int position) {
    return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[position] : Object.class;
  }

  private static String listed(List<Value> values) {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (Value value : values) text.add(value.text);
    return text.toString();
  }

  private static Value quoted(String text) {
    return fixed('"' + text + '"', text);
  }

  private static Value printed(Object object) {
    return fixed(object instanceof Date date ? date.toInstant().toString() : object.toString(), object);
  }

  private static Value fixed(String text, Object object) {
    return new Value(text, () -> object);
  }
}
