#include "engine/compilation.hpp"

#include <system_error>

namespace hanrei::engine {

Compilation::Compilation(const Model& model, CompilePolicy policy, const Budget& budget)
    : model_(model), budget_(budget) {
  const auto cost = model.compile_time();
  if (!cost || policy == CompilePolicy::never) return;
  if (policy == CompilePolicy::always) {
    compile({});
    return;
  }
  // A search that has run this long is likely to run as long again, and only then does compiling pay.
  due_ = budget.elapsed() + *cost;
}

void Compilation::start_if_due(bool beside) {
  constexpr std::uint64_t compiler_memory = 64 * mebibyte;
  if (!due_ || budget_.elapsed() < *due_) return;
  due_.reset();
  if (budget_.headroom() < compiler_memory) return;
  running_ = true;
  try {
    if (beside) thread_ = std::jthread([this](const std::stop_token& stop) { compile(stop); });
  } catch (const std::system_error&) {  // no thread to be had
    beside = false;
  }
  if (!beside) compile({});
}

void Compilation::compile(const std::stop_token& stop) {
  bool cancelled = false;
  model_.compile([&] {
    try {
      budget_.check();
      cancelled = stop.stop_requested();
    } catch (const LimitReached&) {  // the search will meet the same limit and report it
      cancelled = true;
    }
    return cancelled;
  });
  finished_ = !model_.compile_time();
  running_ = false;
}

}  // namespace hanrei::engine
