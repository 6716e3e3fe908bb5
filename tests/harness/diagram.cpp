#include "harness/diagram.hpp"

#include <map>

#include "support/text.hpp"

namespace hanrei::testing {
namespace {

Strings transitions_of(const std::string& file, const Arguments& options = {}) {
  Arguments arguments{"export", "--to", "dot", file};
  arguments.insert(arguments.end(), options.begin(), options.end());
  const Output output = run(arguments);
  if (output.status != 0) return {output.errors};
  std::map<std::string_view, std::string> names;
  Strings found;
  for (const std::string_view line : split(output.out, '\n')) {
    const auto words = split(trim(line), ' ');
    if (!contains(line, "[label=")) continue;
    const std::string label(split(line, '"').at(1));
    if (words[1] == "->") {
      found.push_back(names[words[0]] + " " + label + " " + names[words[2]]);
    } else {
      names[words[0]] = label;
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

Strings read_sheets(const std::vector<SheetText>& sheets, const std::string& shared_strings) {
  const Scratch folder;
  write_zip(folder.path("d.xlsx"), workbook_parts(sheets, shared_strings));
  return transitions_of(folder.path("d.xlsx"));
}

Strings read_text(const std::string& name, const std::string& text, const Arguments& options) {
  const Scratch folder;
  return transitions_of(folder.write(name, text), options);
}

}  // namespace hanrei::testing
