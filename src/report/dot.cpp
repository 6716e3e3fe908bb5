#include "report/dot.hpp"

#include <fmt/format.h>

#include "support/graphviz.hpp"

namespace hanrei::report {

std::string to_dot(std::span<const engine::Diagram> diagrams) {
  std::string out = "digraph design {\n  node [shape=box, style=rounded];\n";
  for (std::size_t i = 0; i < diagrams.size(); ++i) {
    const engine::Diagram& diagram = diagrams[i];
    out += fmt::format(
        "  subgraph cluster_m{0} {{\n    label=\"{1}\";\n    m{0}_start [shape=point];\n    m{0}_start -> m{0}_s{2};\n",
        i, dot_text(diagram.name), diagram.initial);
    for (std::size_t state = 0; state < diagram.states.size(); ++state)
      out += fmt::format("    m{}_s{} [label=\"{}\"];\n", i, state, dot_text(diagram.states[state]));
    for (const engine::Diagram::Arrow& arrow : diagram.arrows) {
      for (const std::uint32_t source : arrow.sources)
        out += fmt::format("    m{0}_s{1} -> m{0}_s{2} [label=\"{3}\"];\n", i, source, arrow.target,
                           dot_text(arrow.label));
    }
    out += "  }\n";
  }
  return out + "}\n";
}

}  // namespace hanrei::report
