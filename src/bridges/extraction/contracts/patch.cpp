#include "bridges/extraction/contracts/patch.hpp"

#include <fmt/format.h>

#include "bridges/extraction/contracts/class_editor.hpp"
#include "bridges/extraction/contracts/compilation.hpp"
#include "bridges/extraction/contracts/java_printer.hpp"
#include "notations/java/input/containers.hpp"
#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

namespace fs = std::filesystem;

struct FileChange {
  const java::SourceFile* source = nullptr;
  std::vector<Edit> edits;
  std::set<std::string> imports;
};

void add_imports(FileChange& change) {
  const SourceHead head = head_of(change.source->text);
  std::string fresh;
  for (const std::string& name : change.imports) {
    const auto later = std::ranges::find_if(head.imports, [&](const Import& import) { return import.name > name; });
    if (later != head.imports.end()) {
      change.edits.push_back({later->begin, "import " + name + ";\n"});
    } else if (!head.imports.empty()) {
      change.edits.push_back({head.imports.back().end, "\nimport " + name + ";"});
    } else {
      fresh += "\nimport " + name + ";";
    }
  }
  if (fresh.empty()) return;
  change.edits.insert(change.edits.begin(),
                      {head.package_end, head.package_end > 0 ? "\n" + fresh : fresh.substr(1) + "\n\n"});
}

ClassTraits traits_of(const CodeBase& code, const Class& root) {
  const bool is_version_worked_out = code.is_subtype(root, "java/io/Serializable") &&
                                     root.super_name != "java/lang/Record" &&
                                     std::ranges::none_of(root.fields, [](const Field& field) {
                                       return is_one_of(field.member.name, {"serialVersionUID", "$assertionsDisabled"});
                                     });
  return {.has_subclasses = !subclasses_of(code, root).empty(), .shuns_assert = is_version_worked_out};
}

// False if the source does not have the class.
bool add_contract(const CodeBase& code, const Usage& usage, const Contract& contract, PatchForm form,
                  FileChange& change, Diagnostics& diagnostics) {
  const Class& root = *contract.machine->root;
  auto outline = find_source_class(root.source->text, root.name);
  if (!outline) return false;
  JavaPrinter printer(code, *contract.machine, form == PatchForm::jml ? Dialect::jml : Dialect::java);
  std::vector<std::string> texts;
  for (const Invariant& invariant : contract.invariants) {
    if (invariant.standing == Standing::checked)
      texts.push_back(printer.text_of(invariant.formula).value_or(invariant.java));
  }
  change.source = root.source;
  change.imports.insert(printer.imports().begin(), printer.imports().end());
  ClassEditor editor(root.source->text, std::move(*outline), traits_of(code, root), change.edits);
  if (form == PatchForm::jml) {
    editor.add_jml(root, texts);
    return true;
  }
  const Checkpoints points = usage.checkpoints_of(*contract.machine);
  for (const Method& method : root.methods) {
    if (points.interrupting.contains(&method))
      diagnostics.push_back(
          {Severity::note, method.place(),
           method.signature() +
               " calls no check, because a factory or another class calls it in the middle of an update",
           "unchecked"});
  }
  for (const Method* method : editor.add_checks(root, points, texts))
    diagnostics.push_back({Severity::note, method->place(),
                           method->signature() + " is not in the source, so it calls no check", "generated"});
  return true;
}

std::optional<InputError> javac_errors(const CodeBase& code, const java::Inputs& inputs,
                                       const std::map<std::string, FileChange>& changes, bool are_made,
                                       const Budget& budget) {
  std::vector<java::SourceFile> sources;
  sources.reserve(changes.size());
  for (const auto& [path, change] : changes)
    sources.push_back({path, are_made ? edited(change.source->text, change.edits) : change.source->text});
  try {
    compile_beside(code, inputs, std::move(sources), Privacy::kept, budget);
  } catch (const InputError& errors) {
    return errors;
  }
  return std::nullopt;
}

void require_compiling(const CodeBase& code, const java::Inputs& inputs,
                       const std::map<std::string, FileChange>& changes, const Budget& budget,
                       Diagnostics& diagnostics) {
  const auto errors = javac_errors(code, inputs, changes, true, budget);
  if (!errors) return;
  const Place place{errors->faults().front().place.file};
  if (!javac_errors(code, inputs, changes, false, budget))
    throw InputError(place, fmt::format("the patch would not compile ({})", errors->what()),
                     "leave out -o, and add the invariants by hand");
  diagnostics.push_back({Severity::warning, place,
                         "the sources do not compile without your build, so the patch has not been compiled",
                         "uncompiled"});
}

fs::path whole_path(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

// `patch` and `git apply` take only paths that lead down: from here if they can, or else from what the user named.
fs::path base_of(const std::map<std::string, FileChange>& changes, const java::Inputs& inputs) {
  const auto holds_all = [&](const fs::path& folder) {
    return std::ranges::none_of(changes, [&](const auto& entry) {
      return *whole_path(entry.first).lexically_relative(folder).begin() == "..";
    });
  };
  if (holds_all(fs::current_path())) return fs::current_path();
  fs::path base = whole_path(inputs.paths.at(0));
  while (!is_directory(base) || !holds_all(base)) base = base.parent_path();
  return base;
}

}  // namespace

Patch patch_for(const CodeBase& code, std::span<const Contract> contracts, PatchForm form, const java::Inputs& inputs,
                const Budget& budget, Diagnostics& diagnostics) {
  const Usage usage(code);
  std::map<std::string, FileChange> changes;
  std::vector<std::string> sourceless;
  for (const Contract& contract : contracts) {
    const Class& root = *contract.machine->root;
    if (contract.has(Standing::checked) &&
        (root.source == nullptr || !add_contract(code, usage, contract, form, changes[root.source->path], diagnostics)))
      sourceless.push_back(root.title());
  }
  std::erase_if(changes, [](const auto& entry) { return entry.second.source == nullptr; });
  if (!sourceless.empty()) {
    const std::string fault = fmt::format("there is no source of {} to patch", fmt::join(sourceless, ", "));
    if (changes.empty())
      throw InputError({}, fault, "name the sources, or classes that lie where a build has put them");
    diagnostics.push_back({Severity::warning, {}, fault, "no-source"});
  }
  if (changes.empty()) return {};
  for (auto& [path, change] : changes) add_imports(change);
  require_compiling(code, inputs, changes, budget, diagnostics);
  const fs::path base = base_of(changes, inputs);
  Patch patch{.folder = base == fs::current_path() ? fs::path() : base};
  for (const auto& [path, change] : changes)
    patch.text += unified_diff(whole_path(path).lexically_relative(base), read_file(path, java::input::largest_file),
                               inputs.encoding, change.edits);
  return patch;
}

}  // namespace hanrei::contracts
