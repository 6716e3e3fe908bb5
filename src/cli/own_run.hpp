#pragma once

#include "cli/commands.hpp"

namespace hanrei::cli {

// `run` for a notation that runs programs, or has a prompt of its own. False if it does neither for this request.
bool runs_in_its_own_way(Job& job);
[[noreturn]] void refuse_prompt_in_json();

}  // namespace hanrei::cli
