#include "notations/vdm/loading.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

#include "notations/vdm/library/library.hpp"
#include "notations/vdm/syntax/parser.hpp"
#include "notations/vdm/types/checker.hpp"
#include "support/files.hpp"
#include "support/suggestion.hpp"
#include "support/unicode.hpp"

namespace hanrei::vdm {
namespace {

constexpr std::uint64_t largest_source = 16U << 20U;

bool is_of_classes(const SourceFile& file) {
  return is_one_of(extension_of(file.name), {".vdmpp", ".vpp"}) || starts_with_class(without_latex(file.text));
}

bool is_error(const Diagnostic& finding) { return finding.severity == Severity::error; }

// In the order of the files and of their lines.
Diagnostics in_order(Diagnostics findings, const Spec& spec) {
  std::ranges::sort(findings, {}, [&](const Diagnostic& finding) {
    const auto file = std::ranges::find(spec.files, finding.place.file, &SourceFile::name) - spec.files.begin();
    return std::tuple(file, finding.place.line, finding.place.column);
  });
  return findings;
}

// Names that may be of a class or module, but that nothing defines.
std::set<std::string> missing_names(const Spec& spec) {
  std::set<std::string> names;
  std::set<std::string_view> types;
  for (const Definition& definition : spec.definitions) {
    if (definition.kind == DefinitionKind::type) types.insert(definition.name);
  }
  for (const Type& type : spec.types) {
    if (type.kind == TypeKind::named && type.definition == nullptr &&
        (!type.qualifier.empty() || !types.contains(type.name)))
      names.insert(type.qualifier.empty() ? type.name : type.qualifier);
  }
  for (const Node& node : spec.nodes) {
    if (!node.qualifier.empty()) names.insert(node.qualifier);
  }
  for (const Class& subject : spec.classes) {
    for (const Import& item : subject.imports) names.insert(item.module);
  }
  for (const Class& subject : spec.classes) names.erase(subject.name);
  return names;
}

// NAME=EXPRESSION takes the place of what a `values` section says.
void redefine(const std::string& definition, Spec& spec) {
  const std::size_t equals = definition.find('=');
  if (equals == std::string::npos) throw InputError({}, "-D cannot be " + quoted_text(definition), "write NAME=VALUE");
  const std::string name(trim(std::string_view(definition).substr(0, equals)));
  std::vector<std::string> known;
  std::vector<std::string> namesakes;
  Definition* found = nullptr;
  for (const Class& owner : spec.classes) {
    for (Definition* member : owner.definitions) {
      if (member->kind != DefinitionKind::value || member->pattern->kind != PatternKind::name) continue;
      const std::string qualified = owner.name + "`" + known.emplace_back(member->pattern->name);
      if (name != known.back() && name != qualified) continue;
      found = member;
      namesakes.push_back(qualified);
    }
  }
  if (found == nullptr)
    throw InputError({}, "there is no value called " + quoted_text(name) + " for -D to set", did_you_mean(name, known));
  if (namesakes.size() > 1)
    throw InputError({}, "several values are called " + quoted_text(name), "write one of " + listed(namesakes));
  spec.files.push_back({"-D " + definition, definition.substr(equals + 1)});
  Diagnostics faults;
  Parser parser(spec, static_cast<int>(spec.files.size()) - 1, faults);
  if (!faults.empty()) throw InputError(std::move(faults));
  found->body = parser.read_expression();
}

}  // namespace

Specification::Specification(std::vector<SourceFile> files, Release release, std::span<const std::string> definitions,
                             Diagnostics& warnings) {
  spec_.release = release;
  spec_.has_classes = std::ranges::any_of(files, is_of_classes);
  Diagnostics faults;
  for (SourceFile& file : files) {
    spec_.files.push_back(std::move(file));
    Parser(spec_, static_cast<int>(spec_.files.size()) - 1, faults).read_file();
  }
  if (!faults.empty()) throw InputError(in_order(std::move(faults), spec_));
  if (spec_.classes.empty() && !spec_.files.empty())
    throw InputError({spec_.files[0].name}, "there is no class, module or definition here");
  for (const std::string& definition : definitions) redefine(definition, spec_);
  checker_ = std::make_unique<Checker>(spec_);
  add_libraries();
  checker_->check_classes();
  for (Diagnostic& finding : in_order(checker_->take_findings(), spec_))
    (is_error(finding) ? faults : warnings).push_back(std::move(finding));
  if (!faults.empty()) throw InputError(std::move(faults));
}

Specification::~Specification() = default;

void Specification::add_libraries() {
  for (std::size_t known = 0; known != spec_.classes.size();) {
    known = spec_.classes.size();
    for (const std::string& name : missing_names(spec_)) {
      const std::string_view text = library_source(name, spec_.has_classes);
      if (text.empty()) continue;
      spec_.files.push_back({"<" + name + ">", std::string(text)});
      Diagnostics faults;
      Parser(spec_, static_cast<int>(spec_.files.size()) - 1, faults).read_file(name);
      if (!faults.empty()) throw InputError(std::move(faults));
      spec_.classes.back().is_library = true;
    }
  }
}

const Definition& Specification::add_expression(const std::string& text) {
  spec_.files.push_back({"", text});
  const int file = static_cast<int>(spec_.files.size()) - 1;
  Definition& entry = *spec_.make_definition(DefinitionKind::operation, {file, 1, 1}, "", nullptr);
  entry.is_static = true;
  entry.access = Access::is_public;
  entry.parameters = {{}};
  try {
    Diagnostics faults;
    Parser parser(spec_, file, faults);
    if (!faults.empty()) throw InputError(std::move(faults));
    entry.body = parser.read_expression();
    add_libraries();
    checker_->check_classes();
    checker_->check_entry(entry);
    faults = checker_->take_findings();
    std::erase_if(faults, std::not_fn(is_error));
    if (!faults.empty()) throw InputError(std::move(faults));
  } catch (const InputError& error) {
    engine::fail_in_expression(text, error);
  }
  return entry;
}

const Definition& Specification::add_variable(const std::string& name, Type* type) {
  Definition& variable = *spec_.make_definition(DefinitionKind::variable, {}, name, nullptr);
  variable.is_static = true;
  variable.access = Access::is_public;
  variable.type = type;
  checker_->add_global(variable);
  return variable;
}

const Definition* Specification::find_trace(std::string_view name) const {
  const auto found = std::ranges::find_if(spec_.definitions, [&](const Definition& definition) {
    return definition.kind == DefinitionKind::trace && (definition.name == name || qualified_name(definition) == name);
  });
  return found == spec_.definitions.end() ? nullptr : &*found;
}

bool is_source(const std::filesystem::path& file) {
  return is_one_of(extension_of(file), {".vdmpp", ".vpp", ".vdmsl", ".vdm"});
}

std::vector<std::filesystem::path> source_paths(const engine::Request& request) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const fs::path& path : request.paths) {
    std::error_code error;
    std::set<fs::path> found;
    if (!fs::is_directory(path, error)) found.insert(path);
    // Overture keeps copies of the sources in `generated`.
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
      const std::string name = entry->path().filename().string();
      if (name.starts_with('.') || name == "generated") {
        entry.disable_recursion_pending();
      } else if (is_source(entry->path())) {
        found.insert(entry->path());
      }
    }
    for (const fs::path& file : found) {
      const fs::path identity = fs::canonical(file, error);
      if (seen.insert(error ? file : identity).second) files.push_back(file);
    }
  }
  return files;
}

std::unique_ptr<Specification> load_specification(const engine::Request& request, Diagnostics& warnings) {
  std::vector<SourceFile> files;
  for (const std::filesystem::path& path : source_paths(request))
    files.push_back({path.string(), decode(read_file(path, largest_source), request.encoding)});
  if (files.empty()) throw InputError({}, "there are no VDM files here");
  const Release release = request.setting("--release") == "classic" ? Release::classic : Release::vdm10;
  return std::make_unique<Specification>(std::move(files), release, request.definitions, warnings);
}

}  // namespace hanrei::vdm
