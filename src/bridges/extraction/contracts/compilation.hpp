#pragma once

#include "bridges/extraction/contracts/extracted.hpp"

namespace hanrei::contracts {

enum class Privacy : std::uint8_t { kept, lifted };

// Compiles more sources against the user's classes, of which one may replace some. If privacy is lifted, they can name
// every class and field. Throws InputError with javac's errors.
std::shared_ptr<const java::Program> compile_beside(const CodeBase& code, const java::Inputs& inputs,
                                                    std::vector<java::SourceFile> sources, Privacy privacy,
                                                    const Budget& budget);

}  // namespace hanrei::contracts
