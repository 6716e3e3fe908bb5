#pragma once

#include "notations/tables/design/symbols.hpp"
#include "notations/tables/layout/document.hpp"

namespace hanrei::tables {

struct Parameter {
  std::string name;  // empty if only its position is known
  DomainRef domain;  // null for text, whose values are those that the design mentions
};

// The parameters of the methods that the actions are bound to, by the action's name.
using Signatures = std::map<std::string, std::vector<Parameter>>;

// The value of a text that the design never mentions.
inline constexpr std::string_view other_value = "(other)";

// The cell `arguments` of Actions: "amount: 0, 1, 100; kind: gold, silver", or "0..100 by 50; true, false".
std::vector<Parameter> read_arguments(const Text& text, const Scope& scope);

// Lets the event's guards and actions name these. A name that is taken keeps its meaning.
void add_parameters(std::span<const Parameter> parameters, const Document& document, Event& event, Design& design,
                    Symbols& symbols);

}  // namespace hanrei::tables
