#pragma once

#include <string_view>

namespace hanrei::fuzzing {

// Reads all of a class file, loads it and verifies its methods. Throws InputError.
void load_class(std::string_view bytes);

}  // namespace hanrei::fuzzing
