#include "notations/java/input/compiler.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "notations/java/classfile/class_writer.hpp"
#include "notations/java/input/containers.hpp"
#include "support/files.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace hanrei::java::input {
namespace {

namespace fs = std::filesystem;

// tools/hanrei/tools/Compile.java reads and writes records: a letter, then a name and a content, each after its length.
//   request   S a source, N a neighbour (class name, text); P a part of the class path
//   answer    C a class (name, bytes), then U its unit (number); E an error ("unit line column", message); . success
struct Record {
  char kind = 0;
  std::string_view name;
  std::string_view content;
};

void append_record(std::string& bytes, const Record& record) {
  bytes += record.kind;
  for (const std::string_view field : {record.name, record.content}) {
    bytes.append(big_endian(field.size(), 4)).append(field);
  }
}

std::vector<Record> records_in(std::string_view bytes) {
  std::vector<Record> records;
  for (ByteReader reader(bytes); !reader.rest().empty();) {
    records.push_back({reader.take(1)[0], reader.take(reader.u4()), reader.take(reader.u4())});
  }
  return records;
}

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_of_classes(const fs::path& part) {
  if (!is_directory(part)) return digest(read_file(part, 32 * largest_file));
  std::string digests;
  for (const fs::path& file : files_below(part, ".class")) digests += file.string() + digest_of_classes(file);
  return digest(digests);
}

// Files appear in it whole, by renaming, so any number of runs may share it. Without one, nothing is kept.
class Cache {
 public:
  Cache() {
    for (const auto& [variable, below] : {std::pair{"HANREI_CACHE", "java"}, std::pair{"XDG_CACHE_HOME", "hanrei/java"},
                                          std::pair{"HOME", ".cache/hanrei/java"}}) {
      const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
      if (value == nullptr || *value == '\0') continue;
      const fs::path folder = fs::absolute(value) / below;
      std::error_code error;
      create_directories(folder, error);
      if (access(folder.c_str(), W_OK) == 0 && !contains(folder.string(), ":")) folder_ = folder;
      break;
    }
  }

  [[nodiscard]] fs::path path(const std::string& name) const { return folder_ / name; }

  [[nodiscard]] bool has(const std::string& name) const {
    std::error_code absent;
    return !folder_.empty() && is_regular_file(path(name), absent);
  }

  void keep(const std::string& name, std::string_view content) const {
    if (folder_.empty()) return;
    try {
      write_file(path(name), content);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a full disk only makes the next run slower
    }
  }

  // Gives the number of answers that are left.
  [[nodiscard]] std::size_t remove_old_files() const {
    std::size_t answers = 0;
    std::error_code error;
    const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(30);
    for (fs::directory_iterator at(folder_, error), end; at != end; at.increment(error)) {
      if (const auto time = at->last_write_time(error); !error && time < oldest) {
        fs::remove(at->path(), error);
      } else if (at->path().extension() == ".classes") {
        ++answers;
      }
    }
    return answers;
  }

