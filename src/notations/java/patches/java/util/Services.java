package java.util;

import hanrei.Host;
import hanrei.ProgramLoader;
import java.nio.charset.StandardCharsets;

/** Finds providers without the module system: the JDK's by a table, and the program's in META-INF/services. */
final class Services<S> implements ServiceLoader.Provider<S> {
  private final Class<? extends S> type;

  private Services(Class<? extends S> type) {
    this.type = type;
  }

  private static String builtIn(String service) {
    return switch (service) {
      case "java.nio.charset.spi.CharsetProvider" -> "sun.nio.cs.ext.ExtendedCharsets";
      case "jdk.internal.logger.DefaultLoggerFinder" -> "sun.util.logging.internal.LoggingProviderImpl";
      case "sun.util.locale.provider.LocaleDataMetaInfo" ->
        "sun.util.resources.cldr.provider.CLDRLocaleDataMetaInfo\nsun.util.resources.provider."
            + "NonBaseLocaleDataMetaInfo";
      case "sun.util.resources.LocaleData$CommonResourceBundleProvider" ->
        "sun.util.resources.provider.LocaleDataProvider";
      case "sun.util.resources.LocaleData$SupplementaryResourceBundleProvider" ->
        "sun.util.resources.provider.SupplementaryLocaleDataProvider";
      default -> "";
    };
  }

  static <S> Iterator<ServiceLoader.Provider<S>> of(Class<S> service) {
    String lines = builtIn(service.getName());
    boolean isBuiltIn = !lines.isEmpty();
    if (!isBuiltIn && !Host.isOfProgram(service) && service.getName().equals("java.util.random.RandomGenerator")) {
      Host.unsupported("finding a RandomGenerator by name is not supported");
    }
    byte[] listed = isBuiltIn ? null : Host.resource("META-INF/services/" + service.getName());
    if (listed != null)
      lines = new String(listed, StandardCharsets.UTF_8);
    List<ServiceLoader.Provider<S>> providers = new ArrayList<>();
    Set<String> named = new HashSet<>();
    for (String line : lines.split("\n")) {
      String name = (line.contains("#") ? line.substring(0, line.indexOf('#')) : line).trim();
      if (name.isEmpty() || !named.add(name))
        continue;
      Class<?> type = ProgramLoader.find(name);
      if (type != null)
        providers.add(new Services<>(type.asSubclass(service)));
      else if (!isBuiltIn)
        throw new ServiceConfigurationError(service.getName() + ": Provider " + name + " not found");
    }
    return providers.iterator();
  }

  @Override
  public Class<? extends S> type() {
    return type;
  }

  @Override
  public S get() {
    try {
      java.lang.reflect.Constructor<? extends S> constructor = type.getConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new ServiceConfigurationError("Provider " + type.getName() + " could not be instantiated", e);
    }
  }
}

class ServiceLoader__<S> {
  private Class<S> service;

  private Iterator<ServiceLoader.Provider<S>> newLookupIterator() {
    return Services.of(service);
  }
}
