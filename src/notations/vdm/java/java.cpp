#include "notations/vdm/java/java.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"
#include "support/text.hpp"

namespace hanrei::vdm {

namespace javagen {
namespace {

bool mentions(std::string_view code, std::string_view name) {
  const auto is_word = [&](std::size_t i) {
    return i < code.size() && (is_ascii_letter(code[i]) || is_digit(code[i]) || code[i] == '_');
  };
  for (std::size_t at = code.find(name); at != std::string_view::npos; at = code.find(name, at + 1)) {
    if (!is_word(at - 1) && !is_word(at + name.size())) return true;
  }
  return false;
}

JavaFile source_file(const std::string& name, const std::string& code) {
  std::string imports;
  for (const std::string_view path :
       {"java.util.ArrayList", "java.util.List", "java.util.function.BiFunction", "java.util.function.Function",
        "java.util.function.Supplier", "vdm.Choice", "vdm.Compound", "vdm.Contract", "vdm.Exit", "vdm.History",
        "vdm.Library", "vdm.Seq", "vdm.Snapshot", "vdm.Vdm", "vdm.VdmMap", "vdm.VdmObject", "vdm.VdmSet",
        "vdm.VdmToken"}) {
    if (mentions(code, path.substr(path.rfind('.') + 1))) imports += fmt::format("import {};\n", path);
  }
  return lay_out(name + ".java", imports + "\n" + code);
}

}  // namespace

Generator::Generator(const Spec& spec, const Definition* entry, JavaMain main, Diagnostics& findings)
    : spec_(spec), entry_(entry), main_(main), findings_(findings), plan_(spec, entry, findings) {}

std::vector<JavaFile> Generator::files() {
  std::vector<std::string> texts;
  texts.reserve(spec_.classes.size());
  for (const Class& subject : spec_.classes) texts.push_back(class_text(subject));
  std::vector<JavaFile> files;
  if (entry_ != nullptr) files.push_back(source_file("Main", main_text()));
  if (entry_ != nullptr && entry_->owner != nullptr) texts[entry_->owner->id] += "\n" + trace_text();
  for (std::size_t i = 0; i < wanted_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    const Definition& implied = *wanted_[i];
    texts[implied.owner->id] += "\n" + written(implied, [&] {
                                  if (implied.kind == DefinitionKind::type) {
                                    type_test(implied);
                                  } else {
                                    method(implied);
                                  }
                                });
  }
  for (const Class& subject : spec_.classes) {
    files.push_back(source_file(plan_[subject].name, texts[subject.id] + "}\n"));
    files.back().origin = &subject;
  }
  for (const auto& [name, code] : support_classes()) files.push_back(source_file(name, code));
  return files;
}

}  // namespace javagen

std::vector<JavaFile> generate_java(Specification& specification, const std::optional<std::string>& expression,
                                    JavaMain main, Diagnostics& warnings) {
  const Definition* entry = expression ? specification.find_trace(trim(*expression)) : nullptr;
  if (expression && entry == nullptr) entry = &specification.add_expression(*expression);
  Diagnostics findings;
  std::vector<JavaFile> files = javagen::Generator(specification.spec(), entry, main, findings).files();
  Diagnostics refusals;
  std::set<std::tuple<std::string, int, std::string>> seen;
  for (Diagnostic& finding : findings) {
    if (seen.emplace(finding.place.file, finding.place.line, finding.message).second)
      (finding.severity == Severity::error ? refusals : warnings).push_back(std::move(finding));
  }
  if (!refusals.empty()) throw InputError(std::move(refusals));
  for (const EmbeddedFile& file : java_runtime_files())
    files.push_back({fmt::format("vdm/{}", file.name), std::string(file.text)});
  return files;
}

std::vector<TextFile> export_java(const engine::Request& request, Diagnostics& warnings) {
  std::vector<TextFile> files;
  for (JavaFile& file :
       generate_java(*load_specification(request, warnings), request.expression, JavaMain::prints, warnings))
    files.push_back({std::move(file.name), std::move(file.text)});
  return files;
}

}  // namespace hanrei::vdm
