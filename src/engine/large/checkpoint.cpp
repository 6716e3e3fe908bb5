#include "engine/large/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "engine/large/shared_findings.hpp"
#include "support/files.hpp"

namespace hanrei::engine {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view checkpoint_version = "hanrei checkpoint, version 1\n";
constexpr Seconds least_between_commits{0.25};
constexpr std::uint64_t least_states_worth_keeping = 10'000;
constexpr std::size_t states_in_a_record = 16'384;
constexpr std::size_t written_in_a_record = 2048;  // by a courier
constexpr std::size_t words_in_a_record = 1U << 17U;

// The last word of a record.
constexpr Word of_states = 0;
constexpr Word of_tally = 1;

void confirm_identity(const fs::path& folder, const fs::path& file, const std::string& identity) {
  const std::string text = read_file(file, mebibyte);
  const std::string way_out = "name a new folder, or delete this one";
  if (!text.starts_with(checkpoint_version))
    throw InputError({folder}, "the checkpoint is damaged, or has another format version", way_out);
  if (text != identity)
    throw InputError({folder},
                     "the model, the options, the number of ranks or hanrei itself has changed since the checkpoint",
                     way_out);
}

}  // namespace

Checkpoint::Checkpoint(const fs::path& folder, unsigned rank, Word identity)
    : folder_(folder / fmt::format("rank-{}", rank)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) throw InputError({folder}, "cannot make the folder: " + error.message());
  lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  try {
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw InputError({folder}, "another search is using this checkpoint", "name another folder");
    const fs::path file = folder_ / "identity";
    const std::string text = fmt::format("{}{:016x}\n", checkpoint_version, identity);
    const auto is_journal = [](const fs::directory_entry& entry) { return entry.path().extension() == ".head"; };
    if (!fs::exists(file, error) && std::ranges::none_of(fs::directory_iterator(folder_, error), is_journal))
      write_file_durably(file, text);
    confirm_identity(folder, file, text);
  } catch (...) {
    close(lock_);
    throw;
  }
}

Checkpoint::~Checkpoint() { close(lock_); }

std::optional<fs::path> Checkpoint::next_journal() {
  if (is_stopped_) return std::nullopt;
  return folder_ / fmt::format("search-{}", ++searches_);
}

Journal::Journal(const fs::path& path, Word fingerprint, Workshop& workshop)
    : workshop_(workshop), file_(path, fingerprint), next_commit_(workshop.budget.elapsed() + least_between_commits) {
  while (couriers_.size() < workshop.expanders.size()) {
    couriers_.push_back(courier_for(workshop.space));
    packers_.emplace_back(workshop.packing, workshop.space);
  }
  const StateView head = file_.head();
  if (head.empty()) return;
  levels_ = head.front();
  marks_ = SearchMarks::from(head.subspan(1));
}

std::vector<Word> Journal::head() const {
  std::vector<Word> words = marks_.words();
  words.insert(words.begin(), levels_);
  return words;
}

// A level is its tally, which says how many records of states follow.
Journal::Tally Journal::read(const std::function<void(std::span<const Keys>)>& store) {
  const std::vector<Word> first = file_.expanded(file_.read());
  if (first.size() < 5 || first.back() != of_tally || first[0] != read_) file_.refuse_as_damaged();
  const std::size_t threads = workshop_.pool.size();
  std::vector<std::string> records;
  std::vector<State> states(threads);
  for (std::uint64_t left = first[1]; left > 0; left -= records.size()) {
    workshop_.budget.check();
    records.resize(std::min<std::uint64_t>(left, threads));
    std::ranges::generate(records, [&] { return file_.read(); });
    std::vector<Keys> batches(records.size());
    workshop_.pool.for_each(records.size() > 1, records.size(), [&](unsigned /*worker*/, std::size_t number) {
      std::vector<Word> record = file_.expanded(records[number]);
      if (record.back() != of_states) file_.refuse_as_damaged();
      record.pop_back();
      if (workshop_.space.has_portable_words()) {
        states[number] = std::move(record);
      } else {
        states[number].clear();
        couriers_[number]->read(record, states[number]);
      }
      batches[number] = packers_[number].pack(states[number]);
    });
    store(batches);
  }
  ++read_;
  return {first[2], first[3], states_in(*couriers_.front(), StateView(first).subspan(4, first.size() - 5))};
}

void Journal::rewind() {
  file_.rewind();
  read_ = 0;
}

void Journal::write(std::span<const Keys> successors, const Tally& tally) {
  if (!std::exchange(is_appending_, true)) file_.cut(head());
  const std::size_t words = workshop_.space.state_words();
  const std::size_t most = std::min(workshop_.space.has_portable_words() ? states_in_a_record : written_in_a_record,
                                    1 + (words_in_a_record / words));
  std::vector<Keys> parts;
  for (Keys rest : successors) {
    uncommitted_states_ += rest.size();
    for (; !rest.empty(); rest = rest.subspan(parts.back().size()))
      parts.push_back(rest.first(std::min(rest.size(), most)));
  }
  std::vector<Word> first{levels_, parts.size(), tally.transitions, tally.reduced_states};
  std::ranges::copy(written(*couriers_.front(), tally.sighted), std::back_inserter(first));
  first.push_back(of_tally);
  file_.append(RecordFile::compressed(first));
  std::mutex mutex;
  workshop_.pool.for_each(parts.size() > 2, parts.size(), [&](unsigned worker, std::size_t number) {
    State states;
    for (Keys rest = parts[number]; !rest.empty();) {
      const StateView batch = workshop_.expanders[worker].packer.unpack(rest);
      rest = rest.subspan(batch.size() / words);
      states.insert(states.end(), batch.begin(), batch.end());
    }
    std::vector<Word> record;
    couriers_[worker]->write(states, record);
    record.push_back(of_states);
    const std::string bytes = RecordFile::compressed(record);
    const std::scoped_lock lock(mutex);
    file_.append(bytes);
  });
  read_ = ++levels_;
}

void Journal::commit(const SearchMarks& marks) {
  const Seconds start = workshop_.budget.elapsed();
  marks_.add(marks);
  file_.commit(head());
  uncommitted_states_ = 0;
  const Seconds now = workshop_.budget.elapsed();
  next_commit_ = now + std::max(least_between_commits, 10 * (now - start));
}

bool Journal::is_worth_keeping() const {
  return is_appending_ && (file_.exists() || uncommitted_states_ >= least_states_worth_keeping);
}

}  // namespace hanrei::engine
