#pragma once

#include <ostream>

#include "engine/result.hpp"

namespace hanrei::report {

// One line on a terminal that follows a long search, and is wiped when it ends.
class ProgressLine {
 public:
  explicit ProgressLine(std::ostream& terminal) : terminal_(terminal) {}
  ~ProgressLine();

  void update(const engine::Statistics& now);

 private:
  std::ostream& terminal_;
  engine::Statistics shown_;
  bool visible_ = false;
};

}  // namespace hanrei::report
