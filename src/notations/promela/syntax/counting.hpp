#pragma once

#include "notations/promela/syntax/reading.hpp"

namespace hanrei::promela {

// "for" and "select" stand for other statements, just as SPIN spells them out. Both add the first to `sequence`, and
// return the last, which any label belongs to.
Statement read_for(Reading& reading, Sequence& sequence, const std::function<Sequence()>& read_body);
Statement read_select(Reading& reading, Sequence& sequence);

}  // namespace hanrei::promela
