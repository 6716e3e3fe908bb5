#pragma once

#include "engine/large/tree_courier.hpp"
#include "notations/vdm/commands/stepper.hpp"

namespace hanrei::vdm::exec {

// Takes frozen worlds to a process whose Program has the same knowledge.
class WorldCourier final : public engine::TreeCourier {
 public:
  WorldCourier(Stepper& stepper, engine::Pupil* pupil) : stepper_(stepper), pupil_(pupil) {}

  engine::Pupil* pupil() override { return pupil_; }

 private:
  void open(Node node, std::vector<engine::Word>& content, std::vector<Node>& children) override {
    const std::scoped_lock lock(stepper_.mutex);
    stepper_.freezer().open(node, content, children);
  }
  Node make(engine::StateView content, std::span<const Node> children) override {
    const std::scoped_lock lock(stepper_.mutex);
    return stepper_.freezer().assemble(content, children);
  }

  Stepper& stepper_;
  engine::Pupil* pupil_;
};

class WorldPupil final : public engine::TreePupil {
 public:
  explicit WorldPupil(Stepper& stepper)
      : TreePupil(std::make_unique<WorldCourier>(stepper, nullptr)), stepper_(stepper) {}

  engine::Word knowledge() override { return stepper_.knowledge(); }

 private:
  void study(engine::Word state) override { stepper_.study(state); }

  Stepper& stepper_;
};

}  // namespace hanrei::vdm::exec
