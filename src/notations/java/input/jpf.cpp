#include "notations/java/input/jpf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::java::input {
namespace {

struct Property {
  std::string key;
  std::string value;
  Place place;
};

// Only those of \uXXXX are undone: a backslash in a path is more often meant than not.
std::string without_escapes(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at).starts_with("\\u") ? text.substr(at + 2, 4) : "";
    std::uint32_t code = 0;
    if (digits.size() == 4 && std::from_chars(digits.begin(), digits.end(), code, 16).ptr == digits.end()) {
      result += to_utf8(code);
      at += 5;
    } else {
      if (text[at] == '\\' && text.substr(at + 1, 1).find_first_of("\\:= #") == 0) ++at;
      result += text[at];
    }
  }
  return result;
}

// Java's properties, with JPF's `+=`, ${key} and @include.
class Configuration {
 public:
  explicit Configuration(std::string encoding) : encoding_(std::move(encoding)) {}

  void read(const std::filesystem::path& file) {
    files.push_back(file);
    const std::string text = hanrei::decode(read_file(file, mebibyte), encoding_) + "\n";
    Place place{file};
    std::string line;
    int number = 0;
    for (const std::string_view part : split(text, '\n')) {
      ++number;
      if (line.empty()) place.line = number;
      if (line.empty() && trim(part).find_first_of("#!") == 0) continue;
      line += trim(part);
      if (line.ends_with('\\')) {
        line.pop_back();
      } else if (!line.empty()) {
        add(std::exchange(line, {}), place);
      }
    }
  }

  // Whether it is a name of the user's own, for use in other values.
  [[nodiscard]] bool is_variable(const std::string& key) const {
    return expanded_.contains(key) && !contains(key, ".") &&
           !is_one_of(key, {"target", "classpath", "sourcepath", "listener"});
  }

  std::vector<Property> properties;
  std::vector<std::filesystem::path> files;

 private:
  void add(std::string_view line, const Place& place) {
    const std::size_t end = std::min(line.find_first_of("=: \t"), line.size());
    std::string_view key = line.substr(0, end);
    std::string_view rest = trim(line.substr(end));
    const bool appends = remove_suffix(key, {"+"}) || remove_prefix(rest, {"+="});
    const bool prepends = remove_prefix(key, {"+"});
    remove_prefix(rest, {"=", ":"});
    const std::string value = expanded(without_escapes(rest), place);
    // Each setting is looked for among the others, and may copy one.
    size_ += value.size();
    if (++settings_ > 1000 || size_ > mebibyte)
      throw InputError(place, "the configuration is past the limit of 1,000 settings, or of 1 MiB spelled out");
    if (key == "@include") {
      if (files.size() > 100) throw InputError(place, "the files include each other without end");
      read(std::filesystem::path(place.file).parent_path() / value);
    } else if (const auto old = std::ranges::find(properties, key, &Property::key); old != properties.end()) {
      *old = {old->key, appends ? old->value + value : prepends ? value + old->value : value, place};
    } else {
      properties.push_back({std::string(key), value, place});
    }
  }

  std::string expanded(std::string_view text, const Place& place) {
    std::string result;
    for (std::size_t start = 0;
         (start = text.find("${")) != std::string_view::npos && contains(text.substr(start), "}");) {
      const std::size_t end = text.find('}', start);
      const std::string_view key = text.substr(start + 2, end - start - 2);
      const auto known = std::ranges::find(properties, key, &Property::key);
      result += text.substr(0, start);
      expanded_.emplace(key);
      if (key == "config_path") {
        result += std::filesystem::absolute(place.file).parent_path().string();
      } else {
        result += known != properties.end() ? known->value : std::string(text.substr(start, end + 1 - start));
      }
      if (result.size() > mebibyte) break;  // which add() refuses
      text.remove_prefix(end + 1);
    }
    return result.append(text);
  }

  std::string encoding_;
  std::set<std::string> expanded_;
  std::size_t settings_ = 0;
  std::size_t size_ = 0;
};

