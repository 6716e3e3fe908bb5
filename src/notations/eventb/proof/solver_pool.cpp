#include "notations/eventb/proof/solver_pool.hpp"

namespace hanrei::eventb {

bool SolverPool::use(SolverKind kind, const std::function<void(Solver&)>& work) {
  Shelf& shelf = shelf_of(kind);
  std::unique_lock lock(mutex_);
  if (shelf.idle.empty()) {
    const auto program = shelf.is_missing ? std::nullopt : find_program(name_of(kind));
    shelf.is_missing = !program;
    if (!program) return false;
    shelf.idle.push_back(std::make_unique<Solver>(kind, *program, budget_));
  }
  std::unique_ptr<Solver> solver = std::move(shelf.idle.back());
  shelf.idle.pop_back();
  lock.unlock();
  work(*solver);
  lock.lock();
  shelf.idle.push_back(std::move(solver));
  return true;
}

std::vector<std::string> SolverPool::missing() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const SolverKind kind : {SolverKind::cvc5, SolverKind::z3}) {
    if (shelf_of(kind).is_missing) names.emplace_back(name_of(kind));
  }
  return names;
}

std::optional<SolverPool::Answer> SolverPool::check(Tactic tactic, const std::string& script, Seconds time) {
  const SolverKind kind = solver_for(tactic);
  std::string question = std::to_string(static_cast<int>(tactic)) + script;
  auto& answers = shelf_of(kind).answers;
  {
    const std::scoped_lock lock(mutex_);
    const auto known = answers.find(question);
    if (known != answers.end() && (known->second.reply != Solver::Reply::out_of_time || known->second.time >= time))
      return known->second;
  }
  Answer answer{.time = time};
  const auto ask = [&](Solver& solver) {
    answer.reply = solver.check(tactic, script, time);
    answer.complaint = solver.complaint();
  };
  if (!use(kind, ask)) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  remembered_ += question.size();
  if (remembered_ < 64 * mebibyte) answers[std::move(question)] = answer;
  return answer;
}

}  // namespace hanrei::eventb
