#include "notations/vdm/vdm.hpp"

#include "notations/vdm/commands/commands.hpp"
#include "notations/vdm/java/java.hpp"
#include "notations/vdm/loading.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::vdm {
namespace {

// A folder of tables may have a specification somewhere below it.
bool holds_sources(const std::filesystem::path& folder) {
  std::error_code error;
  bool has_tables = false;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (is_source(entry->path())) return true;
    has_tables |= is_one_of(extension_of(entry->path()), {".csv", ".tsv", ".xlsx"});
  }
  return !has_tables && !source_paths({.paths = {folder}}).empty();
}

class Vdm final : public engine::Notation {
 public:
  [[nodiscard]] std::string_view name() const override { return "vdm"; }
  [[nodiscard]] std::string_view inputs() const override { return "VDM as .vdmpp, .vpp, .vdmsl or .vdm"; }

  [[nodiscard]] bool claims(const std::filesystem::path& path) const override {
    if (std::error_code error; std::filesystem::is_directory(path, error)) return holds_sources(path);
    return is_source(path) || extension_of(path) == ".tex";
  }

  [[nodiscard]] std::vector<std::filesystem::path> files(const engine::Request& request) const override {
    return source_paths(request);
  }

  [[nodiscard]] std::vector<engine::Setting> settings() const override {
    return {{"--release", "classic|vdm10", "VDM: the release of the language (default: vdm10)"},
            {"--first-choices",
             "",
             "VDM: try every schedule, but only the first of each loose choice",
             {"check", "replay"}}};
  }

  [[nodiscard]] bool checks_expressions() const override { return true; }

  engine::Problem load(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    return request.expression ? exec::every_run_of(request, budget, diagnostics)
                              : exec::small_calls_of(request, budget, diagnostics);
  }

  std::optional<engine::Result> run(const engine::Request& request, const Budget& budget, engine::Terminal& terminal,
                                    std::shared_ptr<const engine::Original>& original,
                                    Diagnostics& diagnostics) const override {
    return exec::run_request(request, budget, terminal, original, diagnostics);
  }

  void lint(const engine::Request& request, const Budget& /*budget*/, Diagnostics& diagnostics) const override {
    load_specification(request, diagnostics);
  }

  std::optional<std::vector<TextFile>> translate_to_folder(const engine::Request& request, std::string_view target,
                                                           const Budget& /*budget*/,
                                                           Diagnostics& diagnostics) const override {
    return target == "java" ? std::optional(export_java(request, diagnostics)) : std::nullopt;
  }

  std::string translate(const engine::Request& /*request*/, std::string_view target, const Budget& /*budget*/,
                        Diagnostics& /*diagnostics*/) const override {
    throw InputError({}, "VDM cannot be exported to " + quoted_text(target), "use --to java");
  }
};

}  // namespace

const engine::Notation& notation() {
  static const Vdm vdm;
  return vdm;
}

}  // namespace hanrei::vdm
