#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "notations/eventb/project/project.hpp"
#include "support/text.hpp"

// Rodin's .bum and .buc files, both ways.
namespace hanrei::eventb {
namespace {

std::string core(std::string_view name) { return fmt::format("org.eventb.core.{}", name); }

// A kind of XML element: its tag, and the attributes that hold Element::name and Element::text.
struct ElementKind {
  std::string_view tag;
  std::string_view name;
  std::string_view text;
};

template <typename ComponentType, typename Visit>
void for_each_list(ComponentType& component, const Visit& visit) {
  const bool is_machine = component.is_machine;
  if (is_machine) visit({"refinesMachine", "target"}, component.refines);
  visit({is_machine ? "seesContext" : "extendsContext", "target"}, component.contexts);
  if (!is_machine) visit({"carrierSet", "identifier"}, component.sets);
  visit({is_machine ? "variable" : "constant", "identifier"}, component.identifiers);
  visit({is_machine ? "invariant" : "axiom", "label", "predicate"}, component.predicates);
  if (is_machine) visit({"variant", "label", "expression"}, component.variants);
}

template <typename EventType, typename Visit>
void for_each_event_list(EventType& event, const Visit& visit) {
  visit({"refinesEvent", "target"}, event.refines);
  visit({"parameter", "identifier"}, event.parameters);
  visit({"guard", "label", "predicate"}, event.guards);
  visit({"witness", "label", "predicate"}, event.witnesses);
  visit({"action", "label", "assignment"}, event.actions);
}

constexpr ElementKind event_kind{"event", "label"};
constexpr unsigned parse_options = pugi::parse_default | pugi::parse_comments | pugi::parse_pi;

std::string attribute_of(const pugi::xml_node& node, std::string_view name) {
  return node.attribute(core(name).c_str()).value();
}

std::vector<pugi::xml_node> nodes_of(const pugi::xml_node& parent, const ElementKind& kind) {
  const std::string tag = core(kind.tag);
  const auto children = parent.children(tag.c_str());
  return {children.begin(), children.end()};
}

// What we do not read is written back, and indenting it would take the square of its depth.
struct DepthGauge : pugi::xml_tree_walker {
  static constexpr int deepest = 64;

  bool for_each(pugi::xml_node& node) override {
    last = node;
    return depth() < deepest;
  }

  pugi::xml_node last;
};

class RodinReader {
 public:
  RodinReader(std::string_view content, std::string file) : file_(std::move(file)) {
    for (std::size_t i = 0; i < content.size(); ++i) {
      if (content[i] == '\n') line_ends_.push_back(static_cast<std::ptrdiff_t>(i));
    }
  }

  [[nodiscard]] Place place_at(std::ptrdiff_t offset) const {
    return {file_, static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()) + 1};
  }

  [[nodiscard]] std::vector<Element> elements(const pugi::xml_node& parent, const ElementKind& kind) const {
    std::vector<Element> all;
    for (const pugi::xml_node& node : nodes_of(parent, kind)) {
      const std::string name = attribute_of(node, kind.name);
      all.push_back({.name = kind.name == "identifier" ? std::string(trim(name)) : name,
                     .text = attribute_of(node, kind.text),
                     .is_theorem = attribute_of(node, "theorem") == "true",
                     .comment = attribute_of(node, "comment"),
                     .place = place_at(node.offset_debug()),
                     .node = static_cast<int>(all.size())});
    }
    return all;
  }

  [[nodiscard]] WrittenEvent event(const pugi::xml_node& node, Element head) const {
    WrittenEvent event{std::move(head)};
    const std::string convergence = attribute_of(node, "convergence");
    if (convergence == "1") event.convergence = Convergence::convergent;
    if (convergence == "2") event.convergence = Convergence::anticipated;
    event.is_extended = attribute_of(node, "extended") == "true";
    for_each_event_list(event,
                        [&](const ElementKind& kind, std::vector<Element>& list) { list = elements(node, kind); });
    return event;
  }

 private:
  std::string file_;
  std::vector<std::ptrdiff_t> line_ends_;
};

// Brings a document into line with a component, and touches nothing else.
class RodinWriter {
 public:
  void set(pugi::xml_node node, std::string_view name, const std::string& value, std::string_view if_absent = {}) {
    pugi::xml_attribute attribute = node.attribute(core(name).c_str());
    if (attribute.empty() ? value == if_absent : trim(attribute.value()) == trim(value)) return;
    if (attribute.empty()) attribute = node.append_attribute(core(name).c_str());
    attribute.set_value(value.c_str());
    has_changed_ = true;
  }

  // The node of each element.
  std::vector<pugi::xml_node> write(pugi::xml_node parent, const ElementKind& kind, std::span<const Element> elements) {
    std::vector<pugi::xml_node> unclaimed = nodes_of(parent, kind);
    std::vector<pugi::xml_node> nodes;
    std::set<std::string> names;
    for (const pugi::xml_node& child : parent.children()) names.insert(child.attribute("name").value());
    int last_kept = -1;
    for (const Element& element : elements) {
      if (element.node > last_kept && element.node < std::ssize(unclaimed)) {
        nodes.push_back(std::exchange(unclaimed[element.node], {}));
        last_kept = element.node;
      } else {
        nodes.push_back(added(parent, kind, nodes.empty() ? pugi::xml_node() : nodes.back(), names));
      }
      set(nodes.back(), kind.name, element.name);
      if (!kind.text.empty()) set(nodes.back(), kind.text, element.text);
      set(nodes.back(), "theorem", element.is_theorem ? "true" : "false", "false");
      set(nodes.back(), "comment", element.comment);
    }
    for (const pugi::xml_node& node : unclaimed) has_changed_ |= parent.remove_child(node);
    return nodes;
  }

