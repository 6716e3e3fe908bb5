#pragma once

#include "engine/verify.hpp"

namespace hanrei::testing {

// Puts the goals to a model as it is.
inline engine::Result verify(const engine::Model& model, const std::vector<engine::Goal>& goals,
                             const engine::SearchOptions& options, const Limits& limits = {}) {
  struct Source : engine::ModelSource {
    std::shared_ptr<const engine::Model> only;

    std::shared_ptr<const engine::Model> model_for(const engine::Demands& /*demands*/) override { return only; }
  } source;
  source.only = {std::shared_ptr<void>(), &model};
  return engine::verify(source, goals, options, Budget(limits));
}

}  // namespace hanrei::testing
