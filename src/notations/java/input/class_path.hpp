#pragma once

#include <mutex>

#include "notations/java/input/containers.hpp"
#include "notations/java/input/jdk.hpp"
#include "notations/java/input/program.hpp"

namespace hanrei::java::input {

// A name that the checked program made up must not lead out of a folder of classes.
bool stays_inside(std::string_view name);

// Where classes are looked for: the JDK with our patches, classes that were added, and then each part in turn.
// Once all has been added, any thread may ask. What is found stays as long as this does.
class ClassPath {
 public:
  explicit ClassPath(Jdk jdk) : jdk_(std::move(jdk)), image_(jdk_.home / "lib/modules") {}

  void add(std::unique_ptr<Container> part, Origin origin) { parts_.emplace_back(std::move(part), origin); }
  // The first of a name counts.
  void add_class(const std::string& name, std::string bytes, const std::string& place);
  void forget_class(const std::string& name) { files_.erase(name + ".class"); }

  [[nodiscard]] const Jdk& jdk() const { return jdk_; }
  [[nodiscard]] std::vector<std::filesystem::path> paths() const;
  [[nodiscard]] std::optional<ClassBytes> find_class(std::string_view name) const;
  [[nodiscard]] std::optional<std::string_view> find_resource(std::string_view name) const;
  // Throws InputError if the class is for a later Java than the JDK.
  void refuse_newer(std::string_view bytes, const std::string& place) const;

 private:
  struct File {
    std::string bytes;
    Origin origin = Origin::jdk;
    std::string place = "the JDK";
  };

  const File* find_file(const std::string& name) const;

  Jdk jdk_;
  RuntimeImage image_;
  std::vector<std::pair<std::unique_ptr<Container>, Origin>> parts_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, File> files_;
};

}  // namespace hanrei::java::input
