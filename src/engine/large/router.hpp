#pragma once

#include "engine/doubts.hpp"
#include "engine/large/cluster.hpp"
#include "engine/large/shipping.hpp"
#include "engine/workshop.hpp"

namespace hanrei::engine {

// One thread's traffic in a search that ranks share. Each state belongs to the rank that its fingerprint names.
class Router {
 public:
  // `closed` counts the ranks that have sent all they will in this pass.
  Router(Workshop& workshop, Cluster& cluster, std::atomic<unsigned>& closed);

  [[nodiscard]] bool owns(StateView state) { return owner_of(state) == rank_; }
  // Sends off the successors that are others', and gives the keys of the rest. A doubt goes to the successor's owner.
  Keys route(Expander& expander, StateView sources, std::size_t first_source);
  // The keys of what has arrived, good until the next call. Nothing if nothing has.
  std::optional<Keys> receive(std::vector<Doubt>& doubts);
  void flush();
  // After every thread's flush().
  void close();

 private:
  // The last word of a parcel.
  enum class Content : std::uint8_t { states, doubts, end };

  // What waits to be sent to one rank. There is room beyond it, so that it can be added to without a branch.
  struct Outbox {
    std::vector<Word> words;
    std::size_t size = 0;

    Word* room_for(std::size_t more) {
      if (words.size() < size + more) words.resize(size + more);
      return words.data() + size;
    }
  };

  [[nodiscard]] unsigned rank_of(Word fingerprint) const;
  unsigned owner_of(StateView state);
  Keys route_keys(Keys keys);
  template <std::size_t Words>
  void route_states(const Successors& steps);
  void post(unsigned to, Outbox& outbox, Content content);
  void post_from(std::size_t least_words);

  Cluster& cluster_;
  std::atomic<unsigned>& closed_;
  unsigned rank_;
  unsigned ranks_;
  std::size_t words_;
  bool is_portable_;
  bool has_plain_keys_;
  std::unique_ptr<Courier> courier_;
  BulkPacker packer_;
  std::vector<Outbox> states_;  // by rank
  std::vector<Outbox> doubts_;
  std::vector<Word*> ends_;
  std::size_t recent_count_;
  State recent_;
  Successors own_;
  std::vector<Word> parcel_;
  State arrived_;
};

}  // namespace hanrei::engine
