#pragma once

#include "notations/promela/syntax/reading.hpp"

namespace hanrei::promela {

// What an expression is made of: a constant, a reference, a poll, or a function of the language.
Term read_operand(Reading& reading);

// After "priority", if that is there.
Integer read_priority(Reading& reading);

}  // namespace hanrei::promela
