#include "support/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>
#include <vector>

#include "support/diagnostic.hpp"
#include "support/text.hpp"

namespace hanrei {

std::optional<std::filesystem::path> find_program(std::string_view name) {
  const char* path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets a variable
  for (const std::string_view folder : split(path == nullptr ? "" : path, ':')) {
    std::filesystem::path file = std::filesystem::path(folder) / name;
    std::error_code absent;
    if (!folder.empty() && is_regular_file(file, absent) && access(file.c_str(), X_OK) == 0) return file;
  }
  return std::nullopt;
}

Subprocess::Subprocess(std::span<const std::string> command, const Budget& budget) : budget_(budget) {
  std::vector<std::string> words(command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  // Unlike a pipe, a socket can be written to without a signal when the reader has gone.
  std::array input{-1, -1};
  std::array output{-1, -1};
  int error = 0;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.data()) != 0 || pipe2(output.data(), O_CLOEXEC) != 0) {
    error = errno;
  } else {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDERR_FILENO);
    error = posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
  }
  close(input[1]);
  close(output[1]);
  input_ = input[0];
  output_ = output[0];
  if (error == 0) return;
  close(input_);
  close(output_);
  throw InputError({}, "cannot start " + command.front() + ": " + std::generic_category().message(error));
}

Subprocess::~Subprocess() {
  close(input_);
  close(output_);
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Subprocess::send(std::string_view text) {
  unsent_ += text;
  flush();
}

void Subprocess::flush() {
  const auto count = ::send(input_, &unsent_[sent_], unsent_.size() - sent_, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count < 0 && errno == EAGAIN) return;
  sent_ = count < 0 ? unsent_.size() : sent_ + count;
  if (sent_ < unsent_.size()) return;
  unsent_.clear();
  sent_ = 0;
  if (is_input_complete_) shutdown(input_, SHUT_WR);
}

bool Subprocess::exchange(Seconds deadline) {
  constexpr double longest_wait = 0.02;  // between looks at the budget
  budget_.check();
  const double left = (deadline - budget_.elapsed()).count();
  std::array waits{pollfd{output_, POLLIN, 0}, pollfd{unsent_.empty() ? -1 : input_, POLLOUT, 0}};
  poll(waits.data(), waits.size(), static_cast<int>(1000 * std::clamp(left + 0.001, 0.0, longest_wait)));
  if (waits[1].revents != 0) flush();
  if (waits[0].revents != 0) {
    std::array<char, 1U << 16U> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto count = read(output_, buffer.data(), buffer.size());
    has_ended_ = count <= 0;
    if (count > 0) unread_.append(buffer.data(), count);
  }
  return left > 0;
}

std::optional<std::string> Subprocess::read_line(Seconds patience) {
  const Seconds deadline = budget_.elapsed() + patience;
  std::size_t searched = 0;
  for (bool has_time = true;; has_time = exchange(deadline)) {
    if (const std::size_t end = unread_.find('\n', searched); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    searched = unread_.size();
    if (has_ended_ && !unread_.empty()) return std::exchange(unread_, {});
    if (has_ended_ || !has_time) return std::nullopt;
  }
}

std::optional<Subprocess::Outcome> Subprocess::finish(Seconds patience) {
  const Seconds deadline = budget_.elapsed() + patience;
  is_input_complete_ = true;
  flush();
  while (!has_ended_) {
    if (!exchange(deadline) && !has_ended_) return std::nullopt;
  }
  int status = 0;
  while (waitpid(process_, &status, WNOHANG) == 0) {
    budget_.check();
    if (budget_.elapsed() > deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  process_ = 0;
  return Outcome{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), std::move(unread_)};
}

}  // namespace hanrei
