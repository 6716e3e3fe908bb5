#pragma once

#include "notations/java/code/code_base.hpp"

namespace hanrei::conformance {

using java::Instruction;
using java::MemberName;
using java::Op;
using java::code::Class;
using java::code::CodeBase;
using java::code::Field;
using java::code::is_call;
using java::code::is_return;
using java::code::Method;
using java::code::source_line;

}  // namespace hanrei::conformance
