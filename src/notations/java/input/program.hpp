#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace hanrei::engine {
struct Request;
}

namespace hanrei::java {

enum class Origin : std::uint8_t {
  jdk,      // the class library, and our additions to it, such as Verify
  library,  // found through --classpath
  user,     // from the files that were named, and generated sources
};

// Lives as long as the program.
struct ClassBytes {
  std::string_view bytes;
  Origin origin = Origin::jdk;
  std::string_view container;  // for a message about damage: the jar, folder or file
};

struct SourceFile {
  std::string path;  // as the user wrote it; for a generated source, any name that ends in .java
  std::string text;  // UTF-8
};

// What a .jpf file may change.
struct Settings {
  bool check_races = true;
  bool check_deadlocks = true;
  bool enumerate_seeded_random = false;                         // an unseeded Random is always enumerated
  std::vector<std::pair<std::string, std::string>> properties;  // for System.getProperty, from -D
};

struct Inputs {
  std::vector<std::filesystem::path> paths;  // .java, .class, .jar, folders, or one .jpf
  std::vector<SourceFile> generated;         // compiled with them, in the same run of javac
  std::vector<std::filesystem::path> class_path;
  std::string encoding = "utf-8";
  std::string main_class;  // with dots; if empty, the jar's Main-Class or the only class with a main method
  std::string entry;       // Class.method(0..9, ...), for which a main class is made
  std::vector<std::string> arguments;
  std::vector<std::string> definitions;  // NAME=VALUE
  bool needs_main = true;
};

// Classes are named as in class files: "java/util/Map$Entry". Any thread may ask.
class Program {
 public:
  virtual ~Program() = default;

  // The JDK's first, then the user's, then the class path's. Throws InputError for a damaged jar.
  [[nodiscard]] virtual std::optional<ClassBytes> find_class(std::string_view name) const = 0;
  // A file beside the classes, such as "java/lang/uniName.dat"; "lib/tzdb.dat" is the JDK's.
  [[nodiscard]] virtual std::optional<std::string_view> find_resource(std::string_view name) const = 0;
  // By a class and its SourceFile attribute. Null if there is no source.
  [[nodiscard]] virtual const SourceFile* find_source(std::string_view class_name,
                                                      std::string_view source_file) const = 0;

  std::vector<std::string> user_classes;  // sorted
  std::vector<SourceFile> sources;        // all that were compiled or lie beside the user's classes
  std::string main_class;                 // has a static main(String[]); empty only if none was needed
  std::vector<std::string> arguments;
  Settings settings;
  std::filesystem::path java_home;
  int java_version = 17;
};

// Reads --main, --classpath, --entry, -D and the arguments after "--".
Inputs inputs_of(const engine::Request& request);
// Throws InputError, with the places of javac's errors.
std::shared_ptr<const Program> load_program(const Inputs& inputs, const Budget& budget, Diagnostics& diagnostics);

// For Notation::claims and Notation::files.
bool is_java_input(const std::filesystem::path& path);
std::vector<std::filesystem::path> input_files(const Inputs& inputs);

}  // namespace hanrei::java
