#pragma once

#include "notations/tables/decisions/parameters.hpp"
#include "notations/tables/design/phrases.hpp"

namespace hanrei::tables {

// Adds the decision tables to the design: as rule sets for the lint, and together as one machine with one state,
// whose events are the actions. With `signatures`, the rules may name nothing but what is declared or a parameter.
void add_rules(const Document& document, const Signatures* signatures, Design& design, Symbols& symbols,
               PhraseReader& phrases, const Budget& budget, Diagnostics& diagnostics);

// The actions of the decision tables and the events of the state tables, without reading what is said about them.
std::vector<Text> action_names(const Document& document);

}  // namespace hanrei::tables
