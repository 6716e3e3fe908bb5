#include "cli/commands.hpp"

namespace hanrei::cli {

void run_strengthen(Job& /*job*/) { throw InputError({}, "this build cannot propose invariants"); }

}  // namespace hanrei::cli
