#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "engine/successors.hpp"

namespace hanrei::engine {

// Like write_file(), but a crash of the machine too leaves the old file or the new one.
void write_file_durably(const std::filesystem::path& file, std::string_view content);

// A file of compressed records with checksums, which only grows. What counts of it is said by a second, small file,
// and that is replaced whole, once the records are on the disk. Its members throw InputError.
class RecordFile {
 public:
  // It is made only when there is something to keep.
  RecordFile(std::filesystem::path path, Word fingerprint);
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;
  ~RecordFile();

  // These two are for any thread.
  static std::string compressed(StateView record);
  [[nodiscard]] std::vector<Word> expanded(std::string_view bytes) const;

  // What the last commit said besides. It is empty for a new file.
  [[nodiscard]] const std::vector<Word>& head() const { return head_; }
  // The next record, compressed. There must be one.
  std::string read();
  void rewind();
  // Drops the records that have not been read.
  void cut(const std::vector<Word>& head);
  void append(std::string_view bytes);
  void commit(const std::vector<Word>& head);
  [[nodiscard]] bool exists() const { return descriptor_ >= 0; }
  [[noreturn]] void refuse_as_damaged() const;

 private:
  void flush();
  void read_exactly(void* out, std::size_t size);
  [[noreturn]] void cannot_write() const;

  std::filesystem::path path_;
  std::filesystem::path head_path_;
  Word fingerprint_;
  std::vector<Word> head_;
  int descriptor_ = -1;
  std::uint64_t length_ = 0;
  std::uint64_t read_ = 0;
  std::string unwritten_;
};

}  // namespace hanrei::engine
