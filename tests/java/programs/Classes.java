import java.io.*;
import java.lang.reflect.*;
import java.util.*;

class Classes extends Show {
  sealed interface Animal permits Dog {}
  record Dog(String name, List<Integer> ages) implements Animal {}
  enum Colour {
    RED,
    GREEN {}
  }
  protected abstract static class Box<T extends Number> extends AbstractList<T> implements Serializable {}

  public static void main(String[] args) throws Exception {
    class Local {}
    for (Class<?> type : List.of(int.class, void.class, String[][].class, Map.Entry.class, Dog.class, Colour.class,
             Colour.GREEN.getClass(), Box.class, Local.class, new Object() {}.getClass())) {
      show(type, type.getSimpleName(), type.getCanonicalName(), type.getTypeName(), type.getPackageName());
      show(Modifier.toString(type.getModifiers()), type.getSuperclass(), type.getInterfaces(), type.getComponentType());
      show(type.isEnum(), type.isRecord(), type.isAnonymousClass(), type.isMemberClass(), type.getEnclosingClass());
    }
    show(Colour.class.getEnumConstants(), Animal.class.isSealed(), Animal.class.getPermittedSubclasses(),
        Dog.class.getNestHost());
    show(Number.class.isAssignableFrom(Long.class), Object[].class.isInstance(args), Class.forName("[I"),
        Dog.class.arrayType());
    show(Box.class.getGenericSuperclass(), Box.class.getTypeParameters()[0].getBounds(),
        Local.class.getEnclosingMethod().getName());
    for (RecordComponent part : Dog.class.getRecordComponents()) {
      show(part.getName(), part.getGenericType(), part.getAccessor().invoke(new Dog("Pochi", List.of(3))));
    }
    fails(() -> Class.forName("no.Such"));
    fails(() -> Integer.class.cast("text"));
    show(Map.class.getDeclaredClasses(), String.class.getClassLoader(), String.class.getPackage().getName());
    show(Classes.class.getClassLoader().loadClass("Classes$Dog"), Classes.class.getResourceAsStream("absent.txt"));
  }
}
