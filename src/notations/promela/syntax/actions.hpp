#pragma once

#include "notations/promela/syntax/reading.hpp"

namespace hanrei::promela {

// A statement that holds no others, and is no jump. `target` is what the inline at hand returns its value to.
Statement read_action(Reading& reading, const Term* target);

}  // namespace hanrei::promela
