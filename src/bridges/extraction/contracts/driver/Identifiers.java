package hanrei;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** An object often makes up the identifiers of its parts, so that a caller can only learn them from it. */
final class Identifiers {
  private static final int DEEPEST = 3;

  private Identifiers() {}

  /** The arguments, with some identifiers replaced by those that the object holds. */
  static List<Values.Value> among(Executable code, List<Values.Value> arguments, Object object, Random random)
      throws IllegalAccessException {
    List<Values.Value> changed = new ArrayList<>(arguments);
    Class<?>[] types = code.getParameterTypes();
    for (int i = 0; i < types.length; ++i) {
      if ((types[i] != UUID.class && !types[i].getName().endsWith("Id")) || random.nextInt(4) == 0)
        continue;
      List<Object> held = new ArrayList<>();
      gather(types[i], object, DEEPEST, held);
      if (held.isEmpty())
        continue;
      Object chosen = held.get(random.nextInt(held.size()));
      changed.set(i, new Values.Value("a " + types[i].getSimpleName() + " that it holds", () -> chosen));
    }
    return changed;
  }

  private static void gather(Class<?> wanted, Object object, int depth, List<Object> held)
      throws IllegalAccessException {
    if (wanted.isInstance(object)) {
      held.add(object);
    } else if (object == null || depth == 0) {
      return;
    } else if (object instanceof Map<?, ?> map) {
      gather(wanted, map.keySet(), depth, held);
      gather(wanted, map.values(), depth, held);
    } else if (object instanceof Collection<?> members) {
      for (Object member : members) gather(wanted, member, depth - 1, held);
    } else {
      for (Class<?> type = object.getClass(); !type.getName().startsWith("java."); type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive() && field.trySetAccessible())
            gather(wanted, field.get(object), depth - 1, held);
        }
      }
    }
  }
}
