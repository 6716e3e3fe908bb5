package java.lang.reflect;

import jdk.internal.misc.Unsafe;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/** Calls by reflection and through proxies, for which the JDK would generate classes. */
public final class Invoker implements MethodAccessor, ConstructorAccessor {
  private final Executable target;

  Invoker(Executable target) {
    this.target = target;
  }

  /** For serialization, which makes an object of one class with a constructor of its superclass. */
  public static void makeFor(Class<?> subclass, Constructor<?> constructor) {
    ((Constructor__) (Object) constructor).constructorAccessor = new ConstructorAccessor() {
      @Override
      public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
        Object made = Unsafe.getUnsafe().allocateInstance(subclass);
        new Invoker(constructor).callChecked(made, arguments);
        return made;
      }
    };
  }

  private static native Object call(Executable target, Object receiver, Object[] arguments);

  static native Object newProxy(Class<?>[] interfaces);

  @Override
  public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
    if (!Modifier.isStatic(target.getModifiers())
        && !target.getDeclaringClass().isAssignableFrom(receiver.getClass())) {
      throw new IllegalArgumentException("object is not an instance of declaring class");
    }
    return callChecked(receiver, arguments);
  }

  public Object invoke(Object receiver, Object[] arguments, Class<?> caller) throws InvocationTargetException {
    return invoke(receiver, arguments);
  }

  @Override
  public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
    if (Modifier.isAbstract(target.getDeclaringClass().getModifiers()))
      throw new InstantiationException();
    return callChecked(null, arguments);
  }

  private Object callChecked(Object receiver, Object[] arguments) throws InvocationTargetException {
    Class<?>[] types = target.getSharedParameterTypes();
    if (types.length != (arguments == null ? 0 : arguments.length)) {
      throw new IllegalArgumentException("wrong number of arguments");
    }
    Object[] converted = new Object[types.length];
    for (int i = 0; i < types.length; i++) converted[i] = convert(arguments[i], types[i]);
    if (receiver == null)
      Unsafe.getUnsafe().ensureClassInitialized(target.getDeclaringClass());
    try {
      return call(target, receiver, converted);
    } catch (Throwable thrown) {
      throw new InvocationTargetException(thrown);
    }
  }

  /** The value, widened if the type is primitive. */
  static Object convert(Object value, Class<?> type) {
    if (!type.isPrimitive() && (value == null || type.isInstance(value)))
      return value;
    if (value instanceof Boolean && type == boolean.class || value instanceof Character && type == char.class)
      return value;
    Object number = value instanceof Character letter ? (Object) (int) letter : value;
    int rank = number instanceof Byte ? 0
        : number instanceof Short     ? 1
        : number instanceof Integer   ? 2
        : number instanceof Long      ? 3
        : number instanceof Float     ? 4
        : number instanceof Double    ? 5
                                      : 6;
    if (type == byte.class && rank <= 0)
      return number;
    if (type == short.class&& rank <= 1)
      return ((Number) number).shortValue();
    if (type == int.class&& rank <= 2)
      return ((Number) number).intValue();
    if (type == long.class&& rank <= 3)
      return ((Number) number).longValue();
    if (type == float.class&& rank <= 4)
      return ((Number) number).floatValue();
    if (type == double.class&& rank <= 5)
      return ((Number) number).doubleValue();
    throw new IllegalArgumentException("argument type mismatch");
  }

  /** The body of each method of a proxy. */
  static Object dispatch(Proxy proxy, Class<?> owner, int slot, Object[] arguments) throws Throwable {
    Method called = null;
    for (Method method : owner.getDeclaredMethods()) {
      if (((Method__) (Object) method).slot == slot)
        called = method;
    }
    try {
      return proxy.h.invoke(proxy, called, arguments.length == 0 ? null : arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable checked) {
      for (Class<?> declared : called.getExceptionTypes()) {
        if (declared.isInstance(checked))
          throw checked;
      }
      throw new UndeclaredThrowableException(checked);
    }
  }
}

class Method__ {
  int slot;

  private MethodAccessor acquireMethodAccessor() {
    return new Invoker((Executable) (Object) this);
  }
}

class Constructor__ {
  ConstructorAccessor constructorAccessor;

  private ConstructorAccessor acquireConstructorAccessor() {
    return new Invoker((Executable) (Object) this);
  }
}

class Proxy__ {
  public static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
    java.util.Objects.requireNonNull(handler);
    for (Class<?> type : interfaces) {
      if (!type.isInterface())
        throw new IllegalArgumentException(type.getName() + " is not an interface");
    }
    Proxy proxy = (Proxy) Invoker.newProxy(interfaces);
    proxy.h = handler;
    return proxy;
  }

  public static boolean isProxyClass(Class<?> type) {
    return type.getSuperclass() == Proxy.class && type.getName().startsWith("jdk.proxy.");
  }
}
