#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "engine/large/transport.hpp"
#include "engine/successors.hpp"
#include "support/budget.hpp"

namespace hanrei::engine {

// The ranks of one run. All load the model and go through the same searches, and the first speaks for them. Once one
// has failed, whatever waits for the others throws that rank's LimitReached, or an InputError with its message.
class Cluster {
 public:
  struct Failure {
    std::optional<Limit> limit;
    std::string message;  // if it was no limit
  };

  struct Figures {
    std::uint64_t bytes_sent = 0;
    std::uint64_t most_memory = 0;  // of one rank
  };

  explicit Cluster(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {}

  [[nodiscard]] unsigned rank() const { return transport_->rank(); }
  [[nodiscard]] unsigned size() const { return transport_->size(); }
  [[nodiscard]] bool leads() const { return rank() == 0; }
  [[nodiscard]] unsigned ranks_on_this_host() const { return transport_->ranks_on_this_host(); }

  // These three are for any thread.
  void post(unsigned to, std::vector<Word> parcel);
  std::optional<std::vector<Word>> collect();
  [[nodiscard]] bool is_congested();

  // What each rank gave, by rank. All must call it.
  std::vector<std::vector<Word>> gather(const std::vector<Word>& own, const Budget& budget);
  // Throws InputError unless all give the same.
  void agree(Word value, const std::string& subject, const Budget& budget);

  void fail(const Failure& failure);
  [[nodiscard]] bool has_failed() const { return failure_.has_value(); }
  // Waits for all to be done.
  Figures part();

 private:
  void send(unsigned to, Transport::Channel channel, std::vector<Word> words);
  void throw_if_failed();

  std::unique_ptr<Transport> transport_;
  std::mutex mutex_;
  std::optional<Failure> failure_;
  std::vector<std::vector<Word>> farewells_;
  std::uint64_t bytes_sent_ = 0;
};

// Gives way to other threads, and after many turns in a row, sleeps.
void wait_a_turn(unsigned& turns);

}  // namespace hanrei::engine
