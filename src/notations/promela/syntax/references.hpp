#pragma once

#include "notations/promela/syntax/reading.hpp"

namespace hanrei::promela {

Term make_term(Term::Form form, std::vector<Term> operands);
Term constant_term(Integer value);
Term binary_term(guarded::Operator op, Term left, Term right);

template <typename... Operands>
Term term_of(Term::Form form, Operands... operands) {
  std::vector<Term> all;
  (all.push_back(std::move(operands)), ...);
  return make_term(form, std::move(all));
}

// A declared name with its indices and fields, as far as they are written.
struct Reference {
  Token name;
  const Declared* declared;
  Term index;  // among the elements of the arrays that have been passed
  bool is_whole_array = false;
};

// The name has been taken.
Reference read_reference(Reading& reading, const Token& name, const Declared& declared);
// A variable, or a record. An array needs its index.
Term term_for(const Reading& reading, const Reference& reference);

}  // namespace hanrei::promela
