#pragma once

#include <string_view>

namespace hanrei::report {

// The files of report/page, as cmake/Page.cmake bundles them.
extern const std::string_view page_frame;  // a format string
extern const std::string_view page_style;
extern const std::string_view page_script;
extern const std::string_view page_licences;

}  // namespace hanrei::report
