#include "bridges/extraction/extraction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridges/extraction/machine/runs.hpp"
#include "engine/notation.hpp"
#include "engine/result.hpp"
#include "support/text.hpp"

namespace hanrei::extraction {
namespace {

std::vector<std::string> assumptions_of(const Extraction& extraction) {
  std::vector<std::string> all{
      "no int or long overflows, in arithmetic or in a cast to int, and no cast of a reference fails",
      "one thread uses the objects, with asserts enabled and without reflection",
      "code that was not given uses only public members, and overrides none",
      "code that is not followed does not call back, and throws only what it declares or is caught for",
      "a reference from outside is not null, unless the code first tests it, or uses null for its field"};
  if (std::ranges::any_of(extraction.machines, [](const ExtractedMachine& machine) {
        return std::ranges::count(machine.variables, Variable::Holding::stored, &Variable::holding) > 0;
      }))
    all.insert(all.end(), {"a repository starts empty, and only the services use it",
                           "it gives back the very objects that it got, and its methods do what their names say"});
  return all;
}

std::shared_ptr<const java::Program> compiled(const java::Inputs& inputs, const Budget& budget,
                                              Diagnostics& diagnostics) {
  try {
    return java::load_program(inputs, budget, diagnostics);
  } catch (const InputError& error) {
    Diagnostics faults = error.faults();
    if (faults.front().code != "javac") throw;
    faults.push_back(
        {Severity::error,
         {},
         "the code must compile before aggregates can be looked for; name its libraries with --classpath or, if it "
         "needs Lombok or another generator, give its compiled classes",
         "javac"});
    throw InputError(std::move(faults));
  }
}

std::string text_of(const Place& place) {
  const std::string file = std::filesystem::path(place.file).filename();
  return place.line > 0 ? fmt::format("{}:{}", file, place.line) : file;
}

}  // namespace

Extraction extract(std::shared_ptr<const java::Program> program, std::span<const std::string> roots,
                   const Budget& budget, Diagnostics& diagnostics) {
  Extraction extraction{std::make_shared<const CodeBase>(std::move(program))};
  try {
    Survey survey(*extraction.code);
    Namer components;
    for (const Root& root : find_roots(survey, roots, diagnostics)) {
      const std::string name = components.take(simple_name(root.type->name));
      extraction.machines.push_back(write_machine(*study(survey, root, budget), name, components.take(name + "_types"),
                                                  extraction.project, diagnostics));
      extraction.project.named.push_back(name);
    }
  } catch (const java::DamagedClass& damage) {
    throw InputError({}, fmt::format("a class is damaged: {}", damage.what()), "compile it again");
  }
  extraction.project.name = extraction.machines.front().name;
  extraction.assumptions = assumptions_of(extraction);
  return extraction;
}

Extraction extract(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) {
  java::Inputs inputs = java::inputs_of(request);
  inputs.needs_main = false;
  return extract(compiled(inputs, budget, diagnostics), request.values_of("--root"), budget, diagnostics);
}

engine::Result result_of(const Extraction& extraction) {
  using engine::Tone;
  engine::Exhibit machines{"machines", "Machines", {"machine", "variables", "events", "methods", "exact"}};
  engine::Exhibit methods{
      "methods", "Constructors and mutators", {"machine", "method", "events", "translation"}, {}, true};
  engine::Exhibit approximations{"approximations", "Over-approximated", {"place", "what"}};
  std::size_t all_exact = 0;
  for (const ExtractedMachine& machine : extraction.machines) {
    const std::size_t exact =
        std::ranges::count_if(machine.translations, [](const Translation& one) { return one.approximations.empty(); });
    all_exact += exact;
    machines.rows.push_back(
        {{machine.name, std::to_string(machine.variables.size()), std::to_string(machine.ways.size()),
          std::to_string(machine.translations.size()), std::to_string(exact)},
         place_of(*machine.root)});
    for (const Translation& one : machine.translations) {
      const std::string events = one.initialises
                                     ? std::string(eventb::initialisation)
                                     : std::to_string(std::ranges::count(machine.ways, one.method, &Way::method));
      const char* quality = one.approximations.empty() ? "exact" : one.is_definite ? "wider" : "any values";
      methods.rows.push_back({{machine.name, one.method->signature(), events, quality},
                              one.method->place(),
                              one.approximations.empty() ? Tone::good : Tone::doubtful});
    }
    for (const Approximation& one : machine.approximations) {
      const std::vector cells{text_of(one.place), one.what};
      if (std::ranges::count(approximations.rows, cells, &engine::Exhibit::Row::cells) == 0)
        approximations.rows.push_back({cells, one.place, Tone::doubtful});
    }
  }
  engine::Exhibit assumptions{"assumptions", "Every step of the code is a step of its machine", {"provided that"}};
  for (const std::string& one : extraction.assumptions) assumptions.rows.push_back({{one}});
  engine::Result result;
  result.summary = {"extracted",
                    fmt::format("{}; {} of {} translated exactly", counted(machines.rows.size(), "machine"), all_exact,
                                counted(methods.rows.size(), "method")),
                    {{"exact_methods", all_exact}, {"translated_methods", methods.rows.size()}}};
  result.exhibits = {std::move(machines), std::move(methods), std::move(approximations), std::move(assumptions)};
  return result;
}

}  // namespace hanrei::extraction
