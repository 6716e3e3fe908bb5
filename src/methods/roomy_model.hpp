#pragma once

#include "engine/model.hpp"

namespace hanrei::methods {

// A step needs more room than the model has.
struct NoRoom : std::exception {
  explicit NoRoom(engine::Step step) : outgrown{{std::move(step)}} {}

  engine::Outgrown outgrown;
};

// All that can be taken from a state, by the reference semantics. Both throw NoRoom.
std::vector<engine::Step> steps_from(const engine::Model& model, engine::StateView state, const Budget& budget);
std::vector<engine::Stretch> stretches_from(const engine::Model& model, engine::StateView state,
                                            std::optional<std::uint32_t> holder, const Budget& budget);

// A run may go on after a failed assertion. Then there are two steps, and this tells the one that goes on.
bool passes_over(const engine::Step& step, const engine::Step& failure);

// A model with every step, for work that goes through it by hand.
class RoomyModel {
 public:
  RoomyModel(engine::ModelSource& models, engine::Demands demands)
      : models_(models), demands_(std::move(demands)), model_(models.model_for(demands_)) {}

  [[nodiscard]] const engine::Model& model() const { return *model_; }

  // Work that throws NoRoom is done again on a larger model, where steps keep their labels but states do not.
  template <typename Work>
  auto run(const Work& work) {
    for (;;) {
      try {
        return work(*model_);
      } catch (const NoRoom& full) {
        models_.enlarge(full.outgrown);
        model_ = models_.model_for(demands_);
      }
    }
  }

 private:
  engine::ModelSource& models_;
  engine::Demands demands_;
  std::shared_ptr<const engine::Model> model_;
};

// For work on its plain() model alone, which these demands make the cheapest to get.
inline RoomyModel plain_model_of(engine::ModelSource& models) { return {models, {.cycles = true, .every_step = true}}; }

}  // namespace hanrei::methods
