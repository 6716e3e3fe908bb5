#pragma once

#include "engine/extension.hpp"
#include "engine/packing.hpp"

namespace hanrei::engine {

// Null if the states cannot leave the process.
std::unique_ptr<Courier> courier_for(const StateSpace& space);
// A warning that says so.
Diagnostic not_portable(const std::string& subject);
// For a wrapper that keeps a few bits after the states of the model.
std::unique_ptr<Courier> courier_with(const StateSpace& model, const Extension& extension);

// Makes keys of states that come from outside. Neighbours are alike, so most are packed as changes to one of a few.
class BulkPacker {
 public:
  BulkPacker(Packing& packing, const StateSpace& space);

  // Good until the next call.
  Keys pack(StateView states);

 private:
  static constexpr std::size_t followers = 16;

  Keys pack_against(Keys leaders, StateView states, std::size_t stride, std::size_t group);

  std::size_t words_;
  bool is_narrow_;
  Packer packer_;
  Successors steps_;
  std::vector<Key> leaders_;
  std::vector<Key> keys_;
};

}  // namespace hanrei::engine
