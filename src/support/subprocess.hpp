#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/budget.hpp"

namespace hanrei {

// The first executable of that name on the PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

// Another program, started without a shell, with its standard error joined to its output. It is killed with this
// object. While waiting for it, the members throw LimitReached when the budget runs out.
class Subprocess {
 public:
  // Throws InputError if it cannot be started.
  Subprocess(std::span<const std::string> command, const Budget& budget);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  // It never blocks: what the program is not ready for is sent while its output is awaited.
  void send(std::string_view text);
  // Without its line end. Nothing if the output has ended, or the time has.
  std::optional<std::string> read_line(Seconds patience);
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  struct Outcome {
    int status = 0;  // 128 more than the signal, if one ended it
    std::string output;
  };
  // Ends its input, and waits for it to end. Nothing if it has not in time.
  std::optional<Outcome> finish(Seconds patience = Seconds::max());

 private:
  void flush();
  // False once the budget's clock is past the deadline.
  bool exchange(Seconds deadline);

  const Budget& budget_;
  int process_ = 0;
  int input_ = -1;
  int output_ = -1;
  std::string unsent_;
  std::string unread_;
  std::size_t sent_ = 0;
  bool is_input_complete_ = false;
  bool has_ended_ = false;
};

}  // namespace hanrei
