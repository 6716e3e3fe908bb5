#include <csv.h>

#include <algorithm>
#include <map>
#include <memory>

#include "notations/tables/containers/containers.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

// The fields of a file under one guess at its separator.
class Fields {
 public:
  Fields(std::string_view text, char separator, int first_line) : line_(first_line), record_line_(first_line) {
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> release(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    well_formed_ = csv_parse(&parser, text.data(), text.size(), on_field, on_record, this) == text.size() &&
                   csv_fini(&parser, on_field, on_record, this) == 0;
  }

  // A table's rows agree on their width, and only under the right separator. Titles and notes may not.
  [[nodiscard]] std::pair<int, int> plausibility() const {
    std::pair best{0, 0};
    for (const auto& [width, records] : records_by_width_) {
      if (width > 1) best = std::max(best, {records, width});
    }
    return best;
  }
  [[nodiscard]] bool well_formed() const { return well_formed_; }
  [[nodiscard]] int line() const { return record_line_; }
  std::vector<Sheet::Entry> take() { return std::move(entries_); }

 private:
  static void on_field(void* bytes, std::size_t size, void* self) {
    auto& fields = *static_cast<Fields*>(self);
    const std::string_view text(static_cast<const char*>(bytes), size);
    ++fields.next_.column;
    if (size > 0 && fields.entries_.size() <= Sheet::most_cells) {
      fields.entries_.push_back({fields.next_, std::string(text), fields.line_});
    }
    fields.line_ += static_cast<int>(std::ranges::count(text, '\n'));
  }

  static void on_record(int /*terminator*/, void* self) {
    auto& fields = *static_cast<Fields*>(self);
    ++fields.records_by_width_[fields.next_.column];
    fields.next_ = {fields.next_.row + 1, 0};
    fields.record_line_ = ++fields.line_;
  }

  std::vector<Sheet::Entry> entries_;
  std::map<int, int> records_by_width_;
  Sheet::Address next_{1, 0};
  int line_;
  int record_line_;
  bool well_formed_;
};

// A quote in the middle of an unquoted field, as in [key == "a"], is text; libcsv's strict mode would refuse it.
constexpr char inner_quote = '\x1f';

std::string hide_inner_quotes(std::string_view text, char separator) {
  std::string result(text);
  bool quoted = false;
  bool blank_so_far = true;
  bool started_with_quote = false;
  for (char& c : result) {
    if (c == '"' && (blank_so_far || started_with_quote)) {
      quoted = !quoted;
      started_with_quote = true;
    } else if (c == '"') {
      c = inner_quote;
    }
    const bool ends_field = !quoted && (c == separator || c == '\n');
    blank_so_far = ends_field || (blank_so_far && c == ' ');
    started_with_quote &= !ends_field;
  }
  return result;
}

}  // namespace

Sheet read_csv(const std::filesystem::path& file, std::string_view text) {
  std::string separators = extension_of(file) == ".tsv" ? "\t" : ",;\t|";
  int first_line = 1;
  if (text.size() > 5 && text.starts_with("sep=") && text[5] == '\n') {  // Excel's own hint
    separators = text.substr(4, 1);
    text.remove_prefix(6);
    ++first_line;
  }
  std::optional<Fields> best;
  for (const char separator : separators) {
    if (best && !contains(text, {&separator, 1})) continue;
    Fields fields(hide_inner_quotes(text, separator), separator, first_line);
    if (!best || fields.plausibility() > best->plausibility()) best = std::move(fields);
  }
  Fields& fields = best.value();  // NOLINT(bugprone-unchecked-optional-access): there is always a separator
  std::vector<Sheet::Entry> entries = fields.take();
  for (Sheet::Entry& entry : entries) {
    require_decoded(entry.text, {file, entry.line});
    std::ranges::replace(entry.text, inner_quote, '"');
  }
  if (!fields.well_formed()) {
    throw InputError({file, fields.line()}, "a quoted field is not closed where it should be",
                     "end it with a quote before the separator, and double any quote inside it");
  }
  return {file, file.stem().string(), std::move(entries)};
}

}  // namespace hanrei::tables
