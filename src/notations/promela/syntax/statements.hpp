#pragma once

#include "notations/promela/syntax/reading.hpp"

namespace hanrei::promela {

// From the opening brace to the closing one, into `reading.body`.
void read_body(Reading& reading);

}  // namespace hanrei::promela
