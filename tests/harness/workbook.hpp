#pragma once

#include <map>
#include <string>
#include <vector>

namespace hanrei::testing {

// Rows start at A1, with "|" between cells. A cell that starts with "<" is the XML after `<c r="A1" `, without the
// first "<"; any other is inline text.
struct SheetText {
  std::string name;
  std::vector<std::string> rows;
  std::vector<std::string> merges;
};

using Parts = std::map<std::string, std::string>;

// Style 1 is struck through. `shared_strings` is the XML inside <sst>.
Parts workbook_parts(const std::vector<SheetText>& sheets, const std::string& shared_strings = "");
void write_zip(const std::string& file, const Parts& parts);

}  // namespace hanrei::testing
