#include "notations/java/input/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/notation.hpp"
#include "notations/java/classfile/class_file.hpp"
#include "notations/java/classfile/descriptor.hpp"
#include "notations/java/input/class_path.hpp"
#include "notations/java/input/compiler.hpp"
#include "notations/java/input/entry.hpp"
#include "notations/java/input/jpf.hpp"
#include "support/files.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::java {
namespace input {
namespace {

using Paths = std::vector<std::filesystem::path>;

// What the paths that the user named hold.
struct Sorted {
  Paths sources;
  Paths class_files;
  Paths class_folders;
  Paths jars;
};

Sorted sort_paths(const Paths& paths) {
  Sorted sorted;
  for (const auto& path : paths) {
    std::error_code absent;
    if (!is_directory(path, absent)) {
      (has_extension(path, ".jar")     ? sorted.jars
       : has_extension(path, ".class") ? sorted.class_files
                                       : sorted.sources)
          .push_back(path);
      continue;
    }
    // The tests of a Maven or Gradle project need libraries that are not here.
    const bool is_project = is_directory(path / "src/main/java", absent);
    const Paths sources = files_below(is_project ? path / "src/main/java" : path, ".java");
    sorted.sources.insert(sorted.sources.end(), sources.begin(), sources.end());
    if (sources.empty()) sorted.class_folders.push_back(path);
  }
  return sorted;
}

class LoadedProgram : public Program {
 public:
  LoadedProgram(Inputs inputs, const Budget& budget, Diagnostics& diagnostics)
      : classes_(find_jdk()), inputs_(std::move(inputs)), diagnostics_(diagnostics) {
    java_home = classes_.jdk().home;
    java_version = classes_.jdk().version;
    if (std::ranges::any_of(inputs_.paths, [](const auto& path) { return has_extension(path, ".jpf"); })) apply_jpf();
    const Sorted sorted = sort_paths(inputs_.paths);
    for (const auto& file : sorted.class_files) add_class_file(file);
    for (const auto& folder : sorted.class_folders) add_class_folder(folder);
    for (const auto& jar : sorted.jars) add_to_path(jar, Origin::user);
    for (const auto& part : inputs_.class_path) add_to_path(part, Origin::library);
    compile_sources(sorted.sources, budget);
    sort_unique(user_classes);
    find_sources_of_classes(budget);
    if (inputs_.needs_main) choose_main();
    arguments = inputs_.arguments;
    for (const std::string& definition : inputs_.definitions) {
      const std::size_t equals = definition.find('=');
      settings.properties.emplace_back(definition.substr(0, equals),
                                       equals == std::string::npos ? "" : definition.substr(equals + 1));
    }
  }

  [[nodiscard]] std::optional<ClassBytes> find_class(std::string_view name) const override {
    return classes_.find_class(name);
  }

  [[nodiscard]] std::optional<std::string_view> find_resource(std::string_view name) const override {
    return classes_.find_resource(name);
  }

  [[nodiscard]] const SourceFile* find_source(std::string_view class_name, std::string_view /*file*/) const override {
    const auto found = source_of_class_.find(class_name);
    return found == source_of_class_.end() ? nullptr : &sources[found->second];
  }

 private:
  void add_user_class(const std::string& name, std::string bytes, const std::string& place) {
    classes_.add_class(name, std::move(bytes), place);
    if (!name.ends_with("-info") && !find_built_in(name + ".class")) user_classes.push_back(name);
  }

  std::string read_user_class(const std::filesystem::path& file) {
    std::string bytes = read_file(file, largest_file);
    classes_.refuse_newer(bytes, file);
    const ClassFile type = ClassFile::viewing(bytes, file.string());
    std::string name(type.name);
    source_names_.emplace(name, name.substr(0, name.rfind('/') + 1).append(type.source_file));
    add_user_class(name, std::move(bytes), file);
    if (const auto root = package_root(file, name); root && !parts_.contains(*root)) {
      add_to_path(root->empty() ? "." : *root, Origin::user);
      parts_.insert(*root);
      source_roots_.push_back(*root);
    }
    return name;
  }

