#include "notations/vdm/java/layout.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::vdm::javagen {
namespace {

constexpr char mark_start = '\x01';
constexpr char mark_end = '\x02';
constexpr std::size_t line_width = 120;

bool is_taken(std::string_view name) {
  static const auto words = split(
      "abstract assert boolean break byte case catch char class const continue default do double else enum extends "
      "false "
      "final finally float for goto if implements import instanceof int interface long native new null package permits "
      "private protected public record return sealed short static strictfp super switch synchronized this throw throws "
      "transient true try var void volatile while yield "
      "clone equals finalize getClass hashCode notify notifyAll toString wait "
      "ArrayList BiFunction Boolean Character Double Function List Long Math Number Object Override String Supplier "
      "Thread "
      "Choice Compound Contract Exit History Library Main Quote Seq Snapshot Vdm VdmMap VdmObject VdmSet VdmToken "
      "Verify vdm "
      "checkInvariant comparedFields constructed copyParts invariant startThread thread",
      ' ');
  static const std::unordered_set<std::string_view> taken(words.begin(), words.end());
  std::string_view arity = name;
  return taken.contains(name) || (remove_prefix(arity, {"Tuple", "Function"}) && parse_integer(arity));
}

// Java reads \u even in a comment.
std::string harmless(std::string_view line) {
  return replace_all(replace_all(printable(line), "\\u", "\\ u"), "*/", "* /");
}

// Where to break a line that is too long: at the loosest joint that is least deep in brackets, or zero.
std::size_t best_break(std::string_view line, std::size_t room) {
  constexpr std::size_t shortest_piece = 16;
  std::size_t best = 0;
  int best_cost = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < line.size() && (i <= room || best == 0); ++i) {
    const char c = line[i];
    if (quote != 0) {
      i += c == '\\' ? 1 : 0;
      if (c == quote) quote = 0;
      continue;
    }
    if (c == '"' || c == '\'') quote = c;
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    const std::string_view rest = line.substr(i);
    const bool is_joint = rest.starts_with(" && ") || rest.starts_with(" || ") || rest.starts_with(" ? ") ||
                          rest.starts_with(" : ") || rest.starts_with(" + ");
    const bool is_step = i > 0 && ((c == '.' && line[i - 1] == ')') ||
                                   (c == ' ' && (line[i - 1] == ',' || line.substr(0, i).ends_with("->"))));
    const int cost = (2 * depth) + (is_joint ? 0 : 1);
    if (i >= shortest_piece && (is_joint || is_step) && (best == 0 || cost <= best_cost)) {
      best = i;
      best_cost = cost;
    }
  }
  return best;
}

}  // namespace

std::string java_name(std::string_view name) {
  std::string result;
  while (!name.empty()) {
    const std::string_view character = name.substr(0, first_character_length(name));
    const char32_t code = code_points(character).front();
    const bool is_numeral = is_digit(normalize(character).append(" ").front());
    const bool is_legal =
        word_character_length(name) > 0 && (!is_numeral || code < 0x80 || (code >= U'０' && code <= U'９'));
    if (result.empty() && is_numeral) result = "_";
    if (is_legal) {
      result += character;
    } else if (character != "$") {
      result += code < 0x80 ? "_" : fmt::format("_{:x}", static_cast<std::uint32_t>(code));
    }
    name.remove_prefix(character.size());
  }
  return result.empty() || result == "_" || is_taken(result) ? result + "_" + (result.empty() ? "_" : "") : result;
}

std::string capitalized(std::string name) {
  if (name[0] >= 'a' && name[0] <= 'z') name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return name;
}

std::string java_literal(std::string_view text, char mark) {
  std::string result(1, mark);
  for (const char c : text) {
    if (const std::size_t known = std::string_view("\n\t\r\\").find(c); known != std::string_view::npos) {
      result += {'\\', "ntr\\"[known]};
    } else if (static_cast<unsigned char>(c) < ' ') {
      result += fmt::format("\\{:03o}", static_cast<int>(c));
    } else {
      result.append(c == mark ? "\\" : "").push_back(c);
    }
  }
  return result + mark;
}

std::string javadoc(std::string_view comment) {
  if (comment.empty()) return "";
  if (!contains(comment, "\n")) return "/** " + harmless(comment) + " */\n";
  std::string text = "/**\n";
  for (const std::string_view line : split(comment, '\n')) text += " * " + harmless(line) + "\n";
  return text + " */\n";
}

std::string line_comment(std::string_view comment) {
  std::string text;
  if (comment.empty()) return text;
  for (const std::string_view line : split(comment, '\n')) text += "// " + harmless(line) + "\n";
  return text;
}

std::string getter(std::string_view heading, std::string_view value) {
  return fmt::format("\n@Override\npublic {} {{\nreturn {};\n}}\n", heading, value);
}

std::string origin_mark(Position position) {
  return fmt::format("{}{} {}{}", mark_start, position.file, position.line, mark_end);
}

JavaFile lay_out(std::string name, std::string_view code) {
  JavaFile file{.name = std::move(name)};
  std::size_t depth = 0;
  Position origin;
  bool wants_gap = false;
  const auto add = [&](std::size_t indent, std::string_view line) {
    file.text.append(indent, ' ').append(line).push_back('\n');
    file.origins.push_back(origin);
  };
  for (std::string_view line : split(code, '\n')) {
    if (line.starts_with(mark_start)) {
      const auto numbers = split(line.substr(1, line.find(mark_end) - 1), ' ');
      origin = {static_cast<int>(parse_integer(numbers[0]).value_or(0)),
                static_cast<int>(parse_integer(numbers[1]).value_or(0))};
      line.remove_prefix(line.find(mark_end) + 1);
    }
    if (line.empty()) {
      wants_gap = !file.text.empty() && !file.text.ends_with("{\n");
      continue;
    }
    if (std::exchange(wants_gap, false) && !line.starts_with('}')) add(0, "");
    const bool is_comment = line.starts_with('/') || line.starts_with(" *");
    if (line.starts_with('}')) --depth;
    std::size_t indent = 2 * depth;
    while (!is_comment && indent + line.size() > line_width &&
           indent + display_width(line.substr(0, 3 * line_width)) > line_width) {
      const std::size_t cut = best_break(line, line_width - std::min(indent, line_width));
      if (cut == 0) break;
      add(indent, line.substr(0, cut));
      line = trim(line.substr(cut));
      indent = (2 * depth) + 4;
    }
    add(indent, line);
    if (!is_comment && line.ends_with('{')) ++depth;
  }
  return file;
}

}  // namespace hanrei::vdm::javagen
