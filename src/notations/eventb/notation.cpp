#include "notations/eventb/notation.hpp"

#include "notations/eventb/checking/loading.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

using engine::Request;

Project checked_project(const Request& request, Reach reach, Diagnostics& diagnostics) {
  Project project = read_project(request.paths, request.encoding, reach);
  flatten_named(project, diagnostics);
  return project;
}

class EventB final : public engine::Notation {
 public:
  [[nodiscard]] std::string_view name() const override { return "eventb"; }
  [[nodiscard]] std::string_view inputs() const override {
    return "Event-B (.bum, .buc, .eventb, or a Rodin project's folder or zip)";
  }
  [[nodiscard]] bool claims(const std::filesystem::path& path) const override { return is_eventb_path(path); }

  [[nodiscard]] std::vector<std::filesystem::path> files(const Request& request) const override {
    return project_files(request.paths);
  }

  [[nodiscard]] std::vector<engine::Setting> settings() const override {
    std::vector<engine::Setting> all = animation_settings();
    all.push_back({"--machine",
                   "NAME",
                   "Event-B: the machine, where there are several (default: the most refined)",
                   {"check", "lint", "run", "replay", "tests", "prove", "mutate", "strengthen"}});
    return all;
  }

  engine::Problem load(const Request& request, const Budget& budget, Diagnostics& diagnostics) const override {
    const Project project = read_project(request.paths, request.encoding);
    const std::string name = chosen_machine(project, request.setting("--machine").value_or(""));
    return load_machine(flatten(project, name, diagnostics), project, request, budget);
  }

  void lint(const Request& request, const Budget& /*budget*/, Diagnostics& diagnostics) const override {
    Project project = read_project(request.paths, request.encoding);
    if (const auto machine = request.setting("--machine")) project.named = {*machine};
    flatten_named(project, diagnostics);
  }

  std::string translate(const Request& request, std::string_view /*target*/, const Budget& /*budget*/,
                        Diagnostics& diagnostics) const override {
    return to_text(checked_project(request, Reach::needed, diagnostics));
  }

  std::optional<std::vector<TextFile>> translate_to_folder(const Request& request, std::string_view /*target*/,
                                                           const Budget& /*budget*/,
                                                           Diagnostics& diagnostics) const override {
    return to_rodin_files(checked_project(request, Reach::whole_project, diagnostics));
  }
};

}  // namespace

const engine::Notation& notation() {
  static const EventB instance;
  return instance;
}

}  // namespace hanrei::eventb
