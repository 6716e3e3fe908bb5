#pragma once

#include <nlohmann/json.hpp>
#include <ostream>

#include "engine/result.hpp"

namespace hanrei::report {

using Json = nlohmann::ordered_json;

void add_place(Json& object, const Place& place);

// Long arrays are written an element at a time: a tree for a million steps would not fit where the trace does.
class JsonWriter {
 public:
  // `gap` stands before each element of an array.
  JsonWriter(std::ostream& out, std::string_view gap) : out_(out), gap_(gap) {}

  void write(const Json& value) { out_ << text_of(value); }
  // An object that has some members, and is to get more.
  void open(const Json& object) {
    const std::string text = text_of(object);
    out_ << std::string_view(text).substr(0, text.size() - 1);
  }
  void close() { out_ << '}'; }

  void add_key(std::string_view key) { out_ << ",\"" << key << "\":"; }
  void add_array(std::string_view key, const auto& items, const auto& write_item) {
    add_key(key);
    out_ << '[';
    for (std::size_t i = 0; i < items.size(); ++i) {
      out_ << (i > 0 ? "," : "") << gap_;
      write_item(items[i]);
    }
    out_ << ']';
  }
  void add_trace(const engine::Trace& trace);

  // A file's name need not be UTF-8.
  static std::string text_of(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

 private:
  std::ostream& out_;
  std::string_view gap_;
};

}  // namespace hanrei::report