 private:
  fs::path folder_;
};

std::string run_javac(const Jdk& jdk, const std::string& request, const Place& source, const Cache& cache,
                      const Budget& budget) {
  if (!exists(jdk.home / "bin/javac")) {
    throw InputError({}, fmt::format("the Java at {} has no compiler", jdk.home.string()),
                     "install the whole JDK, or give compiled classes");
  }
  const bool is_cache_lasting = cache.remove_old_files() >= 2;
  const TemporaryFolder folder;
  const auto in_folder = [&](const char* name) { return (folder.path() / name).string(); };
  write_file(in_folder("request"), request);
  const std::string stem = digest(std::string(tools_jar()) + jdk.home.string() + jdk.release);
  if (!cache.has(stem + ".jar")) cache.keep(stem + ".jar", tools_jar());
  const bool has_jar = cache.has(stem + ".jar");
  const std::string jar = has_jar ? cache.path(stem + ".jar").string() : in_folder("tools.jar");
  if (contains(jar, ":"))
    throw InputError({}, "Java cannot use a temporary folder with ':' in its path", "set TMPDIR to another");
  if (!has_jar) write_file(jar, tools_jar());

  // The JVM is tuned for a short life. In another locale, it could not open a path that is not ASCII.
  std::vector<std::string> command{"/usr/bin/env", "LC_ALL=C.UTF-8", jdk.home / "bin/java", "-cp", jar};
  command.insert(command.end(), {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss16m",
                                 "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-Xshare:auto"});
  // It would reserve more than a `ulimit -v` of 2 GB allows.
  command.insert(command.end(), {"-XX:CompressedClassSpaceSize=128m", "-XX:ReservedCodeCacheSize=48m"});
  // An archive of javac's own classes saves a third of each run, and costs a run to make.
  if (has_jar && cache.has(stem + ".jsa")) {
    command.push_back("-XX:SharedArchiveFile=" + cache.path(stem + ".jsa").string());
  } else if (has_jar && is_cache_lasting && exists(jdk.home / "lib/server/classes.jsa")) {
    command.push_back("-XX:ArchiveClassesAtExit=" + in_folder("archive"));
  }
  command.insert(command.end(), {"hanrei.tools.Compile", in_folder("request"), in_folder("answer")});
  const auto outcome = Subprocess(command, budget).finish().value_or(Subprocess::Outcome{});
  if (!fs::exists(in_folder("answer")) || records_in(read_file(in_folder("answer"), 32 * largest_file)).empty()) {
    if (contains(outcome.output, "StackOverflowError"))
      throw InputError(source, "this source, or one that is compiled with it, nests too deeply for javac");
    throw InputError({}, "javac failed: " + single_line(outcome.output.substr(0, 400)));
  }
  if (outcome.status == 0 && fs::exists(in_folder("archive"))) {
    cache.keep(stem + ".jsa", read_file(in_folder("archive"), 4 * largest_file));
  }
  return read_file(in_folder("answer"), 32 * largest_file);
}

Diagnostic javac_error(const Record& record, std::span<const Unit> units) {
  Diagnostic error{.code = "javac"};
  if (const auto parts = split(record.name, ' '); parts.size() == 3) {
    const auto number = [&](std::size_t part) { return static_cast<int>(parse_integer(parts[part]).value_or(0)); };
    error.place = {units[number(0)].file.path, number(1), number(2)};
  }
  for (const std::string_view line : split(record.content, '\n')) {
    error.message += (error.message.empty() ? "" : "; ") + single_line(line);
  }
  return error;
}

std::vector<CompiledClass> classes_in(std::string_view answer, std::span<const Unit> units) {
  std::vector<CompiledClass> classes;
  Diagnostics errors;
  for (const Record& record : records_in(answer)) {
    if (record.kind == 'C') classes.push_back({std::string(record.name), std::string(record.content)});
    if (record.kind == 'U') classes.back().unit = parse_integer(record.name).value_or(0);
    if (record.kind == 'E') errors.push_back(javac_error(record, units));
  }
  if (!errors.empty()) throw InputError(std::move(errors));
  return classes;
}

}  // namespace

std::vector<CompiledClass> compile(const Jdk& jdk, std::span<const Unit> units, std::span<const fs::path> class_path,
                                   const Budget& budget) {
  std::string request;
  for (const Unit& unit : units) append_record(request, {unit.is_neighbour ? 'N' : 'S', unit.name, unit.file.text});
  for (const fs::path& part : class_path) append_record(request, {'P', part.string(), digest_of_classes(part)});

  const Cache cache;
  const std::string name = digest(request + jdk.release + digest(tools_jar())) + ".classes";
  if (cache.has(name)) {
    const std::string kept = read_file(cache.path(name), 32 * largest_file);
    const std::string_view answer = std::string_view(kept).substr(std::min(kept.size(), digest("").size()));
    if (kept.starts_with(digest(answer))) return classes_in(answer, units);
  }
  const std::string answer = run_javac(jdk, request, {units.front().file.path}, cache, budget);
  std::vector<CompiledClass> classes = classes_in(answer, units);
  cache.keep(name, digest(answer) + answer);
  return classes;
}

}  // namespace hanrei::java::input
