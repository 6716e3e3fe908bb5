#include "fuzz/targets.hpp"

#include <array>

#include "engine/large/record_file.hpp"
#include "fuzz/bundle.hpp"
#include "fuzz/class_files.hpp"
#include "notations/csp/csp.hpp"
#include "notations/eventb/notation.hpp"
#include "notations/java/input/jpf.hpp"
#include "notations/promela/promela.hpp"
#include "notations/tables/tables.hpp"
#include "notations/vdm/vdm.hpp"
#include "report/trace_file.hpp"

namespace hanrei::fuzzing {
namespace {

constexpr std::uint64_t most_memory = 1536 * mebibyte;

struct Written {
  // Otherwise a full or missing TMPDIR would pass for the refusal of every input.
  Written(std::string_view input, std::string_view first_name, Words extensions) try
      : paths(write_bundle(files_in_bundle(input, first_name, extensions), folder.path())) {
  } catch (const InputError& error) {
    throw std::runtime_error(error.what());
  }

  TemporaryFolder folder;
  std::vector<std::filesystem::path> paths;
};

// What passes `lint` is also exported, if there is a `language`.
void lint_and_export(const engine::Notation& notation, std::vector<std::filesystem::path> paths,
                     std::string_view language, const Budget& budget) {
  const engine::Request request{.paths = std::move(paths)};
  Diagnostics diagnostics;
  notation.lint(request, budget, diagnostics);
  try {
    if (!language.empty() && !notation.translate_to_folder(request, language, budget, diagnostics))
      notation.translate(request, language, budget, diagnostics);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): not all that is well formed can be exported
  }
}

void read_tables(std::string_view input, const Budget& budget) {
  constexpr std::array languages{"promela", "csp", "dot"};
  const Written files(input, "design.md", {".md", ".csv", ".tsv", ".xlsx"});
  lint_and_export(tables::notation(), files.paths, languages.at(input.size() % languages.size()), budget);
}

void read_promela(std::string_view input, const Budget& budget) {
  const Written files(input, "model.pml", {".pml", ".h"});
  const bool has_formula = contains_any(input, {"ltl", "never"});
  lint_and_export(promela::notation(), {files.paths.front()}, has_formula ? "hoa" : "", budget);
}

void read_csp(std::string_view input, const Budget& budget) {
  const Written files(input, "script.csp", {".csp"});
  lint_and_export(csp::notation(), {files.paths.front()}, "", budget);
}

void read_vdm(std::string_view input, const Budget& budget) {
  const Written files(input, "specification.vdmsl", {".vdmsl", ".vdmpp", ".tex"});
  lint_and_export(vdm::notation(), files.paths, "java", budget);
}

void read_eventb(std::string_view input, const Budget& budget) {
  const Written files(input, "project.eventb", {".eventb", ".bum", ".buc", ".zip"});
  lint_and_export(eventb::notation(), files.paths, "eventb", budget);
}

// The folders that a .jpf file names are not searched, since they may be anywhere on the machine.
void read_java(std::string_view input, const Budget& budget) {
  if (!input.starts_with("-- ")) {
    load_class(input);
    return;
  }
  const Written files(input, "run.jpf", {".jpf", ".jar"});
  Diagnostics diagnostics;
  if (files.paths.front().extension() == ".jpf") {
    java::input::read_jpf(files.paths.front(), "utf-8", diagnostics);
  } else {
    java::load_program({.paths = {files.paths.front()}}, budget, diagnostics);
  }
}

// The records of a checkpoint have checksums, so only the way that they are framed can be reached.
void read_saved(std::string_view input, const Budget& /*budget*/) {
  const Written files(input, "saved", {});
  const std::filesystem::path& file = files.paths.front();
  if (input.starts_with('{')) {
    report::to_trace_file(report::read_trace_file(file));
    return;
  }
  constexpr engine::Word fingerprint = 1;
  write_file(files.folder.path() / "saved.head",
             engine::RecordFile::compressed(std::vector<engine::Word>{fingerprint, input.size()}));
  for (engine::RecordFile records(file, fingerprint);;) static_cast<void>(records.expanded(records.read()));
}

constexpr std::array all_targets{
    Target{"tables", read_tables}, Target{"promela", read_promela}, Target{"csp", read_csp},    Target{"vdm", read_vdm},
    Target{"eventb", read_eventb}, Target{"java", read_java},       Target{"saved", read_saved}};

}  // namespace

Ending Target::feed(std::string_view input, Seconds patience) const {
  try {
    read(input, Budget({.time = patience, .memory = most_memory}));
    return Ending::accepted;
  } catch (const InputError&) {
    return Ending::refused;
  } catch (const LimitReached&) {
    return Ending::limited;
  }
}

std::span<const Target> targets() { return all_targets; }

}  // namespace hanrei::fuzzing
