#include "notations/vdm/compiler/old_objects.hpp"

#include <algorithm>

#include "notations/vdm/compiler/program.hpp"

namespace hanrei::vdm::exec {

std::set<const Node*> old_object_reads(const Node& postcondition) {
  std::vector<Definition*> old_names;
  const std::function<bool(const Node*)> is_old = [&](const Node* node) {
    if (node->kind == Kind::old_name) return true;
    if (node->kind == Kind::name) return std::ranges::count(old_names, node->definition) > 0;
    if (node->kind == Kind::field || node->kind == Kind::apply) return is_old(node->parts[0]);
    return std::ranges::any_of(children(*node), is_old);
  };
  std::set<const Node*> reads;
  for_each_node(&postcondition, [&](const Node& node) {
    for (const Bind& bind : node.binds) {
      if (bind.source == nullptr || !is_old(bind.source)) continue;
      for (const Pattern* pattern : bind.patterns) collect_variables(*pattern, old_names);
    }
    for (const Definition* defined : node.definitions) {
      if (defined->kind == DefinitionKind::value && is_old(defined->body))
        collect_variables(*defined->pattern, old_names);
    }
    if (node.kind == Kind::field && node.definition != nullptr && is_old(node.parts[0])) reads.insert(&node);
  });
  return reads;
}

}  // namespace hanrei::vdm::exec
