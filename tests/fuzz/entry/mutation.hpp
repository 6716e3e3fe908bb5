#pragma once

#include <string>
#include <string_view>

// Most of libFuzzer's own mutations get no further than the lexer. These keep more of an input well formed, and so
// reach the names, the types and the verifier. The input must not be empty.
namespace hanrei::fuzzing {

std::string with_tokens_changed(std::string_view text, unsigned seed);
// It keeps its length, so what a binary format counts stays true.
std::string with_byte_changed(std::string_view bytes, unsigned seed);

}  // namespace hanrei::fuzzing
