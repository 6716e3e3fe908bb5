#pragma once

#include "engine/notation.hpp"
#include "notations/promela/text/token.hpp"

namespace hanrei::promela {

// What C's preprocessor makes of the request's file and definitions. The last token is of kind `end`.
Tokens preprocess(const engine::Request& request, Sources& sources, const Budget& budget, Diagnostics& diagnostics);

}  // namespace hanrei::promela
