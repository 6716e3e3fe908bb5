#include "engine/large/record_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "support/files.hpp"

namespace hanrei::engine {
namespace {

constexpr std::uint64_t largest_record = 1024 * mebibyte;
constexpr std::size_t most_unwritten = 4 * mebibyte;
constexpr int fast_compression = -1;

}  // namespace

void write_file_durably(const std::filesystem::path& file, std::string_view content) {
  replace_file(file, [&](const std::filesystem::path& draft) {
    const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const bool is_written = descriptor >= 0 &&
                            write(descriptor, content.data(), content.size()) == std::ssize(content) &&
                            fsync(descriptor) == 0;
    const int error = errno;
    close(descriptor);
    if (!is_written) throw InputError({file}, "cannot write the file: " + std::generic_category().message(error));
  });
}

RecordFile::RecordFile(std::filesystem::path path, Word fingerprint)
    : path_(std::move(path)), head_path_(path_.string() + ".head"), fingerprint_(fingerprint) {
  if (std::error_code absent; !std::filesystem::exists(head_path_, absent)) return;
  const std::vector<Word> words = expanded(read_file(head_path_, largest_record));
  if (words.size() < 2) refuse_as_damaged();
  if (words[0] != fingerprint)
    throw InputError({path_}, "the checkpoint is of another search", "name a new folder, or delete this one");
  length_ = words[1];
  head_.assign(words.begin() + 2, words.end());
  descriptor_ = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor_ < 0) refuse_as_damaged();
}

RecordFile::~RecordFile() {
  if (exists()) close(descriptor_);
}

void RecordFile::refuse_as_damaged() const {
  throw InputError({path_}, "the checkpoint is damaged", "delete its folder, and the search starts again");
}

void RecordFile::cannot_write() const {
  throw InputError({path_}, "cannot write the checkpoint: " + std::generic_category().message(errno),
                   "make room, and run the same command to go on");
}

std::string RecordFile::compressed(StateView record) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, fast_compression);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string bytes(ZSTD_compressBound(record.size_bytes()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), bytes.data(), bytes.size(), record.data(), record.size_bytes());
  if (ZSTD_isError(size) != 0 || record.size_bytes() > largest_record) throw LimitReached(Limit::memory);
  bytes.resize(size);
  return bytes;
}

std::vector<Word> RecordFile::expanded(std::string_view bytes) const {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size == 0 || size > largest_record || size % sizeof(Word) != 0) refuse_as_damaged();
  std::vector<Word> record(size / sizeof(Word));
  if (ZSTD_decompressDCtx(context.get(), record.data(), size, bytes.data(), bytes.size()) != size) refuse_as_damaged();
  return record;
}

void RecordFile::read_exactly(void* out, std::size_t size) {
  if (size > length_ - read_ || pread(descriptor_, out, size, static_cast<off_t>(read_)) != static_cast<ssize_t>(size))
    refuse_as_damaged();
  read_ += size;
}

std::string RecordFile::read() {
  std::uint64_t size = 0;
  read_exactly(&size, sizeof size);
  if (size > std::min(largest_record, length_ - read_)) refuse_as_damaged();
  std::string bytes(size, '\0');
  read_exactly(bytes.data(), size);
  return bytes;
}

void RecordFile::rewind() {
  flush();
  read_ = 0;
}

void RecordFile::cut(const std::vector<Word>& head) {
  if (read_ == length_) return;
  length_ = read_;
  commit(head);
}

void RecordFile::append(std::string_view bytes) {
  const std::uint64_t size = bytes.size();
  unwritten_.append(reinterpret_cast<const char*>(&size), sizeof size).append(bytes);
  if (unwritten_.size() > most_unwritten) flush();
}

void RecordFile::flush() {
  if (!exists()) descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  for (std::string_view rest = unwritten_; !rest.empty();) {
    const ssize_t count = pwrite(descriptor_, rest.data(), rest.size(), static_cast<off_t>(length_));
    if (count <= 0) cannot_write();
    length_ += count;
    rest.remove_prefix(count);
  }
  unwritten_.clear();
}

void RecordFile::commit(const std::vector<Word>& head) {
  flush();
  if (fdatasync(descriptor_) != 0) cannot_write();
  std::vector<Word> words{fingerprint_, length_};
  words.insert(words.end(), head.begin(), head.end());
  write_file_durably(head_path_, compressed(words));
}

}  // namespace hanrei::engine
