#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "notations/eventb/proof/solver.hpp"

namespace hanrei::eventb {

// The idle solver processes, and what they have answered. Any thread may use it.
class SolverPool {
 public:
  explicit SolverPool(const Budget& budget) : budget_(budget) {}

  // False if it is not installed.
  bool use(SolverKind kind, const std::function<void(Solver&)>& work);
  std::vector<std::string> missing();

  struct Answer {
    Solver::Reply reply = Solver::Reply::unknown;
    Seconds time{};  // that was allowed
    std::string complaint;
  };
  // Nothing if it is not installed. Many obligations come to the same script, and then the solver is asked once.
  std::optional<Answer> check(Tactic tactic, const std::string& script, Seconds time);

 private:
  struct Shelf {
    std::vector<std::unique_ptr<Solver>> idle;
    std::unordered_map<std::string, Answer> answers;
    bool is_missing = false;
  };

  Shelf& shelf_of(SolverKind kind) { return shelves_.at(static_cast<std::size_t>(kind)); }

  const Budget& budget_;
  std::mutex mutex_;
  std::array<Shelf, 2> shelves_;
  std::uint64_t remembered_ = 0;  // in bytes
};

}  // namespace hanrei::eventb
