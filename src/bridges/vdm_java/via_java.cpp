#include "bridges/vdm_java/via_java.hpp"

#include <algorithm>

#include "bridges/vdm_java/contracts.hpp"
#include "bridges/vdm_java/relocated.hpp"
#include "notations/java/model/notation.hpp"
#include "notations/vdm/vdm.hpp"

namespace hanrei::vdm_java {
namespace {

using engine::Request;

engine::Problem problem_in_java(const Request& request, const Budget& budget, Diagnostics& diagnostics) {
  if (!request.expression)
    throw InputError({}, "--via-java needs a scenario", "give an expression or the name of a trace with -e");
  const auto specification = vdm::load_specification(request, diagnostics);
  const auto files = vdm::generate_java(*specification, request.expression, vdm::JavaMain::explores, diagnostics);
  java::Inputs inputs{.main_class = "Main"};
  inputs.generated.reserve(files.size());
  for (const vdm::JavaFile& file : files) inputs.generated.push_back({file.name, file.text});
  const auto program = relocated(java::load_program(inputs, budget, diagnostics), files, specification->spec());
  engine::Problem problem = in_vdm_terms(java::problem_of(program, request, budget));
  problem.assumptions.emplace_back(
      "the Java checks no measure, and makes each loose choice inside the specification in one way");
  return problem;
}

class VdmWithJava final : public engine::Notation {
 public:
  [[nodiscard]] std::string_view name() const override { return vdm_.name(); }
  [[nodiscard]] std::string_view inputs() const override { return vdm_.inputs(); }
  [[nodiscard]] bool checks_expressions() const override { return true; }
  [[nodiscard]] std::vector<std::filesystem::path> files(const Request& request) const override {
    return vdm_.files(request);
  }

  // A folder with both is taken for the one that it has at its top, since Java is often exported below a specification.
  [[nodiscard]] bool claims(const std::filesystem::path& path) const override {
    if (!vdm_.claims(path)) return false;
    const auto is_at_top = [&](const std::filesystem::path& file) { return file == path / file.filename(); };
    return !java::is_java_input(path) || std::ranges::any_of(vdm_.files({.paths = {path}}), is_at_top);
  }

  [[nodiscard]] std::vector<engine::Setting> settings() const override {
    std::vector<engine::Setting> all = vdm_.settings();
    all.push_back({"--via-java", "", "VDM++: generate Java, and check that", {"check", "replay"}});
    for (const engine::Setting& setting : java::notation().settings()) {
      if (setting.name == "--allow-races")
        all.push_back({setting.name, setting.value, setting.help, {"check", "replay"}});
    }
    return all;
  }

  engine::Problem load(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    if (request.setting("--via-java")) return problem_in_java(request, budget, diagnostics);
    return vdm_.load(request, budget, diagnostics);
  }

  void lint(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    vdm_.lint(request, budget, diagnostics);
  }

  std::string translate(const Request& request, std::string_view target, const Budget& budget,
                        Diagnostics& diagnostics) const override {
    return vdm_.translate(request, target, budget, diagnostics);
  }

  std::optional<std::vector<TextFile>> translate_to_folder(const Request& request, std::string_view target,
                                                           const Budget& budget,
                                                           Diagnostics& diagnostics) const override {
    return vdm_.translate_to_folder(request, target, budget, diagnostics);
  }

  std::optional<engine::Result> run(const Request& request, const Budget& budget, engine::Terminal& terminal,
                                    std::shared_ptr<const engine::Original>& original,
                                    Diagnostics& diagnostics) const override {
    return vdm_.run(request, budget, terminal, original, diagnostics);
  }

 private:
  const engine::Notation& vdm_ = vdm::notation();
};

}  // namespace

const engine::Notation& notation() {
  static const VdmWithJava both;
  return both;
}

}  // namespace hanrei::vdm_java
