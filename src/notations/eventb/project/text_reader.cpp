#include <fmt/format.h>

#include <algorithm>

#include "notations/eventb/project/project.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

struct TextWord {
  std::size_t begin = 0;
  std::size_t end = 0;
  int line = 0;
  int column = 0;
};

struct TextComment {
  std::string text;
  std::pair<int, int> position;
  bool is_on_own_line = false;
};

// Splits the text at white space, commas and labels, and takes the comments out.
class TextScanner {
 public:
  TextScanner(std::string_view text, const std::string& file) : rest_(text) {
    while (!rest_.empty()) {
      if (rest_.starts_with("//")) {
        comment(std::min(rest_.find('\n'), rest_.size()), 0);
      } else if (rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos)
          throw InputError({file, line_, column_}, "this comment never ends", "close it with */");
        comment(end, 2);
      } else {
        character();
      }
    }
  }

  std::string clean;  // with a space for each character of a comment
  std::vector<TextWord> words;
  std::vector<TextComment> comments;

 private:
  std::string_view take() {
    const std::string_view first = rest_.substr(0, first_character_length(rest_));
    rest_.remove_prefix(first.size());
    column_ = first == "\n" ? 1 : column_ + 1;
    line_ += first == "\n" ? 1 : 0;
    return first;
  }

  void comment(std::size_t end, std::size_t closer) {
    comments.push_back(
        {std::string(trim(rest_.substr(2, end - 2))), {line_, column_}, words.empty() || words.back().line < line_});
    const std::size_t left = rest_.size() - end - closer;
    while (rest_.size() > left) clean += take() == "\n" ? '\n' : ' ';
  }

  void character() {
    const TextWord word{clean.size(), 0, line_, column_};
    const std::string_view first = take();
    if (is_one_of(first, {" ", "\t", "\n", "\r", "\f", "\u00A0", "\u3000"})) {
      clean += first == "\n" ? '\n' : ' ';
      return;
    }
    const bool touches = !words.empty() && words.back().end == clean.size();
    const bool is_in_label = touches && clean[words.back().begin] == '@';
    if (!is_in_label && (!touches || first == "@" || first == "," || clean.back() == ',')) words.push_back(word);
    clean += first;
    words.back().end = clean.size();
  }

  std::string_view rest_;
  int line_ = 1;
  int column_ = 1;
};

class TextReader {
 public:
  TextReader(std::string_view text, const std::string& file) : scanner_(text, file), file_(file) {}

  std::vector<Component> components() {
    std::vector<Component> all;
    while (all.empty() || !at_end()) all.push_back(component());
    attach_comments(all);
    return all;
  }

 private:
  [[nodiscard]] bool at_end() const { return next_ == scanner_.words.size(); }

  [[nodiscard]] std::string_view word() const {
    if (at_end()) return {};
    const TextWord& next = scanner_.words[next_];
    return std::string_view(scanner_.clean).substr(next.begin, next.end - next.begin);
  }

  [[nodiscard]] Place place() const {
    if (scanner_.words.empty()) return {file_};
    const TextWord& next = scanner_.words[std::min(next_, scanner_.words.size() - 1)];
    return {file_, next.line, next.column};
  }

  // Keywords may be in capitals if the component's first is, so that elsewhere a set can be called EVENTS.
  [[nodiscard]] bool at(Words keywords) const {
    return is_one_of(has_capitals_ ? lower_ascii(word()) : std::string(word()), keywords);
  }

  bool accept(Words keywords) {
    if (!at(keywords)) return false;
    ++next_;
    return true;
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    throw InputError(place(), fmt::format("expected {}, but {}", wanted,
                                          at_end() ? "the file ends" : "found " + quoted_text(word())));
  }

  [[nodiscard]] bool at_boundary() const {
    return at_end() || word().starts_with('@') || is_text_keyword(has_capitals_ ? lower_ascii(word()) : word());
  }

  Element name(std::string_view wanted) {
    if (at_boundary()) fail(wanted);
    Element element{.name = std::string(word()), .place = place()};
    ++next_;
    return element;
  }

  void names(std::vector<Element>& list) {
    while (!at_boundary()) {
      if (!accept({","})) list.push_back(name("a name"));
    }
  }

  void formula(Element& element) {
    if (at_boundary()) fail("a formula");
    element.text_place = place();
    const std::size_t begin = scanner_.words[next_].begin;
    while (!at_boundary()) ++next_;
    element.text = scanner_.clean.substr(begin, scanner_.words[next_ - 1].end - begin);
  }

  void labelled(std::vector<Element>& list, bool are_theorems = false) {
    while (at({"theorem"}) || word().starts_with('@')) {
      Element element{.is_theorem = accept({"theorem"}) || are_theorems, .place = place()};
      if (!word().starts_with('@')) fail("a label such as @thm1");
      element.name = word().substr(1, word().size() - (word().ends_with(':') ? 2 : 1));
      ++next_;
      element.is_theorem |= accept({"theorem"});
      formula(element);
      list.push_back(std::move(element));
    }
    if (!at_boundary()) fail("a label such as @1 before the formula");
  }

