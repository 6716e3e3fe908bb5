// A module of its own, which the program loads only when it is started as one of several ranks.

#include <mpi.h>

#include <deque>

#include "engine/large/transport.hpp"

namespace hanrei::engine {
namespace {

// MPI's default is to end the whole run at any error, such as a lost rank.
class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &ranks_on_this_host_);
    MPI_Comm_free(&host);
  }
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;
  ~MpiTransport() override { MPI_Finalize(); }

  [[nodiscard]] unsigned rank() const override { return rank_; }
  [[nodiscard]] unsigned size() const override { return size_; }
  [[nodiscard]] unsigned ranks_on_this_host() const override { return ranks_on_this_host_; }

  void send(unsigned to, Channel channel, std::vector<std::uint64_t> words) override {
    unsent();
    Sending& sending = sendings_.emplace_back(Sending{std::move(words)});
    // It is done only when it has been taken, which is what keeps a fast rank from flooding a slow one.
    MPI_Issend(sending.words.data(), static_cast<int>(sending.words.size()), MPI_UINT64_T, static_cast<int>(to),
               static_cast<int>(channel), MPI_COMM_WORLD, &sending.request);
  }  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): unsent() completes it

  std::optional<Parcel> receive(Channel channel, std::optional<unsigned> from) override {
    int has_come = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    MPI_Improbe(from ? static_cast<int>(*from) : MPI_ANY_SOURCE, static_cast<int>(channel), MPI_COMM_WORLD, &has_come,
                &message, &status);
    if (has_come == 0) return std::nullopt;
    int count = 0;
    MPI_Get_count(&status, MPI_UINT64_T, &count);
    Parcel parcel{static_cast<unsigned>(status.MPI_SOURCE), std::vector<std::uint64_t>(count)};
    MPI_Mrecv(parcel.words.data(), count, MPI_UINT64_T, &message, MPI_STATUS_IGNORE);
    return parcel;
  }

  std::size_t unsent() override {
    for (int is_done = 1; is_done != 0 && !sendings_.empty();) {
      MPI_Test(&sendings_.front().request, &is_done, MPI_STATUS_IGNORE);
      if (is_done != 0) sendings_.pop_front();
    }
    return sendings_.size();
  }

 private:
  struct Sending {
    std::vector<std::uint64_t> words;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  int rank_ = 0;
  int size_ = 1;
  int ranks_on_this_host_ = 1;
  std::deque<Sending> sendings_;
};

}  // namespace

extern "C" Transport* hanrei_open_transport() { return new MpiTransport; }

}  // namespace hanrei::engine
