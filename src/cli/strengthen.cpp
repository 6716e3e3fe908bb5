#include <fmt/format.h>

#include "bridges/extraction/contracts/patch.hpp"
#include "cli/commands.hpp"
#include "cli/line_reader.hpp"
#include "notations/eventb/project/listing.hpp"
#include "notations/eventb/proof/proving.hpp"
#include "notations/eventb/strengthening/strengthening.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

std::optional<std::int64_t> positive_setting(const engine::Request& request, const std::string& name) {
  const auto text = request.setting(name);
  if (!text) return std::nullopt;
  const auto number = parse_integer(normalize(*text));
  if (!number || *number < 1)
    throw InputError({}, name + " cannot be " + quoted_text(*text), "give a whole number from 1 up");
  return number;
}

eventb::StrengtheningOptions strengthening_asked(const eventb::Machine& machine, const engine::Request& request) {
  eventb::StrengtheningOptions options{eventb::concrete::bounds_of(machine, request)};
  if (const auto most = positive_setting(request, "--most")) options.most = *most;
  if (const auto effort = positive_setting(request, "--effort")) options.effort = Seconds(*effort);

  for (const std::string& list : request.values_of("--slice")) {
    for (const std::string_view name : split(list, ',')) options.slice.emplace_back(trim(name));
  }
  return options;
}

eventb::Decision decision_from(LineReader& reader) {
  while (const auto line = reader.read("  keep it? [y]es, [n]o, [q]uit:  ")) {
    const std::string answer = lower_ascii(normalize(trim(*line)));
    if (is_one_of(answer, {"y", "yes"})) return eventb::Decision::keep;
    if (is_one_of(answer, {"n", "no"})) return eventb::Decision::reject;
    if (is_one_of(answer, {"q", "quit"})) break;
  }
  return eventb::Decision::stop;
}

// Shows a proposal and its merits, and asks about it. Empty without --interactive.
std::function<eventb::Decision(const std::string&, const std::string&)> questioner(const Job& job) {
  if (!job.options.request.setting("--interactive")) return {};
  if (job.options.json) throw InputError({}, "--interactive cannot answer in JSON", "leave out one of them");
  const auto reader =
      std::make_shared<LineReader>(job.console, [](const std::string&) { return std::vector<std::string>(); });
  return [reader, &job](const std::string& proposal, const std::string& merits) {
    job.console.out << fmt::format("{}\n  {}\n", printable(proposal), printable(merits));
    return decision_from(*reader);
  };
}

contracts::Options contracts_asked(const Job& job) {
  const engine::Request& request = job.options.request;
  const std::filesystem::path output = job.options.output;
  if (request.setting("--jml") && output.empty())
    throw InputError({}, "--jml is a form of the patch", "add -o contracts.patch");
  if (std::error_code absent;
      !output.empty() && (!output.has_filename() || is_directory(output, absent) || java::is_java_input(output)))
    throw InputError({output}, "for Java, -o writes a patch", "name a file such as contracts.patch");
  contracts::Options options{java::inputs_of(request)};
  if (const auto most = positive_setting(request, "--most")) options.most = *most;
  if (const auto effort = positive_setting(request, "--effort")) options.effort = Seconds(*effort);
  if (const auto ask = questioner(job)) {
    options.accepts = [ask](const contracts::Contract& contract, const contracts::Invariant& invariant) {
      return ask(contract.machine->root->title() + ": " + invariant.java,
                 invariant.catches.empty() ? "rules out unreachable states"
                                           : "catches " + describe(invariant.catches.front()));
    };
  }
  return options;
}

void strengthen_java(Job& job) {
  const engine::Request& request = job.options.request;
  const contracts::Options options = contracts_asked(job);
  const bool to_console = !job.options.output.empty() && writes_to_console(job.options);
  Diagnostics& diagnostics = job.result.diagnostics;
  const extraction::Extraction extracted = extraction::extract(request, job.budget, diagnostics);
  eventb::Project sources;
  for (const auto& [path, text] : extracted.code->program()->sources) {
    sources.texts.emplace_back(path, text);
    job.inputs.emplace_back(path);
  }
  job.problem.original = eventb::source_of(sources);
  eventb::Prover prover(job.budget, job.options.search.threads);
  const std::vector<contracts::Contract> found = find_contracts(extracted, options, prover, job.budget, diagnostics);
  job.adopt(contracts::result_of(extracted, found));
  add_hindrances(prover, job.result);
  if (job.options.output.empty()) return;
  const auto form = request.setting("--jml") ? contracts::PatchForm::jml : contracts::PatchForm::assertions;
  const contracts::Patch patch = patch_for(*extracted.code, found, form, options.inputs, job.budget, diagnostics);
  if (to_console) {
    job.console.out << patch.text;
    job.result.summary.reset();
    return;
  }
  refuse_to_overwrite(job.options.output, job.inputs);
  write_file(job.options.output, patch.text);
  if (job.result.summary && !patch.folder.empty())
    job.result.summary->text += "; apply the patch in " + patch.folder.string();
}

}  // namespace

void run_strengthen(Job& job) {
  if (job.notation->name() == "java") {
    strengthen_java(job);
    return;
  }
  const engine::Request& request = job.options.request;
  eventb::Project project = job.read_eventb();
  const std::string name = chosen_machine(project, request.setting("--machine").value_or(""));
  const auto machine = flatten(project, name, job.result.diagnostics);
  eventb::StrengtheningOptions options = strengthening_asked(*machine, request);
  if (const auto ask = questioner(job)) {
    options.accepts = [ask](const eventb::Proposal& proposal, std::span<const eventb::Mutant> mutants) {
      return ask(to_text(proposal.formula), merits_of(proposal, mutants));
    };
  }
  eventb::Prover prover(job.budget, job.options.search.threads);
  const eventb::Strengthening found = strengthen(*machine, options, prover, job.budget);
  job.adopt(result_of(*machine, found));
  add_hindrances(prover, job.result);
  if (job.options.output.empty()) return;
  if (!eventb::is_text_path(job.options.output))
    project = eventb::read_project(request.paths, request.encoding, eventb::Reach::whole_project);
  add_invariants(*project.find(name), found);
  write_project(project, job.options.output, job.inputs);
}

}  // namespace hanrei::cli
