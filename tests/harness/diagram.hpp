#pragma once

#include "harness/command.hpp"
#include "harness/workbook.hpp"

namespace hanrei::testing {

// The transitions of a design as sorted "From event [guard] / actions To", read back from its diagram; or the errors.
Strings read_sheets(const std::vector<SheetText>& sheets, const std::string& shared_strings = "");
Strings read_text(const std::string& name, const std::string& text, const Arguments& options = {});

}  // namespace hanrei::testing
