// What the JDK asks of the world as it starts, the console, and the end of the program.
#include "notations/java/machine/assembler.hpp"
#include "notations/java/natives/natives.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

constexpr std::string_view print_stream = "java/io/PrintStream";

void make_properties(Call& call) {
  Machine& vm = call.vm;
  const Program& program = *vm.runtime.program;
  const Ref map = vm.construct("java/util/HashMap", "()V");
  const auto put = [&](std::string_view name, std::string_view value) {
    vm.call("java/util/HashMap", "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
            {map, vm.new_string(name), vm.new_string(value)});
  };
  for (const char* name :
       {"file.encoding", "native.encoding", "sun.jnu.encoding", "stdout.encoding", "stderr.encoding"})
    put(name, "UTF-8");
  for (const char* name : {"user.dir", "user.home", "file.separator"}) put(name, "/");
  for (const char* name : {"java.class.path", "java.library.path", "sun.boot.library.path"}) put(name, "");
  for (const char* name : {"user.name", "java.vm.name", "java.vm.vendor"}) put(name, "hanrei");
  put("java.home", program.java_home.string());
  put("java.vm.specification.version", std::to_string(program.java_version));
  put("java.io.tmpdir", "/tmp");
  put("line.separator", "\n");
  put("path.separator", ":");
  put("os.name", "Linux");
  put("os.arch", "amd64");
  put("os.version", "0");
  put("jdk.io.useMonitors", "true");
  put("jdk.reflect.useDirectMethodHandle", "false");
  put("user.language", "en");
  put("user.country", "US");
  for (const auto& [name, value] : program.settings.properties) put(name, value);
  call.give(map);
}

Native stream_setter(std::string_view name) {
  return [name](Call& call) {
    const Field& field = *call.method.owner->find_field(name);
    const Ref statics = field.owner->statics;
    if (call.vm.access(statics, field, field.offset, field.offset + sizeof(Ref), Access::write))
      call.vm.set(statics, field, call.ref(0));
  };
}

// The descriptor of the standard output or error that a stream writes to, or zero.
Slot console_of(Machine& vm, Ref stream) {
  if (stream == 0) return 0;
  const std::string& type = vm.class_of(stream).name;
  if (type == "java/io/FileOutputStream") {
    const Slot number = vm.get(vm.get(stream, "fd"), "fd");
    return number == 1 || number == 2 ? number : 0;
  }
  const bool is_original = stream < Heap::first_own && (type == print_stream || type == "java/io/BufferedOutputStream");
  return is_original ? console_of(vm, vm.get(stream, "out")) : 0;
}

// Output goes past the JDK's buffers, so that it leaves nothing in the state.
Native printing(std::string (*text_of)(Call&)) {
  return [text_of](Call& call) {
    const Slot console = console_of(call.vm, call.ref(0));
    if (console == 0) {
      call.decline();
      return;
    }
    const std::string text = text_of(call);
    if (call.vm.observer != nullptr && !text.empty()) call.vm.observer->on_output(text, console == 2);
  };
}

std::string written_bytes(Call& call) {
  const Object& bytes = call.vm.array(call.ref(1), 'B');
  if (call.ref(2) > bytes.length || call.ref(3) > bytes.length - call.ref(2))
    call.vm.throw_new("java/lang/IndexOutOfBoundsException");
  return {bytes.data() + call.ref(2), call.ref(3)};
}

std::string written_chars(Call& call) {
  std::u16string text(call.vm.array(call.ref(1), 'C').length, u'\0');
  for (int i = 0; i < std::ssize(text); ++i) text[i] = call.vm.element(call.ref(1), i);
  return utf8_of(text);
}

// PrintStream.format keeps its Formatter.
void print_formatted(Call& call) {
  if (console_of(call.vm, call.ref(0)) == 0) {
    call.decline();
    return;
  }
  Runtime& runtime = call.vm.runtime;
  const Method& instead = runtime.remembered(&call.method, "console", [&] {
    const std::string_view descriptor = call.method.descriptor;
    Assembler code(runtime, *call.method.owner, "format", descriptor, false);
    code.load_arguments().call("java/lang/String", "format", replace_all(descriptor, print_stream, "java/lang/String"));
    code.call(print_stream, "print", "(Ljava/lang/String;)V").load('L', 0).leave();
    Method method = code.finish();
    method.access |= flag::is_final;
    return method;
  });
  call.continue_as(instead, {call.arguments, instead.argument_slots});
}