  void variants(std::vector<Element>& list) {
    if (word().starts_with('@')) {
      labelled(list);
    } else {
      formula(list.emplace_back(Element{.place = place()}));
    }
  }

  void status(WrittenEvent& event) {
    if (accept({"convergent"})) {
      event.convergence = Convergence::convergent;
    } else if (accept({"anticipated"})) {
      event.convergence = Convergence::anticipated;
    } else {
      accept({"ordinary"});
    }
  }

  WrittenEvent event() {
    WrittenEvent event;
    status(event);
    if (!accept({"event"})) fail("'event'");
    event.head = name("the event's name");
    while (!accept({"end"})) {
      if (accept({"status"})) {
        status(event);
      } else if (at({"refines", "extends"})) {
        event.is_extended |= at({"extends"});
        ++next_;
        event.refines.push_back(name("an abstract event"));
        if (!at({"status"})) names(event.refines);
      } else if (accept({"any"})) {
        names(event.parameters);
      } else if (accept({"where", "when"})) {
        labelled(event.guards);
      } else if (accept({"with"})) {
        labelled(event.witnesses);
      } else if (accept({"then", "begin"})) {
        labelled(event.actions);
      } else {
        fail("'any', 'where', 'with', 'then' or the event's 'end'");
      }
    }
    // Rodin's files leave this unsaid.
    if (event.head.name == initialisation)
      std::erase_if(event.refines, [](const Element& target) { return target.name == initialisation; });
    return event;
  }

  void machine_clause(Component& machine) {
    if (accept({"refines"})) {
      names(machine.refines);
    } else if (accept({"sees"})) {
      names(machine.contexts);
    } else if (accept({"variables"})) {
      names(machine.identifiers);
    } else if (accept({"invariants"})) {
      labelled(machine.predicates);
    } else if (accept({"variant"})) {
      variants(machine.variants);
    } else if (at({"event", "convergent", "anticipated", "ordinary"})) {
      machine.events.push_back(event());
    } else if (!accept({"events"})) {
      fail("'refines', 'sees', 'variables', 'invariants', 'variant', 'events', 'event' or the machine's 'end'");
    }
  }

  void context_clause(Component& context) {
    if (accept({"extends"})) {
      names(context.contexts);
    } else if (accept({"sets"})) {
      names(context.sets);
    } else if (accept({"constants"})) {
      names(context.identifiers);
    } else if (accept({"axioms"})) {
      labelled(context.predicates);
    } else {
      fail("'extends', 'sets', 'constants', 'axioms' or the context's 'end'");
    }
  }

  Component component() {
    has_capitals_ = word() != lower_ascii(word());
    Component component{.is_machine = at({"machine"})};
    if (!accept({"machine", "context"})) fail("'machine' or 'context'");
    component.head = name("a name");
    while (!accept({"end"})) {
      if (accept({"theorems"})) {
        labelled(component.predicates, true);
      } else if (component.is_machine) {
        machine_clause(component);
      } else {
        context_clause(component);
      }
    }
    return component;
  }

  // A comment on its own line is about what follows it, and any other about what precedes it.
  void attach_comments(std::vector<Component>& all) const {
    std::vector<Element*> elements;
    for (Component& component : all)
      for_each_element(component, [&](Element& element) { elements.push_back(&element); });
    const auto position = [](const Element* element) { return std::pair(element->place.line, element->place.column); };
    std::ranges::sort(elements, {}, position);
    for (const TextComment& comment : scanner_.comments) {
      auto owner = std::ranges::lower_bound(elements, comment.position, {}, position);
      if (owner == elements.end() || (!comment.is_on_own_line && owner != elements.begin())) --owner;
      (*owner)->comment += ((*owner)->comment.empty() ? "" : "\n") + comment.text;
    }
  }

  TextScanner scanner_;
  std::string file_;
  std::size_t next_ = 0;
  bool has_capitals_ = false;
};

}  // namespace

bool is_text_keyword(std::string_view word) {
  return is_one_of(word,
                   {"refines", "extends",  "sees",    "sets",   "constants", "variables",  "axioms",      "invariants",
                    "theorem", "theorems", "variant", "events", "event",     "convergent", "anticipated", "any",
                    "where",   "when",     "with",    "then",   "begin",     "end"});
}

std::vector<Component> read_text(std::string_view text, const std::string& file) {
  if (trim(text).starts_with("package(")) {
    throw InputError({file, 1}, "this is ProB's Prolog export of a model, not its source",
                     "name the Rodin project's .bum file, folder or zip instead");
  }
  return TextReader(text, file).components();
}

}  // namespace hanrei::eventb
