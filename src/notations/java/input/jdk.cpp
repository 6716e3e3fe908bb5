#include "notations/java/input/jdk.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "notations/java/classfile/class_file.hpp"
#include "notations/java/classfile/descriptor.hpp"
#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::java::input {
namespace {

constexpr std::string_view which_jdk =
    "install JDK 17 or 21 (on Debian, openjdk-17-jdk-headless), or set JAVA_HOME to one";

bool is_supported(int version) { return version == 17 || version == 21; }

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : "";
}

Jdk jdk_at(const std::filesystem::path& home) {
  Jdk jdk{.home = home};
  if (std::error_code absent; !is_regular_file(home / "release", absent)) return jdk;
  jdk.release = read_file(home / "release", mebibyte);
  for (std::string_view line : split(jdk.release, '\n')) {
    if (!remove_prefix(line, {"JAVA_VERSION=\"1.", "JAVA_VERSION=\""})) continue;
    jdk.version = static_cast<int>(parse_integer(line.substr(0, line.find_first_not_of("0123456789"))).value_or(0));
  }
  return jdk;
}

// The image has the byte order of its machine.
std::uint32_t word_at(std::string_view table, std::size_t index) {
  std::uint32_t word = 0;
  const std::string_view bytes = table.substr(std::min(4 * index, table.size()), sizeof word);
  if (bytes.size() == sizeof word) std::memcpy(&word, bytes.data(), sizeof word);
  return word;
}

constexpr std::uint32_t hash_multiplier = 0x01000193;

std::uint32_t image_hash(std::string_view path, std::uint32_t seed) {
  for (const char byte : path) seed = seed * hash_multiplier ^ static_cast<std::uint8_t>(byte);
  return seed & 0x7FFFFFFFU;
}

}  // namespace

Jdk find_jdk() {
  std::vector<std::filesystem::path> homes;
  const std::string_view named = variable("JAVA_HOME");
  if (!named.empty()) homes.emplace_back(named);
  for (const std::string_view folder : split(named.empty() ? variable("PATH") : "", ':')) {
    std::error_code absent;
    const auto java = folder.empty() ? "" : canonical(std::filesystem::path(folder) / "java", absent);
    if (!java.empty()) homes.push_back(java.parent_path().parent_path());
  }
  std::optional<Jdk> unsupported;
  for (const auto& home : homes) {
    Jdk jdk = jdk_at(home);
    if (is_supported(jdk.version)) return jdk;
    if (jdk.version != 0 && !unsupported) unsupported = jdk;
  }
  const std::string way_out(which_jdk);
  if (unsupported) {
    throw InputError({}, fmt::format("JDK {} at {} is not supported", unsupported->version, unsupported->home.string()),
                     way_out);
  }
  throw InputError(
      {}, named.empty() ? "no JDK was found on the PATH" : fmt::format("JAVA_HOME, {}, is not a JDK", named), way_out);
}

RuntimeImage::RuntimeImage(const std::filesystem::path& file) : file_(file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw InputError({file}, "the JDK has no classes here", std::string(which_jdk));
  const off_t size = lseek(descriptor, 0, SEEK_END);
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (address == MAP_FAILED) throw InputError({file}, "cannot read the JDK's classes", std::string(which_jdk));
  bytes_ = {static_cast<const char*>(address), static_cast<std::size_t>(size)};

  constexpr std::size_t header_size = 28;
  const std::size_t table_size = std::size_t{4} * word_at(bytes_, 4);
  const std::size_t index_size = header_size + 2 * table_size + word_at(bytes_, 5) + word_at(bytes_, 6);
  if (word_at(bytes_, 0) != 0xCAFEDADA || table_size == 0 || index_size > bytes_.size()) {
    munmap(address, size);
    throw InputError({file}, "the JDK's classes are damaged", std::string(which_jdk));
  }
  ByteReader reader(bytes_.substr(header_size));
  redirects_ = reader.take(table_size);
  offsets_ = reader.take(table_size);
  locations_ = reader.take(word_at(bytes_, 5));
  strings_ = reader.take(word_at(bytes_, 6));
  contents_ = reader.rest();
}

RuntimeImage::~RuntimeImage() { munmap(const_cast<char*>(bytes_.data()), bytes_.size()); }

std::string_view RuntimeImage::string_at(std::uint64_t offset) const {
  const std::string_view rest = strings_.substr(offset);
  return rest.substr(0, rest.find('\0'));
}

// A perfect hash gives one location, whose name may or may not be the path.
std::optional<std::string_view> RuntimeImage::find_path(std::string_view path) const {
  const std::size_t slots = redirects_.size() / 4;
  const auto redirect = static_cast<std::int32_t>(word_at(redirects_, image_hash(path, hash_multiplier) % slots));
  if (redirect == 0) return std::nullopt;
  const std::size_t slot = redirect < 0 ? -1 - redirect : image_hash(path, redirect) % slots;

  enum Attribute : std::uint8_t { end, module, parent, base, extension, offset, compressed_size, size };
  std::array<std::uint64_t, 32> location{};
  ByteReader reader(locations_.substr(word_at(offsets_, slot)));
  for (std::uint32_t head = reader.u1(); head >> 3U != end; head = reader.u1()) {
    location[head >> 3U] = reader.number((head & 7U) + 1);
  }
  const auto part = [&](Attribute which) { return string_at(location[which]); };
  if (path != fmt::format("/{}/{}{}{}{}{}", part(module), part(parent), part(parent).empty() ? "" : "/", part(base),
                          part(extension).empty() ? "" : ".", part(extension))) {
    return std::nullopt;
  }
  if (location[compressed_size] != 0) {
    throw InputError({file_}, "the classes of this JDK are compressed", std::string(which_jdk));
  }
  return contents_.substr(location[offset], location[size]);
}

std::optional<std::string_view> RuntimeImage::find(std::string_view name) const {
  const std::size_t slash = name.rfind('/');
  if (slash == std::string_view::npos) return std::nullopt;
  if (const auto found = find_path(fmt::format("/java.base/{}", name))) return found;
  // Pairs of words: whether the package is empty in a module, and that module's name.
  const std::string_view modules = find_path("/packages/" + dotted(name.substr(0, slash))).value_or("");
  for (std::size_t pair = 0; pair < modules.size() / 8; ++pair) {
    if (const auto found = find_path(fmt::format("/{}/{}", string_at(word_at(modules, 2 * pair + 1)), name))) {
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace hanrei::java::input
