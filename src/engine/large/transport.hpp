#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace hanrei::engine {

// Messages between the ranks of one run, for one thread at a time. Those from one rank on one channel keep their order.
class Transport {
 public:
  enum class Channel : std::uint8_t { states, control, failure };

  struct Parcel {
    unsigned from = 0;
    std::vector<std::uint64_t> words;
  };

  virtual ~Transport() = default;

  [[nodiscard]] virtual unsigned rank() const = 0;
  [[nodiscard]] virtual unsigned size() const = 0;
  [[nodiscard]] virtual unsigned ranks_on_this_host() const = 0;

  // None of these waits.
  virtual void send(unsigned to, Channel channel, std::vector<std::uint64_t> words) = 0;
  virtual std::optional<Parcel> receive(Channel channel, std::optional<unsigned> from) = 0;
  // How many messages are still on their way out.
  virtual std::size_t unsent() = 0;
};

}  // namespace hanrei::engine
