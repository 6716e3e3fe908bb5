#include "notations/eventb/proof/solver.hpp"

#include <fmt/format.h>

#include "support/diagnostic.hpp"
#include "support/text.hpp"

namespace hanrei::eventb {
namespace {

// The items of a list such as "(a (b c))".
std::vector<std::string_view> items_of(std::string_view list) {
  std::vector<std::string_view> items;
  int depth = 0;
  std::size_t start = 1;
  for (std::size_t i = 0; i < list.size(); ++i) {
    depth += list[i] == '(' ? 1 : list[i] == ')' ? -1 : 0;
    if (depth > 1 || (depth == 1 && list[i] != ' ')) continue;
    if (i > start) items.push_back(list.substr(start, i - start));
    start = i + 1;
  }
  return items;
}

}  // namespace

std::string_view name_of(SolverKind kind) { return kind == SolverKind::cvc5 ? "cvc5" : "z3"; }

std::optional<std::string> Solver::ask(const std::string& commands, Seconds patience) {
  // Unless the whole reply is read, the process is dropped, so that no reply is ever taken for another's.
  std::unique_ptr<Subprocess> process = std::move(process_);
  process->send(commands + "(echo \"over\")\n");
  const Seconds deadline = budget_.elapsed() + patience;
  std::string reply;
  while (const auto line = process->read_line(deadline - budget_.elapsed())) {
    if (is_one_of(*line, {"over", "\"over\""})) {
      process_ = std::move(process);
      return single_line(reply);
    }
    reply += *line + '\n';
    if (budget_.elapsed() > deadline) break;
  }
  if (process->has_ended()) complaint_ = reply.empty() ? "it ended without a word" : single_line(reply);
  return std::nullopt;
}

std::string Solver::preamble(Tactic tactic, Seconds time) {
  constexpr int most_questions = 200;
  const auto milliseconds = static_cast<std::int64_t>(time.count() * 1000) + 1;
  if (kind_ == SolverKind::cvc5) {
    return fmt::format("(reset)(set-option :tlimit-per {})(set-option :full-saturate-quant {})(set-logic UFNIA)\n",
                       milliseconds, tactic == Tactic::saturating);
  }
  const bool is_incremental = tactic == Tactic::incremental;
  const bool goes_on = is_incremental && questions_since_reset_ % most_questions != 0;
  questions_since_reset_ = is_incremental ? questions_since_reset_ + 1 : 0;
  return fmt::format("{}(set-option :timeout {}){}\n", goes_on ? "(pop)" : "(reset)", milliseconds,
                     is_incremental ? "(push)" : "");
}

Solver::Reply Solver::check(Tactic tactic, const std::string& script, Seconds time) {
  complaint_.clear();
  const bool is_cvc5 = kind_ == SolverKind::cvc5;
  try {
    const std::vector<std::string> command = is_cvc5 ? std::vector<std::string>{program_, "--lang=smt2", "--quiet"}
                                                     : std::vector<std::string>{program_, "-in", "-memory:2048"};
    if (!process_) {
      process_ = std::make_unique<Subprocess>(command, budget_);
      questions_since_reset_ = 0;
    }
  } catch (const InputError& error) {
    complaint_ = error.what();
    return Reply::failed;
  }
  const Seconds start = budget_.elapsed();
  const auto reply = ask(preamble(tactic, time) + script + "(check-sat)\n", time + Seconds(1));
  if (reply != "unsat" && reply != "sat") questions_since_reset_ = 0;
  if (!reply) return complaint_.empty() ? Reply::out_of_time : Reply::failed;
  if (*reply == "unsat") return Reply::unsatisfiable;
  if (*reply == "sat") return Reply::satisfiable;
  if (budget_.elapsed() - start >= time) return Reply::out_of_time;
  if (*reply == "unknown") return Reply::unknown;
  complaint_ = *reply;
  return Reply::failed;
}

std::vector<std::string> Solver::values(std::span<const std::string> terms) {
  if (terms.empty() || !process_) return {};
  const auto reply = ask(fmt::format("(get-value ({}))\n", fmt::join(terms, " ")), Seconds(2));
  if (!reply || !reply->starts_with("((")) return {};
  std::vector<std::string> all;
  for (const std::string_view pair : items_of(*reply)) {
    const std::vector<std::string_view> parts = items_of(pair);
    if (parts.size() == 2) all.emplace_back(parts[1]);
  }
  return all.size() == terms.size() ? all : std::vector<std::string>();
}

}  // namespace hanrei::eventb
