#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/line_reader.hpp"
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

}  // namespace

void run_strengthen(Job& job) {
  const engine::Request& request = job.options.request;
  eventb::Project project = job.read_eventb("strengthen");
  const std::string name = chosen_machine(project, request.setting("--machine").value_or(""));
  const auto machine = flatten(project, name, job.result.diagnostics);
  eventb::StrengtheningOptions options = strengthening_asked(*machine, request);
  std::optional<LineReader> reader;
  if (request.setting("--interactive")) {
    if (job.options.json) throw InputError({}, "--interactive cannot answer in JSON", "leave out one of them");
    reader.emplace(job.console, [](const std::string&) { return std::vector<std::string>(); });
    options.accepts = [&](const eventb::Proposal& proposal, std::span<const eventb::Mutant> mutants) {
      job.console.out << fmt::format("{}\n  {}\n", printable(to_text(proposal.formula)),
                                     printable(merits_of(proposal, mutants)));
      return decision_from(*reader);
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
