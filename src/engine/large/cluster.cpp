#include "engine/large/cluster.hpp"

#include <fmt/format.h>

#include <thread>

#include "support/diagnostic.hpp"
#include "support/host.hpp"

namespace hanrei::engine {
namespace {

using Channel = Transport::Channel;

// The last word of a message on the control channel.
constexpr Word contribution = 0;
constexpr Word farewell = 1;

constexpr std::size_t most_unsent_for_each_rank = 64;

}  // namespace

void wait_a_turn(unsigned& turns) {
  constexpr unsigned eager_turns = 2000;
  if (++turns < eager_turns) {
    std::this_thread::yield();
  } else {
    std::this_thread::sleep_for(std::chrono::microseconds(turns < 10 * eager_turns ? 50 : 2000));
  }
}

void Cluster::send(unsigned to, Channel channel, std::vector<Word> words) {
  if (to != rank()) bytes_sent_ += words.size() * sizeof(Word);
  transport_->send(to, channel, std::move(words));
}

void Cluster::throw_if_failed() {
  if (const auto notice = failure_ ? std::nullopt : transport_->receive(Channel::failure, std::nullopt)) {
    const std::string message(notice->words.begin() + 1, notice->words.end());
    failure_ = notice->words[0] == 0 ? Failure{{}, fmt::format("rank {}: {}", notice->from, message)}
                                     : Failure{static_cast<Limit>(notice->words[0] - 1)};
  }
  if (!failure_) return;
  if (failure_->limit) throw LimitReached(*failure_->limit);
  throw InputError({}, failure_->message);
}

void Cluster::fail(const Failure& failure) {
  const std::scoped_lock lock(mutex_);
  if (failure_) return;
  failure_ = failure;
  std::vector<Word> notice{failure.limit ? 1 + static_cast<Word>(*failure.limit) : 0};
  for (const unsigned char byte : failure.message) notice.push_back(byte);
  for (unsigned to = 0; to < size(); ++to) {
    if (to != rank()) send(to, Channel::failure, notice);
  }
}

void Cluster::post(unsigned to, std::vector<Word> parcel) {
  const std::scoped_lock lock(mutex_);
  send(to, Channel::states, std::move(parcel));
}

std::optional<std::vector<Word>> Cluster::collect() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return std::nullopt;
  if (auto parcel = transport_->receive(Channel::states, std::nullopt)) return std::move(parcel->words);
  throw_if_failed();
  return std::nullopt;
}

bool Cluster::is_congested() {
  const std::scoped_lock lock(mutex_);
  return transport_->unsent() > most_unsent_for_each_rank * size();
}

std::vector<std::vector<Word>> Cluster::gather(const std::vector<Word>& own, const Budget& budget) {
  const std::scoped_lock lock(mutex_);
  throw_if_failed();
  std::vector<Word> message = own;
  message.push_back(contribution);
  for (unsigned to = 0; to < size(); ++to) send(to, Channel::control, message);
  std::vector<std::vector<Word>> all;
  for (unsigned turns = 0; all.size() < size();) {
    auto parcel = transport_->receive(Channel::control, static_cast<unsigned>(all.size()));
    if (!parcel) {
      throw_if_failed();
      budget.check();
      wait_a_turn(turns);
    } else if (parcel->words.back() == farewell) {
      farewells_.push_back(std::move(parcel->words));
      throw_if_failed();
      throw InputError({}, fmt::format("rank {} has ended before the others", parcel->from));
    } else {
      all.emplace_back(std::move(parcel->words)).pop_back();
    }
  }
  return all;
}

void Cluster::agree(Word value, const std::string& subject, const Budget& budget) {
  for (const std::vector<Word>& other : gather({value}, budget)) {
    if (other != std::vector{value})
      throw InputError({}, "the ranks do not have the same " + subject, "give all the same program, files and options");
  }
}

Cluster::Figures Cluster::part() {
  const std::scoped_lock lock(mutex_);
  const std::vector<Word> own{bytes_sent_, peak_resident_memory(), farewell};
  bool has_said_it = false;
  // A large message is sent only when it is taken, so all go on taking until all have sent theirs.
  for (unsigned turns = 0; farewells_.size() < size() || transport_->unsent() > 0; wait_a_turn(turns)) {
    if (!has_said_it && transport_->unsent() == 0) {
      for (unsigned to = 0; to < size(); ++to) send(to, Channel::control, own);
      has_said_it = true;
    }
    for (const Channel channel : {Channel::states, Channel::control, Channel::failure}) {
      while (auto parcel = transport_->receive(channel, std::nullopt)) {
        if (channel == Channel::control && parcel->words.back() == farewell)
          farewells_.push_back(std::move(parcel->words));
      }
    }
  }
  Figures figures;
  for (const std::vector<Word>& words : farewells_) {
    figures.bytes_sent += words[0];
    figures.most_memory = std::max(figures.most_memory, words[1]);
  }
  return figures;
}

}  // namespace hanrei::engine
