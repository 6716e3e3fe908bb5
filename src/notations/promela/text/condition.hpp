#pragma once

#include "notations/promela/text/macros.hpp"

namespace hanrei::promela {

// The truth of what follows "#if". The line starts with the directive's name.
bool condition_holds(std::span<const Token> line, Macros& macros, const Sources& sources);

}  // namespace hanrei::promela