  void add_class_file(const std::filesystem::path& file) { named_classes_.push_back(read_user_class(file)); }

  // A folder that is a root of packages means those classes alone. Any other is searched for roots.
  void add_class_folder(const std::filesystem::path& folder) {
    const Paths files = files_below(folder, ".class");
    if (files.empty()) throw InputError({folder}, "the folder has no .java or .class files");
    Paths rooted;
    std::map<std::string, std::filesystem::path> places;
    std::optional<InputError> clash;
    for (const auto& file : files) {
      const std::string name(ClassFile::viewing(read_file(file, largest_file), file.string()).name);
      if (file == folder / (name + ".class")) rooted.push_back(file);
      if (const auto [first, is_new] = places.emplace(name, file); !is_new) {
        clash.emplace(Place{file}, fmt::format("{} is also in {}", dotted(name), first->second.string()),
                      "name the one folder that is meant");
      }
    }
    if (rooted.empty() && clash) throw InputError(clash->faults());
    for (const auto& file : rooted.empty() ? files : rooted) read_user_class(file);
  }

  void add_to_path(const std::filesystem::path& part, Origin origin) {
    std::error_code absent;
    if (part.filename() == "*") {
      for (const auto& jar : files_below(part.parent_path() / ".", ".jar")) add_to_path(jar, origin);
      return;
    }
    if (origin == Origin::library && !exists(part, absent)) {
      diagnostics_.push_back({Severity::warning, {part}, "this part of the class path does not exist", "classpath"});
      return;
    }
    if (!parts_.insert(weakly_canonical(part, absent)).second) return;
    if (is_directory(part, absent)) {
      classes_.add(std::make_unique<Folder>(part), origin);
      return;
    }
    auto owned = std::make_unique<Jar>(part, classes_.jdk().version);
    const Jar& jar = *owned;
    classes_.add(std::move(owned), origin);
    if (origin == Origin::user) {
      std::ranges::copy(jar.class_names(), std::back_inserter(user_classes));
      if (jar_main_.empty()) jar_main_ = jar.attribute("Main-Class");
      source_roots_.push_back(part.parent_path());
    }
    const std::string others = jar.attribute("Class-Path");
    for (const std::string_view other : split(others, ' ')) {
      const auto beside = part.parent_path() / replace_all(other, "%20", " ");
      if (!other.empty() && exists(beside, absent)) add_to_path(beside, Origin::library);
    }
  }

  // The target is taken from the class path, as JPF does, or else compiled from its source.
  void apply_jpf() {
    if (inputs_.paths.size() > 1)
      throw InputError({}, "a .jpf file stands alone", "name the classes in its 'classpath'");
    const JpfFile jpf = read_jpf(inputs_.paths[0], inputs_.encoding, diagnostics_);
    settings = jpf.settings;
    source_roots_ = jpf.source_path;
    if (inputs_.arguments.empty()) inputs_.arguments = jpf.arguments;
    if (inputs_.main_class.empty()) {
      inputs_.main_class = jpf.target;
      main_place_ = jpf.target_place;
    }
    if (inputs_.main_class.empty())
      throw InputError(main_place_, "there is no target", "add a line such as 'target = Main'");
    inputs_.paths.clear();
    const std::string target = slashed(inputs_.main_class);
    for (const auto& part : jpf.class_path) {
      const bool is_users = is_directory(part) ? !files_below(part, ".class").empty()
                                               : Jar(part, classes_.jdk().version).read(target + ".class").has_value();
      if (is_users && is_directory(part)) add_class_folder(part);
      add_to_path(part, is_users ? Origin::user : Origin::library);
      if (is_directory(part)) source_roots_.push_back(part);
    }
    if (find_class(target)) return;
    const std::string source = target.substr(0, target.find('$')) + ".java";
    for (const auto& root : source_roots_) {
      for (const auto& file : {root / source, root / std::filesystem::path(source).filename(),
                               root / "src/main/java" / source, root / "src" / source}) {
        if (std::error_code absent; inputs_.paths.empty() && is_regular_file(file, absent)) inputs_.paths = {file};
      }
    }
    if (!inputs_.paths.empty()) return;
    if (const std::filesystem::path file = jpf.source_path.back() / (target + ".class"); exists(file)) {
      inputs_.paths = {file};
      return;
    }
    throw InputError(main_place_, fmt::format("neither {}.class nor {} was found", target, source),
                     "name its folder in 'classpath' or 'sourcepath'");
  }

