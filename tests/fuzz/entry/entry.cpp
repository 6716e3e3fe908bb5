// What libFuzzer calls. HANREI_FUZZ_TARGET names the target.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "fuzz/entry/mutation.hpp"
#include "fuzz/targets.hpp"

namespace {

using hanrei::fuzzing::Target;

const Target& chosen_target() {
  const char* name = std::getenv("HANREI_FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe): nothing sets a variable
  const auto all = hanrei::fuzzing::targets();
  const auto found = std::ranges::find(all, name == nullptr ? "" : name, &Target::name);
  if (found != all.end()) return *found;
  std::cerr << "HANREI_FUZZ_TARGET must name a target of tests/fuzz/targets.cpp\n";
  std::_Exit(2);
}

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Target& target = chosen_target();
  // An input that only uses up its time is not worth mutating.
  return target.feed(text_of(data, size), hanrei::Seconds(0.5)) == hanrei::fuzzing::Ending::limited ? -1 : 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  const bool is_text = !text_of(data, size).starts_with("\xCA\xFE");
  if (size == 0 || seed % 3 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::string mutant = is_text ? hanrei::fuzzing::with_tokens_changed(text_of(data, size), seed)
                                     : hanrei::fuzzing::with_byte_changed(text_of(data, size), seed);
  std::copy_n(mutant.begin(), std::min(mutant.size(), room), data);
  return std::min(mutant.size(), room);
}
}
// NOLINTEND(readability-identifier-naming)
