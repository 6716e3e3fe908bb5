#pragma once

#include "notations/vdm/java/java.hpp"

// Java as text: names, literals, comments and lines.
namespace hanrei::vdm::javagen {

// A legal name that neither Java nor the runtime has a use for.
std::string java_name(std::string_view name);
std::string capitalized(std::string name);
std::string java_literal(std::string_view text, char mark = '"');
// Lines that end in "\n", or nothing for an empty comment.
std::string javadoc(std::string_view comment);
std::string line_comment(std::string_view comment);

// A public method that overrides another and only returns a value.
std::string getter(std::string_view heading, std::string_view value);

// What a line starts with to say where it comes from.
std::string origin_mark(Position position);
// Indents by braces, breaks long lines, and takes the marks out.
JavaFile lay_out(std::string name, std::string_view code);

}  // namespace hanrei::vdm::javagen
