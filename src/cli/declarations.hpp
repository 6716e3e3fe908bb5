#pragma once

#include "cli/options.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's own
class App;
}

namespace hanrei::cli {

inline constexpr unsigned most_threads = 1024;
inline constexpr Seconds usual_hunt{60};

// Every command with its options, which set those in `options` as they are parsed.
void declare_commands(CLI::App& app, Options& options);

// The values of --memory and --time-limit. Both throw InputError.
std::uint64_t parse_size(const std::string& text);
Seconds parse_seconds(const std::string& text);

}  // namespace hanrei::cli
