#pragma once

#include "bridges/conformance/code/code_base.hpp"
#include "bridges/conformance/weaving/weave.hpp"
#include "notations/java/classfile/class_writer.hpp"

// The pieces of bytecode that the glue is made of.
namespace hanrei::conformance {

using java::ClassWriter;
using java::CodeWriter;

inline constexpr std::string_view glue_name = "hanrei/Glue";
inline constexpr std::string_view monitor_name = "hanrei/Monitor";
inline constexpr std::string_view any_object = "Ljava/lang/Object;";
inline constexpr MemberName monitor_call{monitor_name, "call", "(IJLjava/lang/Object;)J"};
inline constexpr std::uint16_t public_static = java::flag::is_public | java::flag::is_static;
inline constexpr unsigned ample_locals = 256;

void call_glue(CodeWriter& out, std::string_view name, std::string_view descriptor);
void set_quiet(CodeWriter& out, bool is_quiet);

// These two leave the reply on the stack, as an int. The second takes the int that it tells off the stack.
void ask_monitor(CodeWriter& out, Signal signal, std::int64_t number = 0);
void tell_int(CodeWriter& out, Signal signal, std::int32_t lower_half = -1);
void tell_monitor(CodeWriter& out, Signal signal, std::int64_t number = 0);
// These two take what they tell off the stack.
void tell_text(CodeWriter& out, Signal signal);
void send_top(CodeWriter& out, std::string_view type);

// Replaces an object by the name of its class.
void name_class(CodeWriter& out);
void push_value(CodeWriter& out, const JavaValue& value, std::string_view type);
// With the receiver, if there is one.
void load_arguments(CodeWriter& out, const Method& method);
std::string stub_descriptor(const Method& method);
// The body, and then what to do with anything that it throws.
void guarded_by(CodeWriter& out, const std::function<void()>& body, const std::function<void()>& on_throw);

void write_call(CodeWriter& out, const Method& method);

}  // namespace hanrei::conformance
