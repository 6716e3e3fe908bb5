#pragma once

#include "engine/large/tree_courier.hpp"
#include "notations/java/model/snapshots.hpp"

namespace hanrei::java {

// Takes the states of a StoredMachine to a process whose Runtime has the same knowledge.
class SnapshotCourier final : public engine::TreeCourier {
 public:
  SnapshotCourier(Runtime& runtime, Store& store, engine::Pupil* pupil)
      : runtime_(runtime), store_(store), pupil_(pupil) {}

  engine::Pupil* pupil() override { return pupil_; }

 private:
  // A node is this above its number in the store.
  enum class Part : std::uint8_t { root, overlays, list, thread, object };

  void open(Node node, std::vector<engine::Word>& content, std::vector<Node>& children) override;
  Node make(engine::StateView content, std::span<const Node> children) override;
  template <typename Take>
  void for_each_child(Part part, const Take& visit);
  std::span<std::uint32_t> frames();

  Runtime& runtime_;
  Store& store_;
  engine::Pupil* pupil_;
  Store::Cursor cursor_;
  std::vector<std::uint32_t> words_;  // of the node at hand
};

}  // namespace hanrei::java
