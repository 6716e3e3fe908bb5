#pragma once

#include "notations/promela/syntax/reading.hpp"

namespace hanrei::promela {

bool at_declaration(const Reading& reading);

// Reads a declaration of variables or of mtype names. One that comes after a statement is also a step each time it
// is passed, and that is added to `late`.
void read_declaration(Reading& reading, Sequence* late);
void read_typedef(Reading& reading);

// A counter that the user cannot name.
Term add_hidden_counter(Reading& reading, const Token& origin);

}  // namespace hanrei::promela
