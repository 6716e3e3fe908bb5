#pragma once

#include "notations/java/machine/machine.hpp"

namespace hanrei::java {

// The methods that a packed thread is in, from the outermost.
std::vector<const Code*> codes_of(const Thread& thread, Runtime& runtime);
// Between the frames of a packed thread and the same with the ids of their code, in place of its addresses.
void replace_code_by_ids(std::span<std::uint32_t> frames, Runtime& runtime);
void replace_ids_by_code(std::span<std::uint32_t> frames, Runtime& runtime);

}  // namespace hanrei::java
