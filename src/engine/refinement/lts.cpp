#include "engine/refinement/lts.hpp"

#include <algorithm>
#include <limits>

#include "support/budget.hpp"

namespace hanrei::engine {

void Lts::add_state(std::vector<Arc>& arcs) {
  std::ranges::sort(arcs);
  arcs_.insert(arcs_.end(), arcs.begin(), std::ranges::unique(arcs).begin());
  if (arcs_.size() > std::numeric_limits<std::uint32_t>::max()) throw LimitReached(Limit::states);
  starts_.push_back(arcs_.size());
}

}  // namespace hanrei::engine
