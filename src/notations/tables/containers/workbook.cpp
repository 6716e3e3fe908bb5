#include <fmt/format.h>

#include <charconv>
#include <map>

#include "notations/tables/containers/containers.hpp"
#include "notations/tables/containers/xml_archive.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using pugi::xml_node;

// Excel writes characters that XML forbids as _x000D_.
std::string unescape(std::string_view text) {
  constexpr std::size_t escape_length = 7;
  std::string result;
  for (std::size_t at = text.find("_x"); at != std::string_view::npos; at = text.find("_x")) {
    const std::string_view escape = text.substr(at, escape_length);
    std::uint32_t code = 0;
    const bool is_escape = escape.size() == escape_length && escape.ends_with('_') &&
                           std::from_chars(escape.begin() + 2, escape.end() - 1, code, 16).ptr == escape.end() - 1;
    result += text.substr(0, is_escape ? at : at + 1);
    if (is_escape) result += to_utf8(code);
    text.remove_prefix(at + (is_escape ? escape_length : 1));
  }
  return replace_all(replace_all(result.append(text), "\r\n", "\n"), "\r", "\n");
}

bool is_struck(xml_node font) {
  return !font.child("strike").empty() && font.child("strike").attribute("val").as_bool(true);
}

// People delete from a design by striking through. A run without a font of its own has the cell's.
struct RichText {
  std::string kept;
  std::string kept_in_struck_cell;
  bool has_struck_run = false;

  RichText() = default;
  explicit RichText(std::string text) : kept(std::move(text)) {}
  // Only t and r/t are text: rPh holds furigana.
  explicit RichText(xml_node item) : kept(unescape(item.child_value("t"))) {
    for (const xml_node run : item.children("r")) {
      const xml_node font = run.child("rPr");
      const std::string text = is_struck(font) ? "" : unescape(run.child_value("t"));
      has_struck_run |= is_struck(font);
      kept += text;
      if (!font.empty()) kept_in_struck_cell += text;
    }
  }
};

// As Excel shows it: 3 and not 3.0000000000000004.
std::string number_text(const char* stored) {
  const std::string_view text = trim(stored);
  double value = 0;
  if (parse_integer(text) || std::from_chars(text.begin(), text.end(), value).ec != std::errc{})
    return std::string(text);
  return fmt::format("{:.15g}", value);
}

class WorkbookReader {
 public:
  WorkbookReader(const std::filesystem::path& file, const ReadContext& context)
      : file_(file), context_(context), archive_(file, context.budget) {}

  std::vector<Sheet> read() {
    const std::string main = part_of_type(relations_of(""), "/officeDocument");
    if (main.empty()) archive_.damaged("it names no workbook part");
    const Relations relations = relations_of(main);
    if (const std::string part = part_of_type(relations, "/sharedStrings"); !part.empty()) read_strings(part);
    if (const std::string part = part_of_type(relations, "/styles"); !part.empty()) read_styles(part);
    std::vector<Sheet> sheets;
    const pugi::xml_document workbook = archive_.parse(main);
    for (const xml_node sheet : workbook.child("workbook").child("sheets").children("sheet")) {
      const std::string name = unescape(sheet.attribute("name").value());
      const auto relation = relations.find(sheet.attribute("id").value());
      if (relation == relations.end()) archive_.damaged("sheet " + quoted_text(name) + " has no content");
      if (relation->second.type.ends_with("/worksheet")) sheets.push_back(read_sheet(name, relation->second.part));
    }
    return sheets;
  }

 private:
  struct Relation {
    std::string type;
    std::string part;
  };
  using Relations = std::map<std::string, Relation>;

  Relations relations_of(const std::filesystem::path& part) {
    Relations relations;
    const pugi::xml_document document =
        archive_.parse(part.parent_path() / "_rels" / (part.filename().string() + ".rels"));
    for (const xml_node relation : document.child("Relationships").children("Relationship")) {
      const auto target = (part.parent_path() / relation.attribute("Target").value()).lexically_normal();
      relations[relation.attribute("Id").value()] = {relation.attribute("Type").value(), target.relative_path()};
    }
    return relations;
  }

  static std::string part_of_type(const Relations& relations, std::string_view type) {
    for (const auto& [id, relation] : relations) {
      if (relation.type.ends_with(type)) return relation.part;
    }
    return {};
  }

  void read_strings(const std::string& part) {
    const pugi::xml_document document = archive_.parse(part);
    for (const xml_node item : document.child("sst").children("si")) {
      context_.budget.check();
      strings_.emplace_back(item);
    }
  }

