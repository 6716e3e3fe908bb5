#pragma once

#include "guarded/expression.hpp"

namespace hanrei::tables {

// What can go wrong in a step, besides arithmetic. The subject is what the comment says.
struct Fault {
  enum class Form : std::uint8_t {
    value,        // a variable
    index,        // a variable
    input_index,  // the first input of an array
    argument,     // an input
    full_queue,   // a machine
    impossible,
    unhandled
  };
  static constexpr std::uint32_t forms = 7;

  Form form;
  std::size_t subject = 0;

  [[nodiscard]] guarded::FaultId id() const {
    return static_cast<guarded::FaultId>(guarded::first_free_fault + (subject * forms) +
                                         static_cast<std::size_t>(form));
  }
  static Fault of(guarded::FaultId id) {
    const std::uint32_t number = static_cast<std::uint32_t>(id) - guarded::first_free_fault;
    return {static_cast<Form>(number % forms), number / forms};
  }
};

}  // namespace hanrei::tables
