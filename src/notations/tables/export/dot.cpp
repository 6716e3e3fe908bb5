#include "notations/tables/export/dot.hpp"

#include <fmt/format.h>

#include "support/graphviz.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

std::string caption(const std::string& event, const Alternative& alternative) {
  return dot_text(event + alternative.caption + (alternative.outcome == Outcome::defer ? " / defer" : ""));
}

class DiagramWriter {
 public:
  DiagramWriter(const Machine& machine, std::size_t number, std::string& out)
      : machine_(machine), states_(*machine.states), number_(number), out_(out) {}

  void write() {
    const std::string title =
        machine_.has_instances ? fmt::format("{}[{}]", machine_.name, machine_.count) : machine_.name;
    out_ += fmt::format("  subgraph cluster_m{0} {{\n    label=\"{1}\";\n    m{0}_start [shape=point];\n", number_,
                        dot_text(title));
    for (StateId state = 0; state < states_.size(); ++state) {
      if (!states_[state].parent) write_state(state, "    ");
    }
    out_ += fmt::format("    m{}_start -> {};\n", number_, node(machine_.initial));
    for (const auto& [key, cell] : machine_.cells) {
      const Event& event = machine_.events[key.second];
      if (event.role != Event::Role::external && event.role != Event::Role::queued) continue;
      for (const Alternative& alternative : cell.alternatives) {
        if (alternative.outcome == Outcome::step || alternative.outcome == Outcome::defer)
          write_edge(key.first, event, alternative);
      }
    }
    out_ += "  }\n";
  }

 private:
  [[nodiscard]] std::string node(StateId state) const { return fmt::format("m{}_s{}", number_, state); }

  [[nodiscard]] std::string label_of(StateId state) const {
    std::string label = dot_text(states_[state].name);
    for (auto cell = machine_.cells.lower_bound({state, 0}); cell != machine_.cells.end() && cell->first.first == state;
         ++cell) {
      const Event& event = machine_.events[cell->first.second];
      if (event.role != Event::Role::entry && event.role != Event::Role::exit) continue;
      for (const Alternative& alternative : cell->second.alternatives) {
        if (contains(alternative.caption, " / ")) label += "\\n" + caption(event.name, alternative);
      }
    }
    return label;
  }

  void write_state(StateId state, const std::string& indent) {
    if (states_[state].children.empty()) {
      out_ += fmt::format("{}{} [label=\"{}\"{}];\n", indent, node(state), label_of(state),
                          machine_.is_final(state) ? ", peripheries=2" : "");
      return;
    }
    out_ += fmt::format("{0}subgraph cluster_{1} {{\n{0}  label=\"{2}\"; style=rounded;\n", indent, node(state),
                        label_of(state));
    for (const StateId child : states_[state].children) write_state(child, indent + "  ");
    out_ += indent + "}\n";
  }

  // An edge of a parent is drawn from a leaf and clipped at the parent's box, which works only if it leaves the box.
  void write_edge(StateId source, const Event& event, const Alternative& alternative) {
    const StateId target = alternative.target.value_or(source);
    const StateId tail = states_.default_leaf(source);
    const StateId head = states_.default_leaf(target);
    std::string label = caption(event.name, alternative);
    std::string clipping;
    if (source != tail && states_.encloses(source, head))
      label = fmt::format("({}) {}", dot_text(states_[source].name), label);
    if (!states_.encloses(source, head) && source != tail) clipping += ", ltail=cluster_" + node(source);
    if (!states_.encloses(target, tail) && target != head) clipping += ", lhead=cluster_" + node(target);
    out_ += fmt::format("    {} -> {} [label=\"{}\"{}{}];\n", node(tail), node(head), label, clipping,
                        event.role == Event::Role::external ? "" : ", style=dashed");
  }

  const Machine& machine_;
  const StateTree& states_;
  std::size_t number_;
  std::string& out_;
};

}  // namespace

std::string to_dot(const Design& design) {
  std::string out =
      "// Solid edges are external events, dashed edges queued ones.\ndigraph design {\n  compound=true;\n  node "
      "[shape=box, style=rounded];\n";
  for (std::size_t i = 0; i < design.machines.size(); ++i) DiagramWriter(design.machines[i], i, out).write();
  return out + "}\n";
}

}  // namespace hanrei::tables
