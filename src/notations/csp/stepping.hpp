#pragma once

#include "notations/csp/loading.hpp"

namespace hanrei::csp {

// The process that is stepped through or tested: the one that was asked for, or else MAIN, or else the one that the
// first assertion is about. It is compiled when it is first needed.
std::unique_ptr<engine::ModelSource> models_of(const std::shared_ptr<Loaded>& loaded, const engine::Request& request);
std::shared_ptr<const engine::Original> original_of(const std::shared_ptr<Loaded>& loaded,
                                                    const engine::Request& request, const Budget& budget);

}  // namespace hanrei::csp
