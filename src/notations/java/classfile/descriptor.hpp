#pragma once

#include <string>
#include <string_view>
#include <vector>

// Types and texts as a class file spells them: "I", "[Ljava/lang/String;", "(IJ)V".
namespace hanrei::java {

bool is_field_descriptor(std::string_view text);
bool is_method_descriptor(std::string_view text);

// The rest take well-formed descriptors.
std::vector<std::string_view> parameters_of(std::string_view method);
std::string_view result_of(std::string_view method);
// The letter of a primitive or of void; 'L' for every reference.
inline char kind_of(std::string_view type) { return type.front() == '[' ? 'L' : type.front(); }
// A long or a double takes two slots of a frame.
inline unsigned slots_of(char kind) { return kind == 'V' ? 0 : kind == 'J' || kind == 'D' ? 2 : 1; }
unsigned parameter_slots(std::string_view method);

// "java.lang.String" for "java/lang/String".
std::string dotted(std::string_view class_name);
std::string slashed(std::string_view class_name);
// As in source code, without the package: "Map.Entry[]".
std::string source_name(std::string_view type);

// From UTF-8, modified or not. What is malformed becomes U+FFFD.
std::u16string utf16_of(std::string_view text);
std::string modified_utf8(std::string_view text);
std::string utf8_of(std::u16string_view text);

}  // namespace hanrei::java
