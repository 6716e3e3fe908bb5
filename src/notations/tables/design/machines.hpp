#pragma once

#include "notations/tables/design/symbols.hpp"
#include "notations/tables/layout/document.hpp"

namespace hanrei::tables {

// Adds each machine with its states, its events and the settings of the Machines table, but no cells yet.
void declare_machines(const Document& document, Design& design, Symbols& symbols);

// Once all sends are known: gives a queue to each machine that is sent something.
void add_queues(Design& design);

// "move(floor: 0..3, way: up, down)": a comma starts another parameter only before a name and a colon.
Event read_event(const Text& label, Design& design, Symbols& symbols);

}  // namespace hanrei::tables
