#include "notations/vdm/runtime/showing.hpp"

#include <algorithm>
#include <unordered_set>

#include "notations/vdm/runtime/numbers.hpp"
#include "support/unicode.hpp"

namespace hanrei::vdm::exec {
namespace {

class ValueWriter {
 public:
  ValueWriter(Values objects, bool opens_objects, std::size_t most_bytes)
      : objects_(objects), opens_objects_(opens_objects), most_bytes_(most_bytes) {}

  std::string text;

  void write(const Value& value, int depth) {
    check_depth(++depth);
    switch (value.tag()) {
      case Tag::boolean: text += value.payload() != 0 ? "true" : "false"; break;
      case Tag::character: write_characters({&value, 1}, '\''); break;
      case Tag::quote: text += '<' + quote_name(value) + '>'; break;
      case Tag::nil: text += "nil"; break;
      case Tag::undefined: text += "undefined"; break;
      case Tag::nothing: text += "()"; break;
      case Tag::object: write_object(value.payload(), depth); break;
      case Tag::token: write_list("mk_token(", value, ')', depth); break;
      case Tag::tuple: write_list("mk_(", value, ')', depth); break;
      case Tag::record: write_list("mk_" + value.cell().shape->name + '(', value, ')', depth); break;
      case Tag::set: write_list("{", value, '}', depth); break;
      case Tag::map: write_list(value.size() == 0 ? "{|->" : "{", value, '}', depth); break;
      case Tag::function: text += value.cell().shape->name; break;
      case Tag::sequence:
        if (value.size() > 0 && is_string(value)) {
          write_characters(value.items(), '"');
        } else {
          write_list("[", value, ']', depth);
        }
        break;
      default: text += number_text(value);
    }
  }

 private:
  void write_list(const std::string& opening, const Value& list, char closing, int depth) {
    text += opening;
    for (std::size_t i = 0; i < list.size() && text.size() <= most_bytes_; ++i) {
      if (i > 0) text += ", ";
      write(list[i], depth);
      if (!list.is(Tag::map)) continue;
      text += " |-> ";
      write(list.map_values()[i], depth);
    }
    text += closing;
  }

  void write_characters(Values characters, char mark) {
    static constexpr std::string_view special = "\n\t\r\f\a\x1b\\";
    text += mark;
    for (const Value& character : characters.first(std::min(characters.size(), most_bytes_))) {
      const std::string bytes = to_utf8(static_cast<char32_t>(character.payload()));
      const std::size_t escape = special.find(bytes);
      if (escape != std::string_view::npos || bytes[0] == mark) text += '\\';
      text += escape == std::string_view::npos ? bytes : std::string(1, "ntrfae\\"[escape]);
    }
    text += mark;
  }

  void write_object(std::size_t index, int depth) {
    const std::string number = '#' + std::to_string(index + 1);
    if (index >= objects_.size() || !objects_[index].is_cell()) {
      text += "object " + number;
      return;
    }
    const Value& object = objects_[index];
    const Shape& shape = *object.cell().shape;
    if (!opens_objects_ || depth > 100 || !opened_.insert(index).second) {
      text += shape.name + number;
      return;
    }
    text += shape.name + '{' + number;
    for (std::size_t i = 0; i < shape.fields.size(); ++i) {
      if (shape.fields[i].ignored) continue;
      text += ", " + shape.fields[i].name + ":=";
      write(object[i], depth);
    }
    text += '}';
  }

  Values objects_;
  bool opens_objects_;
  std::size_t most_bytes_;
  std::unordered_set<std::size_t> opened_;
};

}  // namespace

std::string show(const Value& value, Values objects) {
  constexpr std::size_t most_bytes = 256 * mebibyte;
  ValueWriter writer(objects, true, most_bytes);
  writer.write(value, 0);
  if (writer.text.size() > most_bytes) give_up("the value would take more than 256 MB to write");
  return std::move(writer.text);
}

std::string brief(const Value& value, Values objects, std::size_t most_bytes) {
  ValueWriter writer(objects, false, most_bytes);
  writer.write(value, 0);
  if (writer.text.size() <= most_bytes) return std::move(writer.text);
  while ((static_cast<unsigned char>(writer.text[most_bytes]) & 0xC0U) == 0x80U) --most_bytes;
  return writer.text.substr(0, most_bytes) + "...";
}

bool is_string(const Value& value) {
  return value.is(Tag::sequence) &&
         std::ranges::all_of(value.items(), [](const Value& item) { return item.is(Tag::character); });
}

Value make_string(std::string_view text) {
  const std::u32string characters = code_points(text);
  Value string = make_cell(Tag::sequence, characters.size());
  for (const char32_t character : characters) add_item(string.cell(), {Tag::character, std::int64_t{character}});
  return string;
}

std::string plain_text(const Value& value, Values objects) {
  if (!is_string(value)) return show(value, objects);
  std::string text;
  for (const Value& character : value.items()) text += to_utf8(static_cast<char32_t>(character.payload()));
  return text;
}

}  // namespace hanrei::vdm::exec
