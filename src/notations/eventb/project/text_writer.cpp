#include <fmt/format.h>

#include <algorithm>

#include "notations/eventb/project/project.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

// Rodin's labels are free text, and here they are one word.
std::string label_word(const std::string& label, bool is_event = false) {
  std::string word = replace_all(single_line(label), " ", "_");
  for (const std::string_view mark : {"//", "/*", "\u3000", "\u00A0"}) word = replace_all(word, mark, "_");
  if (!is_event) return word;
  return replace_all(replace_all(word, ",", "_"), "@", "_") + (is_text_keyword(word) ? "_" : "");
}

class TextWriter {
 public:
  std::string component(const Component& component) {
    const bool is_machine = component.is_machine;
    line(0, fmt::format("{} {}", is_machine ? "machine" : "context", label_word(component.head.name, true)),
         component.head.comment);
    names(0, "refines", component.refines, true);
    names(0, is_machine ? "sees" : "extends", component.contexts, true);
    names(0, "sets", component.sets);
    names(0, is_machine ? "variables" : "constants", component.identifiers);
    formulas(0, is_machine ? "invariants" : "axioms", component.predicates);
    formulas(0, "variant", component.variants);
    if (!component.events.empty()) line(0, "events");
    for (const WrittenEvent& each : component.events) event(each);
    line(0, "end");
    return std::move(text_);
  }

 private:
  void line(int depth, const std::string& content, std::string_view comment = {}) {
    const std::string indent(static_cast<std::size_t>(depth) * 2, ' ');
    const std::string remark = replace_all(replace_all(trim(comment), "\r\n", "\n"), "\r", "\n");
    if (contains(remark, "\n")) {
      for (const std::string_view part : split(remark, '\n'))
        text_ += fmt::format("{}//{}{}\n", indent, part.empty() ? "" : " ", part);
    }
    text_ += indent + content + (remark.empty() || contains(remark, "\n") ? "" : "  // " + remark) + "\n";
  }

  void names(int depth, std::string keyword, const std::vector<Element>& list, bool are_labels = false) {
    if (list.empty()) return;
    const bool has_comments =
        std::ranges::any_of(list, [](const Element& element) { return !element.comment.empty(); });
    if (has_comments) line(depth, keyword);
    for (const Element& element : list) {
      if (!are_labels && is_text_keyword(element.name)) {
        throw InputError(element.place, fmt::format("{} is a keyword of Event-B as text", quoted_text(element.name)),
                         "rename it, or write a Rodin project");
      }
      if (has_comments) line(depth + 1, label_word(element.name, true), element.comment);
      keyword += " " + label_word(element.name, true);
    }
    if (!has_comments) line(depth, keyword);
  }

  void formulas(int depth, const std::string& keyword, const std::vector<Element>& list) {
    if (!list.empty()) line(depth, keyword);
    for (const Element& element : list) {
      const std::string label = element.name.empty() ? "" : "@" + label_word(element.name) + " ";
      line(depth + 1, (element.is_theorem ? "theorem " : "") + label + single_line(element.text), element.comment);
    }
  }

  void event(const WrittenEvent& event) {
    std::string head = "event " + label_word(event.head.name, true);
    if (event.convergence != Convergence::ordinary)
      head.insert(0, event.convergence == Convergence::convergent ? "convergent " : "anticipated ");
    if (event.is_extended && event.refines.empty() && event.head.name == initialisation)
      head += " extends " + event.head.name;
    line(1, head, event.head.comment);
    names(2, event.is_extended ? "extends" : "refines", event.refines, true);
    names(2, "any", event.parameters);
    formulas(2, "where", event.guards);
    formulas(2, "with", event.witnesses);
    formulas(2, "then", event.actions);
    line(1, "end");
  }

  std::string text_;
};

}  // namespace

std::string to_text(const Component& component) { return TextWriter().component(component); }

std::string to_text(const Project& project) {
  std::string text;
  for (const bool machines : {false, true}) {
    for (const Component& component : project.components) {
      if (component.is_machine == machines) text += (text.empty() ? "" : "\n") + to_text(component);
    }
  }
  return text;
}

}  // namespace hanrei::eventb
