#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace hanrei::promela {

// What printf writes, on one line. The format has its quotes; `mtype_name` gives the text of an argument for "%e".
std::string printed(std::string_view format, std::span<const std::int64_t> values,
                    const std::function<std::string(std::size_t)>& mtype_name);

}  // namespace hanrei::promela
