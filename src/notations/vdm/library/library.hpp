#pragma once

#include <string_view>

namespace hanrei::vdm {

// VDM text that defines the class or module `name`, perhaps among others; empty if none is built in.
std::string_view library_source(std::string_view name, bool has_classes);

}  // namespace hanrei::vdm
