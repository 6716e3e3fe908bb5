#include "report/progress_line.hpp"

#include <fmt/format.h>

#include "report/wording.hpp"
#include "support/host.hpp"
#include "support/text.hpp"

namespace hanrei::report {
namespace {
constexpr std::string_view wipe = "\r\x1b[K";
}

ProgressLine::~ProgressLine() {
  if (visible_) terminal_ << wipe << std::flush;
}

void ProgressLine::update(const engine::Statistics& now) {
  const Seconds passed = now.time - shown_.time;
  if (passed < Seconds(visible_ ? 0.25 : 0.5)) return;
  const auto rate = static_cast<std::uint64_t>(static_cast<double>(now.states - std::min(now.states, shown_.states)) /
                                               passed.count());
  terminal_ << fmt::format("{}{} states, {}/s, depth {}, {}, {}", wipe, with_commas(now.states), with_commas(rate),
                           with_commas(now.depth), show_bytes(resident_memory()), show_time(now.time))
            << std::flush;
  shown_ = now;
  visible_ = true;
}

}  // namespace hanrei::report