std::vector<std::string> items_of(std::string_view list, std::string_view separators) {
  std::string commas(list);
  std::ranges::replace_if(commas, [&](char c) { return separators.find(c) != std::string_view::npos; }, ',');
  std::vector<std::string> items;
  for (const std::string_view item : split(commas, ',')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

std::string_view last_word(std::string_view name) { return name.substr(name.rfind('.') + 1); }

class JpfReader {
 public:
  JpfReader(JpfFile& jpf, Diagnostics& diagnostics) : jpf_(jpf), diagnostics_(diagnostics) {}

  void apply(const Property& property) {
    const auto& [key, value, place] = property;
    if (key == "target") {
      jpf_.target = value;
      jpf_.target_place = place;
    } else if (key == "target.args" || key == "target_args") {
      jpf_.arguments = items_of(value, "");
    } else if (key == "classpath" || key == "sourcepath") {
      add_paths(property, key == "classpath" ? jpf_.class_path : jpf_.source_path);
    } else if (key == "listener") {
      apply_listeners(property);
    } else if (key == "search.properties") {
      apply_properties(property);
    } else if (key == "cg.enumerate_random") {
      jpf_.settings.enumerate_seeded_random = is_true(value);
    } else if (key == "vm.disable_assertions" && !value.empty()) {
      warn(place, "'vm.disable_assertions' is not honoured: the program's assertions are always checked");
    } else if (key == "search.multiple_errors") {
      if (is_true(value)) warn(place, "'search.multiple_errors' is not honoured; use --keep-going");
    } else if (key == "search.depth_limit") {
      warn(place, "'search.depth_limit' is not honoured: the search has no bound; use --time-limit");
    } else if (key.starts_with("report.") &&
               (key.ends_with(".file") || contains(value, "xml") || contains(value, "html"))) {
      warn(place, fmt::format("'{}' is not honoured; use --report, --junit or --json", key));
    } else if (!leaves_verdict(key)) {
      warn(place, fmt::format("'{}' is not honoured", key));
    }
  }

 private:
  static bool is_true(std::string_view value) { return is_one_of(lower_ascii(value), {"true", "yes", "on", "t", "y"}); }

  // These choose the order of a search that is complete anyway, or what JPF prints, or ask for what is always so.
  static bool leaves_verdict(std::string_view key) {
    return key.starts_with("report.") || key.starts_with("log.") || key.starts_with("deadlock.") ||
           is_one_of(key, {"search.class", "search.heuristic.class", "vm.enable_assertions", "vm.disable_assertions",
                           "vm.nested_init", "jvm.nested_init", "cg.randomize_choices", "cg.seed"});
  }

  void warn(const Place& place, const std::string& message) {
    diagnostics_.push_back({Severity::warning, place, message, "jpf-key"});
  }

  void add_paths(const Property& property, std::vector<std::filesystem::path>& paths) {
    for (const std::string& item : items_of(replace_all(property.value, "\\", "/"), ";:")) {
      // JPF goes by the folder that it is run in, which is often not the file's.
      const auto beside = (std::filesystem::path(property.place.file).parent_path() / item).lexically_normal();
      std::error_code absent;
      if (exists(beside, absent)) {
        paths.push_back(beside);
      } else if (std::filesystem::exists(item, absent)) {
        paths.emplace_back(item);
      } else {
        warn(property.place, fmt::format("'{}' in '{}' does not exist", item, property.key));
      }
    }
  }

  void apply_listeners(const Property& property) {
    for (const std::string& listener : items_of(property.value, ";")) {
      if (!is_one_of(last_word(listener), {"PreciseRaceDetector", "DeadlockAnalyzer"})) {
        warn(property.place, fmt::format("the listener '{}' is not run, so what it checks is not checked", listener));
      }
    }
  }

  void apply_properties(const Property& property) {
    jpf_.settings.check_deadlocks = contains(property.value, "NotDeadlockedProperty") ||
                                    property.value.starts_with(',') || contains(property.value, "${search.properties}");
    for (const std::string& name : items_of(property.value, ";")) {
      if (!is_one_of(last_word(name), {"NotDeadlockedProperty", "NoUncaughtExceptionsProperty", "properties}"})) {
        warn(property.place, fmt::format("the property '{}' is not checked", name));
      }
    }
  }

  JpfFile& jpf_;
  Diagnostics& diagnostics_;
};

}  // namespace

JpfFile read_jpf(const std::filesystem::path& file, const std::string& encoding, Diagnostics& diagnostics) {
  Configuration configuration(encoding);
  configuration.read(file);
  JpfFile jpf{.target_place = {file}, .files = configuration.files};
  JpfReader reader(jpf, diagnostics);
  for (const Property& property : configuration.properties) {
    if (!configuration.is_variable(property.key)) reader.apply(property);
  }
  jpf.source_path.push_back(file.parent_path());
  return jpf;
}

}  // namespace hanrei::java::input