  void write(const pugi::xml_node& node, const WrittenEvent& event) {
    set(node, "convergence", std::to_string(static_cast<int>(event.convergence)));
    set(node, "extended", event.is_extended ? "true" : "false");
    for_each_event_list(event,
                        [&](const ElementKind& kind, const std::vector<Element>& list) { write(node, kind, list); });
  }

  [[nodiscard]] bool has_changed() const { return has_changed_; }

 private:
  pugi::xml_node added(pugi::xml_node parent, const ElementKind& kind, const pugi::xml_node& previous,
                       const std::set<std::string>& names) {
    const std::string tag = core(kind.tag);
    const pugi::xml_node first = previous.empty() ? parent.child(tag.c_str()) : pugi::xml_node();
    pugi::xml_node node = !previous.empty() ? parent.insert_child_after(tag.c_str(), previous)
                          : !first.empty()  ? parent.insert_child_before(tag.c_str(), first)
                                            : parent.append_child(tag.c_str());
    std::string name;
    while (name.empty() || names.contains(name)) name = fmt::format("e{}", ++last_name_);
    node.append_attribute("name").set_value(name.c_str());
    has_changed_ = true;
    return node;
  }

  int last_name_ = 0;
  bool has_changed_ = false;
};

}  // namespace

Component read_xml(std::string content, const std::string& file) {
  const RodinReader reader(content, file);
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(content.data(), content.size(), parse_options); !parsed) {
    throw InputError(reader.place_at(parsed.offset),
                     fmt::format("this is not well-formed XML: {}", lower_ascii(parsed.description())),
                     "save it again from Rodin or, if it is Event-B as text, name it .eventb");
  }
  if (DepthGauge gauge; !document.traverse(gauge)) {
    throw InputError(reader.place_at(gauge.last.offset_debug()),
                     fmt::format("the XML is nested past the limit of {}", DepthGauge::deepest));
  }
  const pugi::xml_node root = document.document_element();
  Component component{.is_machine = root.name() == core("machineFile")};
  if (!component.is_machine && root.name() != core("contextFile"))
    throw InputError({file}, "this is neither a machine nor a context of Rodin", "name a .bum or .buc file");
  if (root.attribute("version").as_int(5) < (component.is_machine ? 5 : 3))
    throw InputError({file}, "the file is from a Rodin older than 1.0",
                     "open the project in a later Rodin, which upgrades it");
  component.head = {.name = std::filesystem::path(file).stem(),
                    .comment = attribute_of(root, "comment"),
                    .place = reader.place_at(root.offset_debug())};
  for_each_list(component,
                [&](const ElementKind& kind, std::vector<Element>& list) { list = reader.elements(root, kind); });
  const std::vector<pugi::xml_node> events = nodes_of(root, event_kind);
  for (Element& head : reader.elements(root, event_kind)) {
    const pugi::xml_node& node = events[head.node];
    component.events.push_back(reader.event(node, std::move(head)));
  }
  component.xml = std::move(content);
  return component;
}

std::string to_xml(const Component& component) {
  pugi::xml_document document;
  RodinWriter writer;
  if (!document.load_buffer(component.xml.data(), component.xml.size(), parse_options)) {
    pugi::xml_node root = document.append_child(core(component.is_machine ? "machineFile" : "contextFile").c_str());
    writer.set(root, "configuration", core("fwd"));
    root.append_attribute("version").set_value(component.is_machine ? 5 : 3);
  }
  pugi::xml_node root = document.document_element();
  writer.set(root, "comment", component.head.comment);
  for_each_list(component,
                [&](const ElementKind& kind, const std::vector<Element>& list) { writer.write(root, kind, list); });
  std::vector<Element> heads(component.events.size());
  std::ranges::transform(component.events, heads.begin(), &WrittenEvent::head);
  const std::vector<pugi::xml_node> nodes = writer.write(root, event_kind, heads);
  for (std::size_t i = 0; i < nodes.size(); ++i) writer.write(nodes[i], component.events[i]);
  if (!writer.has_changed()) return component.xml;
  // Camille would show its own copy of the old text instead of the elements.
  root.remove_attribute("org.eventb.texttools.text_representation");
  root.remove_attribute("org.eventb.texttools.text_lastmodified");
  std::ostringstream out;
  out << R"(<?xml version="1.0" encoding="UTF-8" standalone="no"?>)" << '\n';
  document.save(out, "    ", pugi::format_indent | pugi::format_no_declaration, pugi::encoding_utf8);
  return out.str();
}

void for_each_element(Component& component, const std::function<void(Element&)>& visit) {
  const auto visit_list = [&](const ElementKind&, std::vector<Element>& list) { std::ranges::for_each(list, visit); };
  visit(component.head);
  for_each_list(component, visit_list);
  for (WrittenEvent& event : component.events) {
    visit(event.head);
    for_each_event_list(event, visit_list);
  }
}

}  // namespace hanrei::eventb
