#include "bridges/extraction/extraction.hpp"

#include "engine/notation.hpp"
#include "engine/result.hpp"

namespace hanrei::extraction {

Extraction extract(std::shared_ptr<const java::Program> program, std::span<const std::string> /*roots*/,
                   const Budget& /*budget*/, Diagnostics& /*diagnostics*/) {
  const CodeBase code(std::move(program));
  throw InputError({}, "extraction is not supported yet");
}

Extraction extract(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) {
  java::Inputs inputs = java::inputs_of(request);
  inputs.needs_main = false;
  return extract(java::load_program(inputs, budget, diagnostics), request.values_of("--root"), budget, diagnostics);
}

engine::Result result_of(const Extraction& /*extraction*/) { return {}; }

}  // namespace hanrei::extraction
