#pragma once

#include "engine/notation.hpp"
#include "notations/promela/text/token.hpp"

namespace hanrei::promela {

// In each, the last token is of kind `end`.
struct Preprocessed {
  Tokens model;
  std::vector<Tokens> conditions;  // with the macros as they are at the end of the model
};

// What C's preprocessor makes of the request's file, definitions and conditions.
Preprocessed preprocess(const engine::Request& request, Sources& sources, const Budget& budget,
                        Diagnostics& diagnostics);

}  // namespace hanrei::promela