  void read_styles(const std::string& part) {
    const pugi::xml_document document = archive_.parse(part);
    std::vector<bool> struck_fonts;
    for (const xml_node font : document.child("styleSheet").child("fonts").children("font")) {
      struck_fonts.push_back(is_struck(font));
    }
    for (const xml_node style : document.child("styleSheet").child("cellXfs").children("xf")) {
      const std::size_t font = style.attribute("fontId").as_uint();
      struck_styles_.push_back(font < struck_fonts.size() && struck_fonts[font]);
    }
  }

  Sheet read_sheet(const std::string& name, const std::string& part) {
    const pugi::xml_document document = archive_.parse(part);
    const xml_node worksheet = document.child("worksheet");
    if (worksheet.child("sheetData").empty()) archive_.damaged("sheet " + quoted_text(name) + " has no cells part");
    std::vector<Sheet::Entry> entries;
    Sheet::Address address;
    for (const xml_node row : worksheet.child("sheetData").children("row")) {
      context_.budget.check();
      address = {static_cast<int>(std::min(row.attribute("r").as_uint(address.row + 1), most_rows)), 0};
      for (const xml_node cell : row.children("c")) {
        const pugi::xml_attribute stated = cell.attribute("r");
        address = stated.empty() ? Sheet::Address{address.row, address.column + 1} : parse_address(stated.value());
        if (std::string text = cell_text(cell, name, address); !text.empty())
          entries.push_back({address, std::move(text)});
      }
    }
    std::vector<Sheet::Merge> merges;
    for (const xml_node merge : worksheet.child("mergeCells").children("mergeCell")) {
      const auto corners = split(merge.attribute("ref").value(), ':');
      merges.push_back({parse_address(corners.front()), parse_address(corners.back())});
    }
    return {file_, name, std::move(entries), merges};
  }

  [[nodiscard]] Sheet::Address parse_address(std::string_view text) const {
    Sheet::Address address;
    std::size_t letters = 0;
    for (; letters < std::min<std::size_t>(text.size(), 3) && text[letters] >= 'A' && text[letters] <= 'Z'; ++letters) {
      address.column = (address.column * 26) + (text[letters] - 'A' + 1);
    }
    const auto row = parse_integer(text.substr(letters));
    if (letters == 0 || !row || *row < 1 || *row > most_rows)
      archive_.damaged(quoted_text(text) + " is no cell address");
    address.row = static_cast<int>(*row);
    return address;
  }

  std::string cell_text(xml_node cell, const std::string& sheet, Sheet::Address address) {
    const RichText value = cell_value(cell);
    // One shared string can stand in any number of cells, so this too is unpacking.
    text_size_ += value.kept.size();
    if (text_size_ > XmlArchive::most_unpacked) archive_.damaged("its cells hold too much text");
    const std::size_t style = cell.attribute("s").as_uint();
    const bool struck = style < struck_styles_.size() && struck_styles_[style];
    if (value.has_struck_run || (struck && value.kept != value.kept_in_struck_cell)) {
      context_.diagnostics.push_back({Severity::warning,
                                      {file_, 0, 0, sheet + "!" + address_text(address)},
                                      "text that is struck through is read as deleted",
                                      "struck-through"});
    }
    return struck ? value.kept_in_struck_cell : value.kept;
  }

  [[nodiscard]] RichText cell_value(xml_node cell) const {
    const std::string_view type = cell.attribute("t").value();
    const char* value = cell.child_value("v");
    if (type == "inlineStr") return RichText(cell.child("is"));
    if (*value == '\0') {
      const bool is_calculated = cell.child("f").empty() || (type == "str" && !cell.child("v").empty());
      return RichText(std::string(is_calculated ? "" : uncalculated_formula));
    }
    if (type == "b") return RichText(cell.child("v").text().as_bool() ? "true" : "false");
    if (type != "s") return RichText(type.empty() || type == "n" ? number_text(value) : unescape(value));
    const auto number = parse_integer(trim(value));
    if (!number || *number < 0 || *number >= std::ssize(strings_)) archive_.damaged("a cell's text is missing");
    return strings_[*number];
  }

  static constexpr unsigned most_rows = 1U << 20U;

  std::string file_;
  const ReadContext& context_;
  XmlArchive archive_;
  std::vector<RichText> strings_;
  std::vector<bool> struck_styles_;
  std::uint64_t text_size_ = 0;
};

}  // namespace

std::vector<Sheet> read_workbook(const std::filesystem::path& file, const ReadContext& context) {
  return WorkbookReader(file, context).read();
}

}  // namespace hanrei::tables