  void compile_sources(const Paths& files, const Budget& budget) {
    std::vector<Unit> units;
    std::set<std::filesystem::path> seen;
    ErrorCollector errors;
    for (const auto& file : files) {
      std::error_code absent;
      if (!seen.insert(weakly_canonical(file, absent)).second) continue;
      errors.attempt([&] { units.push_back(read_unit(file, inputs_.encoding)); });
    }
    errors.throw_if_any();
    std::ranges::transform(inputs_.generated, std::back_inserter(units), unit_of);
    if (units.empty()) return;
    // Classes that were given compiled are not to be compiled again from sources beside them.
    add_neighbours(units, user_classes.empty() ? source_roots_ : Paths(), inputs_.encoding);

    std::map<std::size_t, std::size_t> source_of_unit;
    std::vector<CompiledClass> classes = compile(classes_.jdk(), units, classes_.paths(), budget);
    for (const CompiledClass& compiled : classes) source_of_unit[compiled.unit] = 0;
    for (auto& [unit, source] : source_of_unit) {
      source = sources.size();
      sources.push_back(units[unit].file);
    }
    for (CompiledClass& compiled : classes) {
      const Unit& unit = units[compiled.unit];
      source_of_class_[compiled.name] = source_of_unit[compiled.unit];
      if (!unit.is_neighbour) named_classes_.push_back(compiled.name);
      classes_.forget_class(compiled.name);
      add_user_class(compiled.name, std::move(compiled.bytes), unit.file.path);
    }
  }

  // Beside the classes, or where Maven, Gradle and Eclipse keep them.
  void find_sources_of_classes(const Budget& budget) {
    Paths roots;
    for (const auto& root : source_roots_) {
      for (const char* way : {"", "../src", "../src/main/java", "../../src/main/java", "../../../../src/main/java"}) {
        const auto folder = (root / way).lexically_normal();
        if (std::error_code absent; folder.empty() || is_directory(folder, absent)) roots.push_back(folder);
      }
    }
    std::map<std::filesystem::path, std::size_t> numbers;
    for (const std::string& name : user_classes) {
      budget.check();
      if (source_of_class_.contains(name)) continue;
      const auto known = source_names_.find(name);
      const std::string relative =
          known != source_names_.end() ? known->second : name.substr(0, name.find('$')) + ".java";
      for (const auto& root : roots) {
        const auto file = root / relative;
        std::error_code absent;
        if (!stays_inside(relative) || !relative.ends_with(".java") || !is_regular_file(file, absent)) continue;
        const auto [number, is_new] = numbers.emplace(file, sources.size());
        if (is_new) sources.push_back({file, hanrei::decode(read_file(file, largest_file), inputs_.encoding)});
        source_of_class_[name] = number->second;
        break;
      }
    }
  }

  [[nodiscard]] std::vector<std::string> with_main(const std::vector<std::string>& classes) const {
    std::vector<std::string> names;
    for (const std::string& name : classes) {
      const auto found = find_class(name);
      if (!found) continue;
      const ClassFile type = ClassFile::viewing(found->bytes, found->container);
      const Member* main = type.find_method("main", "([Ljava/lang/String;)V");
      if (main != nullptr && main->is_static()) names.push_back(dotted(name));
    }
    return names;
  }

