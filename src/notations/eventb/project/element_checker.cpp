#include "notations/eventb/project/element_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/lexing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

Place place_within(const Element& element, std::size_t offset) {
  if (element.text_place.line == 0) return element.place;
  Place place = element.text_place;
  for (const char32_t character : code_points(std::string_view(element.text).substr(0, offset))) {
    place.line += character == '\n' ? 1 : 0;
    place.column = character == '\n' ? 1 : place.column + 1;
  }
  return place;
}

}  // namespace

void ElementChecker::fail(const Place& place, const std::string& fault, const std::string& way_out) {
  ++faults_;
  errors_.attempt([&] { throw InputError(place, fault, way_out); });
}

void ElementChecker::warn(const Place& place, const std::string& message, const std::string& code) {
  diagnostics_.push_back({Severity::warning, place, message, code});
}

void ElementChecker::declare(const Element& element, Scope& scope) {
  if (!is_identifier(element.name)) {
    fail(element.place, quoted_text(element.name) + " cannot be an identifier",
         contains(element.name, replacement_character) ? std::string(not_in_encoding) + "; " + name_the_encoding
                                                       : "use letters, digits and _, and no reserved word");
  } else if (!scope.emplace(element.name, Type()).second) {
    fail(element.place, quoted_text(element.name) + " is declared already, here or in what this sees or refines",
         "rename it");
  }
}

void ElementChecker::claim_label(const Element& element, std::set<std::string>& labels) {
  if (element.name.empty()) {
    fail(element.place, "an element has no label", "give it one");
  } else if (!labels.insert(element.name).second) {
    const std::string fault = fmt::format("the label {} is used twice", quoted_text(prefix_ + element.name));
    // Only an event is referred to by its label.
    if (element.text.empty()) {
      fail(element.place, fault, "rename one");
    } else {
      warn(element.place, fault + ", which Rodin does not accept", "label");
    }
  }
}

void ElementChecker::attempt(const Element& element, const std::function<void()>& work) {
  try {
    work();
  } catch (const FormulaError& error) {
    const std::string label = prefix_ + (element.name.empty() ? "variant" : element.name);
    fail(place_within(element, error.offset), fmt::format("{}: {}", printable(label), error.fault),
         project_.uses_theories ? "the project uses the Theory plug-in, whose operators and types are not supported"
                                : error.way_out);
  }
}

void ElementChecker::refuse(const Formula& formula, const Forbidden& forbidden) {
  if (forbidden.empty()) return;
  for (const Symbol& symbol : free_identifiers(formula)) {
    if (const auto found = forbidden.find(symbol.name); found != forbidden.end())
      throw FormulaError{formula->offset, quoted_text(symbol.name) + " " + found->second};
  }
}

void ElementChecker::predicates(std::span<const Element> elements, Scope& scope, const Forbidden& forbidden,
                                std::vector<Labelled>& out) {
  for (const Element& element : elements) {
    attempt(element, [&] {
      const Formula formula = infer_types(parse_predicate(element.text, scope), scope);
      // Tools that flatten a refinement repeat the abstract invariants, also those that it may no longer state.
      const auto is_it = [&](const Labelled& other) {
        return other.component != component_ && same(other.formula, formula);
      };
      const auto is_gone = [&](const auto& entry) { return mentions(formula, entry.first); };
      if (std::ranges::any_of(forbidden, is_gone) && std::ranges::any_of(out, is_it)) {
        warn(element.place,
             quoted_text(element.name) + " repeats an abstract invariant of a variable that is gone, so it is left out",
             "repeated");
        return;
      }
      refuse(formula, forbidden);
      out.push_back({element.name, formula, element.is_theorem, element.place, component_});
    });
  }
}

void ElementChecker::variants(std::span<const Element> elements, Scope& scope, const Forbidden& forbidden,
                              std::vector<Labelled>& out) {
  for (const Element& element : elements) {
    attempt(element, [&] {
      const Formula formula = infer_types(parse_expression(element.text, scope), scope);
      refuse(formula, forbidden);
      if (!formula->type.is(Type::Kind::integer) && !formula->type.is(Type::Kind::set))
        throw FormulaError{0, "a variant is an integer or a set, and this has the type " + formula->type.text()};
      out.push_back({element.name.empty() ? "vrn" : element.name, formula, false, element.place, component_});
    });
  }
}

std::vector<Symbol> ElementChecker::typed(std::span<const Element> names, const Scope& scope, std::string_view typer) {
  std::vector<Symbol> symbols;
  for (const Element& element : names) {
    symbols.push_back({element.name, scope.at(element.name)});
    if (symbols.back().type.is(Type::Kind::none)) {
      fail(element.place, fmt::format("{} has no type", quoted_text(prefix_ + element.name)),
           fmt::format("add {} that says which set it is in", typer));
    }
  }
  return symbols;
}

}  // namespace hanrei::eventb
