#include "notations/eventb/project/project.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "notations/eventb/formulas/parser.hpp"
#include "support/archive.hpp"
#include "support/budget.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

// Projects on disk.
namespace hanrei::eventb {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largest_source = 64 * mebibyte;
constexpr std::uint64_t largest_project = 1024 * mebibyte;
constexpr std::size_t most_components = 2000;

bool has_extension(const fs::path& path, Words extensions) {
  return !path.filename().string().starts_with("._") && is_one_of(extension_of(path), extensions);
}

bool is_rodin_file(const fs::path& path) { return has_extension(path, {".bum", ".buc"}); }
bool is_text_file(const fs::path& path) { return has_extension(path, {".eventb", ".bumx", ".bucx"}); }
bool is_theory_file(const fs::path& path) { return has_extension(path, {".tuf", ".tul", ".dtf"}); }
bool is_proof_file(const fs::path& path) { return has_extension(path, {".bpr"}); }

bool is_folder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

std::vector<fs::path> files_in(const fs::path& folder, bool (*is_wanted)(const fs::path&)) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    if (is_wanted(entry.path()) && entry.is_regular_file(unreadable)) files.push_back(folder / entry.path().filename());
  }
  std::ranges::sort(files);
  return files;
}

// Text beside Rodin's files is an editor's or an exporter's copy of them.
std::vector<fs::path> sources_in(const fs::path& folder) {
  std::vector<fs::path> files = files_in(folder, is_rodin_file);
  if (files.empty()) files = files_in(folder, is_text_file);
  return files;
}

class ProjectReader {
 public:
  ProjectReader(std::string encoding, Reach reach) : encoding_(std::move(encoding)), reach_(reach) {}

  Project read(std::span<const fs::path> paths) {
    for (const fs::path& path : paths) named(path);
    for (const Component& component : project_.components) project_.named.push_back(component.head.name);
    for (const fs::path& path : paths) {
      if (!has_extension(path, {".zip"})) beside(path, is_folder(path) ? path : path.parent_path());
    }
    return std::move(project_);
  }

 private:
  void add(Component component) {
    if (project_.components.size() == most_components)
      throw InputError(component.head.place, "the project is past the limit of 2,000 machines and contexts");
    if (const Component* other = project_.find(component.head.name)) {
      throw InputError(component.head.place,
                       fmt::format("{} is also the name of a component in {}", quoted_text(component.head.name),
                                   other->head.place.file),
                       "rename one, or give one project at a time");
    }
    project_.components.push_back(std::move(component));
  }

  void source(const fs::path& file, std::string content) {
    if (is_rodin_file(file)) {
      add(read_xml(std::move(content), file));
      return;
    }
    project_.texts.emplace_back(file, decode(content, encoding_));
    for (Component& component : read_text(project_.texts.back().second, file)) add(std::move(component));
  }

  void source(const fs::path& file) { source(file, read_file(file, largest_source)); }

  void archive(const fs::path& path) {
    std::optional<Archive> zip = Archive::open(path);
    if (!zip) throw InputError({path}, "this is not a zip file", "export the project again from Rodin");
    std::uint64_t total = 0;
    for (const Archive::Entry& entry : zip->entries()) {
      project_.uses_theories |= is_theory_file(entry.name);
      if (!is_rodin_file(entry.name) && (reach_ == Reach::needed || !is_proof_file(entry.name))) continue;
      const std::string file = path.string() + "/" + entry.name;
      if (is_rodin_file(entry.name) && entry.size > largest_source)
        throw InputError({file}, "the file unpacks to more than the limit of 64 MiB");
      total += std::min(entry.size, largest_project + 1);
      if (total > largest_project) throw InputError({file}, "the project unpacks to more than the limit of 1 GiB");
      std::optional<std::string> content = zip->read(entry);
      if (!content) throw InputError({file}, "the zip file is damaged", "export the project again from Rodin");
      if (is_proof_file(entry.name)) {
        project_.proofs.push_back({fs::path(entry.name).filename(), std::move(*content)});
      } else {
        source(file, std::move(*content));
      }
    }
  }

  void named(const fs::path& path) {
    const std::size_t before = project_.components.size();
    if (is_theory_file(path))
      throw InputError({path}, "this is a theory of Rodin's Theory plug-in, which is not supported");
    if (is_folder(path)) {
      for (const fs::path& file : sources_in(path)) source(file);
    } else if (has_extension(path, {".zip"})) {
      archive(path);
    } else {
      source(path);
    }
    if (project_.components.size() == before)
      throw InputError({path}, "there is no Event-B machine or context here",
                       "name a Rodin project, which has .bum and .buc files");
    if (project_.name.empty())
      project_.name = (fs::absolute(path) / (is_rodin_file(path) ? ".." : ".")).lexically_normal().parent_path().stem();
  }