  void choose_main() {
    if (!inputs_.entry.empty()) {
      Driver driver = make_driver(*this, inputs_.entry);
      main_class = driver.name;
      source_of_class_[main_class] = sources.size();
      sources.push_back(std::move(driver.source));
      add_user_class(main_class, std::move(driver.bytes), "--entry");
      std::ranges::sort(user_classes);
      return;
    }
    if (const std::string& name = inputs_.main_class.empty() ? jar_main_ : inputs_.main_class; !name.empty()) {
      main_class = resolve_class(*this, name, main_place_);
      if (!with_main({main_class}).empty()) return;
      const auto others = with_main(user_classes);
      throw InputError(main_place_, fmt::format("{} has no static main(String[])", dotted(main_class)),
                       others.empty() ? "use --entry to call another method" : "these have one: " + listed(others));
    }
    std::vector<std::string> mains = with_main(named_classes_);
    if (mains.empty()) mains = with_main(user_classes);
    const Place place{inputs_.paths.size() == 1 ? inputs_.paths[0].string() : ""};
    if (mains.empty()) {
      throw InputError(place, "no class has a static main(String[])",
                       "add one, or name a method, as in --entry 'Class.method(0..9)'");
    }
    if (mains.size() > 1)
      throw InputError(place, "several classes have a main method: " + listed(mains), "choose one with --main");
    main_class = slashed(mains[0]);
  }

  ClassPath classes_;
  std::map<std::string, std::size_t, std::less<>> source_of_class_;

  // Only for loading.
  Inputs inputs_;
  Diagnostics& diagnostics_;
  std::set<std::filesystem::path> parts_;
  Paths source_roots_;
  std::map<std::string, std::string> source_names_;
  std::vector<std::string> named_classes_;
  std::string jar_main_;
  Place main_place_;
};

}  // namespace
}  // namespace input

Inputs inputs_of(const engine::Request& request) {
  Inputs inputs{.paths = request.paths,
                .encoding = request.encoding,
                .main_class = request.setting("--main").value_or(""),
                .entry = request.setting("--entry").value_or(""),
                .arguments = request.arguments,
                .definitions = request.definitions};
  for (const std::string& list : request.values_of("--classpath")) {
    for (const std::string_view part : split(list, ':')) inputs.class_path.emplace_back(part.empty() ? "." : part);
  }
  return inputs;
}

std::shared_ptr<const Program> load_program(const Inputs& inputs, const Budget& budget, Diagnostics& diagnostics) {
  return std::make_shared<input::LoadedProgram>(inputs, budget, diagnostics);
}

bool is_java_input(const std::filesystem::path& path) {
  if (std::error_code absent; is_directory(path, absent)) {
    return !input::files_below(path, ".java").empty() || !input::files_below(path, ".class").empty();
  }
  return is_one_of(extension_of(path), {".java", ".class", ".jar", ".jpf"});
}

std::vector<std::filesystem::path> input_files(const Inputs& inputs) {
  std::vector<std::filesystem::path> files = inputs.class_path;
  for (const auto& path : inputs.paths) {
    // What a file leads to is known only once it has been read, so all that lies beside it counts.
    std::error_code error;
    const bool is_folder = is_directory(path, error);
    if (is_folder) {
      for (const std::string_view extension : {".java", ".class"}) {
        std::ranges::copy(input::files_below(path, extension), std::back_inserter(files));
      }
      continue;
    }
    files.push_back(path);
    for (std::filesystem::directory_iterator at(path.parent_path() / ".", error), end; at != end; at.increment(error)) {
      if (!at->is_directory(error) && is_java_input(at->path())) files.push_back(at->path());
    }
  }
  return files;
}

}  // namespace hanrei::java
