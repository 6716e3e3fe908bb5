#include "notations/eventb/evaluation/frame.hpp"

namespace hanrei::eventb::concrete {

void Frame::look_at_budget() {
  until_check = 4096;
  budget->check();
}

std::string Frame::complaint() const {
  const std::string subject = culprit == nullptr ? "a search" : "'" + to_text(std::make_shared<Node>(*culprit)) + "'";
  if (trouble != Trouble::undefined) return subject + " is infinite, or too large to work out";
  if (culprit == nullptr) return "the event is enabled, but no values meet its actions and witnesses";
  switch (culprit->op) {
    case Op::apply: return subject + " is not well defined: the argument has no image, or has several";
    case Op::divide: return subject + " is not well defined: the divisor is 0";
    case Op::modulo: return subject + " is not well defined: an operand is negative, or the divisor is 0";
    case Op::power: return subject + " is not well defined: an operand is negative";
    default: return subject + " is not well defined: the set is empty";
  }
}

}  // namespace hanrei::eventb::concrete
