#pragma once

#include <functional>

#include "cli/commands.hpp"

namespace hanrei::cli {

// The lines of the console's input. On a terminal they can be edited, recalled, and completed with Tab.
class LineReader {
 public:
  // The whole lines that a beginning might become.
  using Completer = std::function<std::vector<std::string>(const std::string&)>;

  LineReader(const Console& console, Completer completer);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  // Nothing at the end of the input.
  std::optional<std::string> read(std::string prompt);

 private:
  struct Editor;

  const Console& console_;
  std::unique_ptr<Editor> editor_;
};

}  // namespace hanrei::cli
