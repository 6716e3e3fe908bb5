#include "harness/workbook.hpp"

#include <fmt/format.h>
#include <zip.h>

#include "notations/tables/containers/sheet.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

std::string relation(std::string_view id, std::string_view type, std::string_view target) {
  return fmt::format(
      R"(<Relationship Id="{}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}" Target="{}"/>)",
      id, type, target);
}

std::string sheet_xml(const SheetText& sheet) {
  std::string xml = "<worksheet><sheetData>";
  tables::Sheet::Address address;
  for (const std::string& row : sheet.rows) {
    address = {address.row + 1, 0};
    xml += fmt::format(R"(<row r="{}">)", address.row);
    for (const std::string_view cell : split(row, '|')) {
      ++address.column;
      const std::string text = replace_all(replace_all(cell, "&", "&amp;"), "<", "&lt;");
      xml += fmt::format(
          R"(<c r="{}" {}</c>)", address_text(address),
          cell.starts_with('<') ? std::string(cell.substr(1)) : R"(t="inlineStr"><is><t>)" + text + "</t></is>");
    }
    xml += "</row>";
  }
  xml += "</sheetData><mergeCells>";
  for (const std::string& merge : sheet.merges) xml += fmt::format(R"(<mergeCell ref="{}"/>)", merge);
  return xml + "</mergeCells></worksheet>";
}

}  // namespace

Parts workbook_parts(const std::vector<SheetText>& sheets, const std::string& shared_strings) {
  Parts parts{
      {"_rels/.rels", "<Relationships>" + relation("w", "officeDocument", "xl/workbook.xml") + "</Relationships>"},
      {"xl/strings.xml", "<sst>" + shared_strings + "</sst>"},
      {"xl/styles.xml",
       R"(<styleSheet><fonts><font/><font><strike/></font></fonts><cellXfs><xf fontId="0"/><xf fontId="1"/></cellXfs></styleSheet>)"}};
  std::string relations = relation("t", "sharedStrings", "strings.xml") + relation("s", "styles", "/xl/styles.xml");
  std::string list;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    relations += relation(std::to_string(i), "worksheet", fmt::format("sheet{}.xml", i));
    list += fmt::format(R"(<x:sheet name="{}" r:id="{}"/>)", sheets[i].name, i);
    parts[fmt::format("xl/sheet{}.xml", i)] = sheet_xml(sheets[i]);
  }
  parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + relations + "</Relationships>";
  parts["xl/workbook.xml"] = "<x:workbook><x:sheets>" + list + "</x:sheets></x:workbook>";
  return parts;
}

void write_zip(const std::string& file, const Parts& parts) {
  zip_t* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, content] : parts) {
    const zip_int64_t index =
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1);
  }
  zip_close(archive);
}

}  // namespace hanrei::testing
