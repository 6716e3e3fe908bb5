#include "cli/notations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bridges/conformance/conformance.hpp"
#include "bridges/vdm_java/via_java.hpp"
#include "notations/csp/csp.hpp"
#include "notations/eventb/notation.hpp"
#include "notations/java/model/notation.hpp"
#include "notations/promela/promela.hpp"
#include "notations/tables/tables.hpp"

namespace hanrei::cli {

std::span<const engine::Notation* const> all_notations() {
  // The first that claims the files reads them.
  static const std::array notations{
      &eventb::notation(),  &vdm_java::notation(), &java::notation(),        &tables::notation(),
      &promela::notation(), &csp::notation(),      &conformance::notation(),
  };
  return notations;
}

const engine::Notation& notation_for(const Options& options) {
  const auto notations = all_notations();
  const auto& paths = options.request.paths;
  for (const auto& path : paths) {
    if (std::error_code error; !std::filesystem::exists(path, error)) {
      throw InputError({path}, error ? "cannot read the file: " + error.message() : "there is no such file or folder");
    }
  }
  const bool compares = options.command == Command::conform || options.command == Command::suggest;
  const bool has_code = compares || options.request.setting("--code");
  // A folder may hold the code beside the tables.
  const auto is_table = [](const auto& path) { return tables::notation().claims(path); };
  if (has_code && (options.notation.empty() ? std::ranges::all_of(paths, is_table) : options.notation == "tables"))
    return conformance::notation();
  std::vector<std::string_view> inputs;
  for (const engine::Notation* notation : notations) {
    if (notation == &conformance::notation()) continue;
    const auto claims = [&](const auto& path) { return notation->claims(path); };
    if (options.notation.empty() ? std::ranges::all_of(paths, claims) : options.notation == notation->name())
      return *notation;
    inputs.push_back(notation->inputs());
  }
  const auto is_unclaimed = [&](const auto& path) {
    return std::ranges::none_of(notations, [&](const auto* notation) { return notation->claims(path); });
  };
  const auto culprit = std::ranges::find_if(paths, is_unclaimed);
  throw InputError({culprit == paths.end() ? paths.back() : *culprit}, "cannot tell the notation from the file's name",
                   fmt::format("hanrei reads {}; save it as one of these, or use --notation", fmt::join(inputs, "; ")));
}

std::string title_of(const engine::Notation& notation) {
  constexpr auto titles =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"promela", "Promela"},
                                                                    {"csp", "CSPm"},
                                                                    {"java", "Java"},
                                                                    {"vdm", "VDM"},
                                                                    {"eventb", "Event-B"},
                                                                    {"conformance", "tables with --code"}});
  for (const auto& [name, title] : titles) {
    if (name == notation.name()) return std::string(title);
  }
  return std::string(notation.name());
}

}  // namespace hanrei::cli
