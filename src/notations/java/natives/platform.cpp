#include <cmath>

#include "notations/java/natives/reflecting.hpp"

// What the class library asks of the operating system, and its caches.
namespace hanrei::java {
namespace {

void add_mathematics(Natives& natives) {
  using Function = double (*)(double);
  const std::initializer_list<std::pair<std::string_view, Function>> functions{
      {"sin", std::sin},   {"cos", std::cos},   {"tan", std::tan},     {"asin", std::asin},  {"acos", std::acos},
      {"atan", std::atan}, {"log", std::log},   {"log10", std::log10}, {"sqrt", std::sqrt},  {"sinh", std::sinh},
      {"cosh", std::cosh}, {"tanh", std::tanh}, {"expm1", std::expm1}, {"log1p", std::log1p}};
  for (const auto& [name, function] : functions) {
    natives.add("java/lang/StrictMath", name, [apply = function](Call& call) {
      if (call.method.is(flag::is_native)) {
        call.give(apply(call.float64(0)));
      } else {
        call.decline();  // later JDKs have it in Java
      }
    });
  }
  natives.add("java/lang/StrictMath", "atan2",
              [](Call& call) { call.give(std::atan2(call.float64(0), call.float64(2))); });
  natives.add("java/lang/StrictMath", "IEEEremainder",
              [](Call& call) { call.give(std::remainder(call.float64(0), call.float64(2))); });
}

// No native reaches the outside, so these only say what was tried in better words than a native's name.
void add_refusals(Natives& natives) {
  const auto refusal = [](const char* what) -> Native {
    return [what](Call&) { throw Unsupported{std::string(what) + " is not supported"}; };
  };
  const Native files = refusal("access to files");
  for (const std::string_view stream :
       {"java/io/FileInputStream", "java/io/FileOutputStream", "java/io/RandomAccessFile"}) {
    natives.add(stream, "open0", files);
  }
  natives.add("sun/nio/fs/UnixNativeDispatcher", "*", files);
  natives.ignore("sun/nio/fs/UnixNativeDispatcher", {"init"});
  natives.add("sun/nio/fs/UnixNativeDispatcher", "getcwd", [](Call& call) { call.give(bytes_with(call.vm, "/")); });
  // The JDK's initialisers look for files that would override its settings.
  natives.add("java/io/UnixFileSystem",
              {"getBooleanAttributes0", "checkAccess", "checkAccess0", "getLength", "getLength0", "getLastModifiedTime",
               "getLastModifiedTime0", "list", "list0", "delete0", "rename0", "createDirectory", "createDirectory0",
               "createFileExclusively", "createFileExclusively0", "canonicalize0"},
              [files](Call& call) {
                if (!call.vm.is_booting()) files(call);
              });

  const Native network = refusal("access to the network");
  natives.add("java/net/SocketImpl", "createPlatformSocketImpl", network);
  natives.add("java/net/DatagramSocket", "createDelegate", network);
  natives.add("java/net/InetAddress", {"getAllByName0", "getLocalHost", "getHostFromNameService", "isReachable"},
              network);
  natives.add("java/nio/channels/spi/SelectorProvider", "provider", network);
  natives.add("sun/net/www/protocol/http/Handler", "openConnection", network);
  natives.add("sun/net/www/protocol/https/Handler", "openConnection", network);
  natives.give("java/net/InetAddressImplFactory", {"isIPv6Supported"}, 0);
  natives.give("java/net/InetAddress", {"isIPv4Available", "isIPv6Supported"}, 1);
  for (const std::string_view address : {"java/net/InetAddress", "java/net/Inet4Address", "java/net/Inet6Address"}) {
    natives.ignore(address, {"init"});
  }

  natives.add("java/lang/ProcessBuilder", {"start", "startPipeline"}, refusal("starting a process"));
  natives.add("java/lang/Runtime", {"load0", "loadLibrary0"}, [load = refusal("loading a native library")](Call& call) {
    if (!call.vm.is_booting()) load(call);
  });
  natives.add("java/lang/StackWalker", {"walk", "forEach", "getCallerClass"}, refusal("StackWalker"));
  natives.add("java/lang/ClassLoader", "preDefineClass", refusal("defining a class at run time"));
}

// A cache gives the same answer whichever thread fills it.
void silence_caches(Natives& natives) {
  // These defaults are read quietly too, so no order of reading and changing them would be tried.
  for (const std::string_view type : {"java/util/Locale", "java/util/TimeZone"}) {
    natives.add(type, "setDefault", [](Call& call) {
      if (call.vm.is_concurrent()) throw Unsupported{call.method.title() + " is not supported while other threads run"};
      call.decline();
    });
  }
  natives.silence("java/nio/charset/Charset", {"lookup", "defaultCharset", "aliases"});
  natives.silence("java/util/Locale",
                  {"getInstance", "getDefault", "getFormatLocale", "getDisplayLocale", "hashCode", "toLanguageTag"});
  natives.silence("sun/util/locale/BaseLocale", {"getInstance", "hashCode"});
  natives.silence("java/util/TimeZone", {"getDefaultRef", "getTimeZone", "toZoneId", "getDisplayName"});
  natives.silence("java/util/Currency", {"getInstance", "getSymbol"});
  natives.silence("java/util/Calendar", {"createCalendar", "setWeekCountData", "getDisplayName", "getDisplayNames"});
  natives.silence("java/util/ResourceBundle", {"getBundleImpl", "getObject", "keySet", "containsKey"});
  natives.silence("java/text/NumberFormat", {"getInstance"});
  natives.silence("java/text/DecimalFormatSymbols", {"initialize", "initializeCurrency", "getInstance"});
  natives.silence("java/text/DateFormatSymbols", {"initializeData", "getProviderInstance"});
  natives.silence("java/text/DateFormat", {"get"});
  natives.silence("java/text/SimpleDateFormat", {"initialize"});
  natives.silence("java/time/zone/ZoneRulesProvider", {"getRules"});
  natives.silence("java/time/zone/ZoneRules", {"findTransitionArray"});
  natives.silence("java/time/ZoneOffset", {"of", "ofTotalSeconds", "getRules"});
  natives.silence("java/time/temporal/WeekFields", {"of"});
  natives.silence("java/time/format/DecimalStyle", {"of"});
  natives.silence("java/time/format/DateTimeTextProvider", {"findStore"});
  natives.silence("java/time/format/DateTimeFormatterBuilder$LocalizedPrinterParser", {"formatter"});
  natives.silence("java/security/MessageDigest", {"getInstance"});
  natives.silence("sun/util/locale/provider/LocaleProviderAdapter", {"*"});
  natives.silence("sun/util/locale/provider/LocaleResources", {"*"});
  natives.silence("sun/util/calendar/ZoneInfoFile", {"*"});
  natives.silence("sun/util/calendar/CalendarSystem", {"forName", "getGregorianCalendar"});
  natives.silence("java/util/logging/Logger", {"getLogger", "getGlobal", "getAnonymousLogger"});
  natives.silence("java/util/logging/LogManager",
                  {"getLogManager", "ensureLogManagerInitialized", "initializeGlobalHandlers"});
  natives.silence("java/util/logging/Level", {"getLocalizedLevelName"});
  natives.silence("java/io/ObjectStreamClass", {"lookup", "getSerialVersionUID", "initNonProxy", "getClassDataLayout"});
  natives.silence("java/lang/Class", {"getPackage"});
  natives.silence("java/lang/System", {"getLogger"});
  natives.silence("java/util/UUID", {"randomUUID"});
}

}  // namespace

void add_platform(Natives& natives) {
  add_mathematics(natives);
  add_refusals(natives);
  silence_caches(natives);
  natives.add("hanrei/Host", "resource", [](Call& call) {
    if (const auto bytes = call.vm.runtime.program->find_resource(call.text(0))) call.give(bytes_with(call.vm, *bytes));
  });
  natives.add("hanrei/Host", "isOfProgram", [](Call& call) {
    const Class* type = &call.type(0);
    while (type->component != nullptr) type = type->component;
    call.give(!type->is_jdk());
  });
  natives.ignore("jdk/internal/loader/BootLoader", {"loadLibrary"});
  natives.ignore("java/lang/ProcessImpl", {"init"});
  natives.ignore("java/util/logging/LogRecord", {"inferCaller"});
}

}  // namespace hanrei::java