void add_console(Natives& natives) {
  const Native byte = printing([](Call& call) { return std::string(1, static_cast<char>(call.int32(1))); });
  natives.add(print_stream, "write(Ljava/lang/String;)V", printing([](Call& call) { return call.text(1); }));
  natives.add(print_stream, "writeln(Ljava/lang/String;)V", printing([](Call& call) { return call.text(1) + "\n"; }));
  natives.add(print_stream, "write([C)V", printing(written_chars));
  natives.add(print_stream, "writeln([C)V", printing([](Call& call) { return written_chars(call) + "\n"; }));
  natives.add(print_stream, "newLine", printing([](Call& /*call*/) { return std::string("\n"); }));
  natives.add(print_stream, {"flush", "close"}, printing([](Call& /*call*/) { return std::string(); }));
  natives.add(print_stream, "write(I)V", byte);
  natives.add(print_stream, "write([BII)V", printing(written_bytes));
  natives.add(print_stream, "format", print_formatted);
  natives.add("java/io/FileOutputStream", "write(IZ)V", byte);
  natives.add("java/io/FileOutputStream", "writeBytes", printing(written_bytes));
  natives.add("java/io/FileInputStream", {"read0", "readBytes", "available0", "skip0"},
              [](Call& /*call*/) { throw Unsupported{"reading the standard input is not supported"}; });
  natives.ignore("java/io/FileDescriptor", {"getAppend"});
  natives.give("java/io/FileDescriptor", {"getHandle"}, slot_of(std::int64_t{-1}));
}

// The JDK's queues spin before they wait if there is a second processor, which only adds states.
void count_processors(Call& call) {
  const bool is_spinner = call.caller().is_jdk() && !contains_any(call.caller().name, {"ForkJoinPool", "Executors"});
  call.give(is_spinner ? 1 : 2);
}

void exit_program(Call& call) {
  if (!call.vm.take_turn()) return;
  call.vm.note("ends the program");
  call.vm.has_exited = true;
  call.vm.pause(Wait::turn);
}

}  // namespace

void add_system(Natives& natives) {
  add_console(natives);
  natives.add("jdk/internal/util/SystemProps", "initProperties", make_properties);
  natives.add("java/lang/System", "setIn0", stream_setter("in"));
  natives.add("java/lang/System", "setOut0", stream_setter("out"));
  natives.add("java/lang/System", "setErr0", stream_setter("err"));
  natives.add("java/lang/Runtime", "availableProcessors", count_processors);
  natives.give("java/lang/Runtime", {"maxMemory", "totalMemory", "freeMemory"}, Heap::most_bytes);
  natives.ignore("java/lang/Runtime", {"gc", "runFinalization", "removeShutdownHook"});
  natives.add("java/lang/Runtime", {"exit", "halt"}, exit_program);
  natives.add("java/lang/Runtime", "addShutdownHook", [](Call& call) {
    if (!call.caller().is_jdk()) throw Unsupported{"shutdown hooks are not supported"};
  });
  natives.ignore("java/lang/ref/Reference", {"startThreads"});
  natives.ignore("java/lang/ref/Finalizer", {"isFinalizationEnabled"});
  natives.ignore("jdk/internal/vm/ForeignLinkerSupport", {"isSupported0"});
  natives.ignore("java/io/Console", {"istty"});
  // Without continuations, the JDK gives each virtual thread a platform thread.
  natives.ignore("jdk/internal/vm/ContinuationSupport", {"isSupported0"});
  natives.ignore("jdk/internal/misc/PreviewFeatures", {"isPreviewEnabled"});
  natives.ignore("jdk/internal/vm/ThreadContainers", {"registerContainer", "deregisterContainer"});
  natives.ignore("jdk/internal/vm/ThreadContainers$RootContainer$TrackingRootContainer", {"onStart", "onExit"});
  natives.ignore("java/lang/Terminator", {"setup"});
  natives.ignore("jdk/internal/misc/VM", {"initialize", "initializeFromArchive", "initializeOSEnvironment"});
  natives.ignore("jdk/internal/misc/CDS",
                 {"isDumpingClassList0", "isDumpingArchive0", "isSharingEnabled0", "initializeFromArchive"});
  // It settles the order of Set.of and Map.of.
  natives.give("jdk/internal/misc/CDS", {"getRandomSeedForDumping"}, 0x5DEECE66D);
  natives.ignore("java/security/AccessController",
                 {"getContext", "getStackAccessControlContext", "getInheritedAccessControlContext",
                  "ensureMaterializedForStackWalk", "getProtectionDomain"});
  natives.add("hanrei/Host", "unsupported", [](Call& call) { throw Unsupported{call.text(0)}; });
}

}  // namespace hanrei::java
