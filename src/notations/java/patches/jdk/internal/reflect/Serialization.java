package jdk.internal.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Invoker;

class ReflectionFactory__ {
  private Constructor<?> generateConstructor(Class<?> type, Constructor<?> inherited) {
    Invoker.makeFor(type, inherited);
    inherited.setAccessible(true);
    return inherited;
  }
}