  void beside(const fs::path& path, const fs::path& folder) {
    const bool is_rodin = is_rodin_file(path) || is_folder(path);
    project_.uses_theories |= !files_in(folder, is_theory_file).empty();
    std::vector<fs::path> candidates = files_in(folder, is_rodin ? is_rodin_file : is_text_file);
    if (is_rodin && reach_ == Reach::whole_project) {
      for (const fs::path& file : candidates) {
        if (project_.find(file.stem().string()) == nullptr) source(file);
      }
      for (const fs::path& file : files_in(folder, is_proof_file))
        project_.proofs.push_back({file.filename(), read_file(file, largest_project)});
    }
    std::ranges::move(files_in(folder, is_rodin ? is_text_file : is_rodin_file), std::back_inserter(candidates));
    // NOLINTNEXTLINE(modernize-loop-convert): the components grow
    for (std::size_t i = 0; i < project_.components.size(); ++i) {
      std::vector<Element> references = project_.components[i].contexts;
      std::ranges::copy(project_.components[i].refines, std::back_inserter(references));
      for (const Element& reference : references) {
        const auto file = std::ranges::find(candidates, fs::path(reference.name), &fs::path::stem);
        if (project_.find(reference.name) != nullptr || file == candidates.end()) continue;
        const auto is_it = [&](const auto& text) { return text.first == file->string(); };
        if (std::ranges::none_of(project_.texts, is_it)) source(*file);
      }
    }
  }

  std::string encoding_;
  Reach reach_;
  Project project_;
};

// Rodin reads no ASCII notation.
std::vector<Component> components_in_unicode(const Project& project) {
  std::vector<Component> components = project.components;
  Scope declared;
  const auto declare = [&](const std::vector<Element>& names) {
    for (const Element& element : names) declared[element.name];
  };
  for (const Component& component : components) {
    declare(component.sets);
    declare(component.identifiers);
    for (const WrittenEvent& event : component.events) declare(event.parameters);
  }
  for (Component& component : components) {
    for_each_element(component, [&](Element& element) {
      try {
        if (element.node < 0) element.text = in_unicode(element.text, declared);
      } catch (const FormulaError& error) {
        throw InputError(element.place, error.fault, error.way_out);
      }
    });
  }
  return components;
}

std::string eclipse_description(const std::string& name) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("projectDescription");
  root.append_child("name").text().set(name.c_str());
  root.append_child("buildSpec")
      .append_child("buildCommand")
      .append_child("name")
      .text()
      .set("org.rodinp.core.rodinbuilder");
  root.append_child("natures").append_child("nature").text().set("org.rodinp.core.rodinnature");
  std::ostringstream out;
  document.save(out);
  return out.str();
}

}  // namespace

const Component* Project::find(std::string_view component) const {
  const auto found =
      std::ranges::find_if(components, [&](const Component& each) { return each.head.name == component; });
  return found == components.end() ? nullptr : &*found;
}

Component* Project::find(std::string_view component) {
  const Component* found = std::as_const(*this).find(component);
  return found == nullptr ? nullptr : &components[found - components.data()];
}

bool is_eventb_path(const fs::path& path) {
  if (is_folder(path)) return !sources_in(path).empty();
  if (!has_extension(path, {".zip"})) return is_rodin_file(path) || is_text_file(path) || is_theory_file(path);
  const std::optional<Archive> zip = Archive::open(path);
  return !zip ||
         std::ranges::any_of(zip->entries(), [](const Archive::Entry& entry) { return is_rodin_file(entry.name); });
}

std::vector<fs::path> project_files(std::span<const fs::path> paths) {
  std::vector<fs::path> files(paths.begin(), paths.end());
  for (const fs::path& path : paths) {
    if (has_extension(path, {".zip"})) continue;
    const fs::path folder = is_folder(path) ? path : path.parent_path();
    std::ranges::move(files_in(folder, is_rodin_file), std::back_inserter(files));
  }
  try {
    for (const auto& [file, text] : read_project(paths, "utf-8").texts) files.emplace_back(file);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the command itself reports it
  }
  return files;
}

Project read_project(std::span<const fs::path> paths, const std::string& encoding, Reach reach) {
  return ProjectReader(encoding, reach).read(paths);
}

std::vector<TextFile> to_rodin_files(const Project& project) {
  std::vector<TextFile> files = project.proofs;
  for (const Component& component : components_in_unicode(project)) {
    if (component.head.name.find_first_of("/\\") != std::string::npos)
      throw InputError(component.head.place, quoted_text(component.head.name) + " cannot name a file", "rename it");
    files.push_back({component.head.name + (component.is_machine ? ".bum" : ".buc"), to_xml(component)});
  }
  files.push_back({".project", eclipse_description(project.name)});
  return files;
}

bool is_text_path(const fs::path& path) { return has_extension(path, {".eventb"}); }

void write_project(const Project& project, const fs::path& output, std::span<const fs::path> inputs) {
  refuse_to_overwrite(output, inputs);
  if (is_text_path(output)) {
    write_file(output, to_text(project));
  } else {
    write_folder(output, to_rodin_files(project), inputs);
  }
}

}  // namespace hanrei::eventb
