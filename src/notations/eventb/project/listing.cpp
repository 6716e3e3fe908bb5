#include "notations/eventb/project/listing.hpp"

#include <fmt/format.h>

#include "engine/text_only.hpp"
#include "support/text.hpp"

namespace hanrei::eventb {
namespace {

std::string text_on_xml_lines(const Component& component) {
  std::vector<std::string> lines;
  const auto put = [&](std::string_view lead, std::span<const Element> elements) {
    for (const Element& element : elements) {
      const auto line = static_cast<std::size_t>(std::max(element.place.line, 1));
      lines.resize(std::max(lines.size(), line));
      const std::string name = element.text.empty() ? element.name : "@" + element.name + " " + element.text;
      lines[line - 1] += fmt::format("{}{} {}{}", lead, element.is_theorem ? " theorem" : "", single_line(name),
                                     element.comment.empty() ? "" : "  // " + single_line(element.comment));
    }
  };
  const bool is_machine = component.is_machine;
  put(is_machine ? "machine" : "context", {&component.head, 1});
  put("  refines", component.refines);
  put(is_machine ? "  sees" : "  extends", component.contexts);
  put("  set", component.sets);
  put(is_machine ? "  variable" : "  constant", component.identifiers);
  put(is_machine ? "  invariant" : "  axiom", component.predicates);
  put("  variant", component.variants);
  for (const WrittenEvent& event : component.events) {
    put("  event", {&event.head, 1});
    put(event.is_extended ? "    extends" : "    refines", event.refines);
    put("    any", event.parameters);
    put("    where", event.guards);
    put("    with", event.witnesses);
    put("    then", event.actions);
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

engine::Listing listing_of(const Project& project) {
  engine::Listing listing;
  for (const auto& [file, text] : project.texts) listing.files.push_back({file, text});
  for (const Component& component : project.components) {
    if (!component.xml.empty()) listing.files.push_back({component.head.place.file, text_on_xml_lines(component)});
  }
  return listing;
}

std::shared_ptr<const engine::Original> source_of(const Project& project) {
  return std::make_shared<engine::TextOnly>(listing_of(project));
}

}  // namespace hanrei::eventb
