#pragma once

#include <atomic>
#include <thread>

#include "engine/model.hpp"

namespace hanrei::engine {

enum class CompilePolicy : std::uint8_t { automatic, never, always };

// Decides when a search has lasted long enough to compile its model, and does so on one of the search's cores.
class Compilation {
 public:
  Compilation(const StateSpace& model, CompilePolicy policy, const Budget& budget);

  // Called now and then by one thread. With more threads than one, the others search on meanwhile.
  void start_if_due(unsigned threads);
  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] bool compiled() const { return compiled_; }

 private:
  void compile(const std::stop_token& stop);

  const StateSpace& model_;
  const Budget& budget_;
  Seconds start_;
  std::optional<Seconds> due_;  // belongs to the compiling thread while it runs
  std::atomic<bool> running_ = false;
  std::atomic<bool> compiled_ = false;
  std::jthread thread_;
};

}  // namespace hanrei::engine
