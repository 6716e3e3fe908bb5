#include "engine/compilation.hpp"

#include <system_error>

namespace hanrei::engine {

Compilation::Compilation(const StateSpace& model, CompilePolicy policy, const Budget& budget)
    : model_(model), budget_(budget), start_(budget.elapsed()) {
  if (policy != CompilePolicy::never) due_ = model.compile_after();
  while (policy == CompilePolicy::always && due_) compile({});
}

void Compilation::start_if_due(unsigned threads) {
  constexpr std::uint64_t compiler_memory = 48 * mebibyte;
  if (running_ || !due_ || (budget_.elapsed() - start_) * threads < *due_) return;
  due_.reset();
  if (budget_.headroom() < compiler_memory) return;
  running_ = true;
  bool beside = threads > 1;
  try {
    if (beside) thread_ = std::jthread([this](const std::stop_token& stop) { compile(stop); });
  } catch (const std::system_error&) {  // no thread to be had
    beside = false;
  }
  if (!beside) compile({});
}

void Compilation::compile(const std::stop_token& stop) {
  const bool succeeded = model_.compile([&] {
    try {
      budget_.check();
      return stop.stop_requested();
    } catch (const LimitReached&) {  // the search will meet the same limit and report it
      return true;
    }
  });
  if (succeeded) compiled_ = true;
  due_ = succeeded ? model_.compile_after() : std::nullopt;
  running_ = false;
}

}  // namespace hanrei::engine
