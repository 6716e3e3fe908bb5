#pragma once

#include <functional>

namespace hanrei::csp {

// A functional language loops by recursion. This runs `work` with room for that, and rethrows what it throws.
void on_large_stack(const std::function<void()>& work);

// Whether that room is nearly used up.
bool is_stack_spent(std::size_t margin = 0);

}  // namespace hanrei::csp
