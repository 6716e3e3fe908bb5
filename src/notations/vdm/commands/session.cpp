#include "notations/vdm/commands/session.hpp"

#include <fmt/format.h>

#include "engine/text_only.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::exec {

Session::Session(const engine::Request& request, Mode mode, const Budget& budget, Diagnostics& diagnostics)
    : specification(load_specification(request, diagnostics)),
      program(*specification, mode, find_native),
      machine(program, budget) {
  machine.surroundings.inputs = source_paths(request);
  machine.surroundings.encoding = request.encoding;
}

const Definition& Session::entry(const std::string& text) const {
  const Definition* trace = specification->find_trace(trim(text));
  return trace != nullptr ? *trace : specification->add_expression(text);
}

engine::Violation Session::violation(const Fault& fault) {
  engine::Violation found{fault.kind, fault.message, machine.place_of(machine.current())};
  found.remarks = machine.calls_of(machine.current());
  if (fault.kind == engine::Kind::deadlock) found.remarks = machine.waiting_threads();
  return found;
}

engine::Check Session::failed_check(const std::string& name, const Fault& fault) {
  const Place place = machine.place_of(machine.current());
  if (fault.nature != Fault::Nature::unsupported)
    return {.name = name, .place = place, .verdict = engine::Verdict::violated, .violations = {violation(fault)}};
  const std::string where = place.line == 0 ? "" : fmt::format("{}:{}:{}: ", place.file, place.line, place.column);
  return {.name = name, .place = place, .reason = where + fault.message};
}

std::shared_ptr<const engine::Original> text_of(const Spec& spec) {
  engine::Listing listing;
  for (const SourceFile& file : spec.files) {
    if (!file.name.empty() && !file.name.starts_with('<')) listing.files.push_back({file.name, file.text});
  }
  return std::make_shared<engine::TextOnly>(std::move(listing));
}

}  // namespace hanrei::vdm::exec
