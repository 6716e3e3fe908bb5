#include "notations/java/input/sources.hpp"

#include <algorithm>
#include <set>

#include "notations/java/classfile/descriptor.hpp"
#include "notations/java/input/containers.hpp"
#include "support/files.hpp"
#include "support/lexing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::java::input {
namespace {

bool is_in_name(char c) {
  return is_ascii_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '.' || static_cast<std::uint8_t>(c) >= 0x80;
}

// The length of the comment or literal that the text starts with, or zero.
std::size_t skipped_length(std::string_view text) {
  const std::string_view end = text.starts_with("//")       ? "\n"
                               : text.starts_with("/*")     ? "*/"
                               : text.starts_with(R"(""")") ? R"(""")"
                               : text.starts_with('"')      ? "\""
                               : text.starts_with('\'')     ? "'"
                                                            : "";
  if (end.empty()) return 0;
  const bool is_comment = text[0] == '/';
  std::size_t at = is_comment ? 2 : end.size();
  while (at < text.size() && !text.substr(at).starts_with(end)) at += text[at] == '\\' && !is_comment ? 2 : 1;
  return std::min(at + end.size(), text.size());
}

// Words and dotted names, in order. That of `import a.b.*` ends with its dot.
std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if_not(text, is_in_name) - text.begin();
    if (length > 0) names.push_back(text.substr(0, length));
    text.remove_prefix(length > 0 ? length : std::max<std::size_t>(1, skipped_length(text)));
  }
  return names;
}

// The classes that the text might mean.
std::set<std::string> candidates_of(const Unit& unit) {
  const std::vector<std::string_view> all = names_in(unit.file.text);
  std::set<std::string> packages{"", unit.name.substr(0, unit.name.rfind('.') + 1)};
  for (std::size_t at = 1; at < all.size(); ++at) {
    if (all[at - 1] == "import" && all[at].ends_with('.') && !all[at].starts_with("java.")) packages.emplace(all[at]);
  }
  std::set<std::string> candidates;
  for (const std::string_view name : std::set(all.begin(), all.end())) {
    if (name.starts_with('.') || is_digit(name[0])) continue;
    for (const std::string& package : packages)
      candidates.insert(package + std::string(name.substr(0, name.find('.'))));
    for (std::size_t end = name.find('.'); end != std::string_view::npos;) {
      end = name.find('.', end + 1);
      candidates.emplace(name.substr(0, end));
    }
  }
  return candidates;
}

}  // namespace

Unit unit_of(SourceFile file) {
  const std::vector<std::string_view> names = names_in(file.text);
  const auto package = std::ranges::find(names, "package");
  std::string name = names.end() - package >= 2 ? std::string(package[1]) + "." : "";
  name += std::filesystem::path(file.path).stem().string();
  return {std::move(file), std::move(name)};
}

Unit read_unit(const std::filesystem::path& file, const std::string& encoding) {
  const std::string bytes = read_file(file, largest_file);
  std::string text = hanrei::decode(bytes, encoding);
  const std::size_t fault = text.find(replacement_character);
  if (fault != std::string::npos && !contains(bytes, replacement_character)) {
    const int line = static_cast<int>(std::ranges::count(std::string_view(text).substr(0, fault), '\n')) + 1;
    throw InputError({file, line}, not_in_encoding, name_the_encoding);
  }
  return unit_of({file, std::move(text)});
}

std::optional<std::filesystem::path> package_root(const std::filesystem::path& file, std::string_view class_name) {
  const std::string name = slashed(class_name);
  std::filesystem::path root = file.parent_path();
  for (auto package = std::filesystem::path(name).parent_path(); !package.empty(); package = package.parent_path()) {
    std::error_code error;
    if (weakly_canonical(absolute(root / "."), error).filename() != package.filename()) return std::nullopt;
    root = root.filename() == package.filename() ? root.parent_path() : (root / "..").lexically_normal();
  }
  return root;
}

void add_neighbours(std::vector<Unit>& units, std::vector<std::filesystem::path> roots, const std::string& encoding) {
  std::set<std::string> tried;
  for (const Unit& unit : units) {
    tried.insert(unit.name);
    std::error_code absent;
    const auto root = package_root(unit.file.path, unit.name);
    if (root && exists(std::filesystem::path(unit.file.path), absent) && std::ranges::count(roots, *root) == 0) {
      roots.push_back(*root);
    }
  }
  for (std::size_t next = 0; next < units.size(); ++next) {
    for (const std::string& name : candidates_of(units[next])) {
      if (!tried.insert(name).second) continue;
      for (const auto& root : roots) {
        const auto file = root / (slashed(name) + ".java");
        if (std::error_code absent; !is_regular_file(file, absent)) continue;
        units.push_back({{file, hanrei::decode(read_file(file, largest_file), encoding)}, name, true});
        break;
      }
    }
  }
}

}  // namespace hanrei::java::input
