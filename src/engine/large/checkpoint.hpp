#pragma once

#include "engine/large/record_file.hpp"
#include "engine/large/shipping.hpp"
#include "engine/search_marks.hpp"
#include "engine/workshop.hpp"

namespace hanrei::engine {

// A folder with a journal for each search of one command on one rank. The same command makes the same searches in the
// same order, until one meets a limit.
class Checkpoint {
 public:
  // `identity` stands for the program, the model's files and the options. Throws InputError if the folder is of
  // another, or is in use.
  Checkpoint(const std::filesystem::path& folder, unsigned rank, Word identity);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint();

  // Nothing after stop().
  std::optional<std::filesystem::path> next_journal();
  void stop() { is_stopped_ = true; }

  std::uint64_t restored_states = 0;

 private:
  std::filesystem::path folder_;
  int lock_ = -1;
  std::size_t searches_ = 0;
  bool is_stopped_ = false;
};

// What expanding each level of a search gave. A resumed search reads that instead, and is otherwise the same.
class Journal {
 public:
  // Of one level, besides its successors.
  struct Tally {
    std::uint64_t transitions = 0;
    std::uint64_t reduced_states = 0;
    std::vector<State> sighted;
  };

  Journal(const std::filesystem::path& path, Word fingerprint, Workshop& workshop);

  [[nodiscard]] std::size_t levels() const { return levels_; }
  // Ranks go on from the level that all have.
  void keep_only(std::size_t levels) { levels_ = levels; }
  [[nodiscard]] const SearchMarks& marks() const { return marks_; }

  [[nodiscard]] bool has_more() const { return read_ < levels_; }
  // The next level. It calls store(batches), with keys from each of several threads.
  Tally read(const std::function<void(std::span<const Keys>)>& store);
  void rewind();

  void write(std::span<const Keys> successors, const Tally& tally);
  // Often, but for no more than a tenth of the time.
  [[nodiscard]] bool is_commit_due() const { return workshop_.budget.elapsed() > next_commit_; }
  void commit(const SearchMarks& marks);
  // A small search is not worth a file.
  [[nodiscard]] bool is_worth_keeping() const;

 private:
  [[nodiscard]] std::vector<Word> head() const;

  Workshop& workshop_;
  RecordFile file_;
  std::vector<std::unique_ptr<Courier>> couriers_;  // one for each thread
  std::vector<BulkPacker> packers_;
  std::size_t levels_ = 0;
  std::size_t read_ = 0;
  std::uint64_t uncommitted_states_ = 0;
  bool is_appending_ = false;
  SearchMarks marks_;
  Seconds next_commit_;
};

}  // namespace hanrei::engine
