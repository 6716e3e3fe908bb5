#include "support/diagnostic.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace hanrei {

InputError::InputError(Place place, const std::string& fault, const std::string& way_out)
    : faults_{{Severity::error, std::move(place), way_out.empty() ? fault : fault + "; " + way_out, {}}} {}

InputError::InputError(Diagnostics faults) : faults_(std::move(faults)) { assert(!faults_.empty()); }

void ErrorCollector::add(const InputError& error) {
  constexpr std::size_t most_errors = 20;
  for (const Diagnostic& fault : error.faults()) {
    const auto same = [&](const Diagnostic& old) { return old.place == fault.place && old.message == fault.message; };
    if (std::ranges::none_of(faults_, same)) faults_.push_back(fault);
  }
  if (faults_.size() >= most_errors) throw_if_any();
}

void ErrorCollector::throw_if_any() const {
  if (!faults_.empty()) throw InputError(faults_);
}

}  // namespace hanrei
