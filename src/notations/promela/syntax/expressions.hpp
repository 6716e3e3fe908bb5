#pragma once

#include "notations/promela/syntax/references.hpp"

namespace hanrei::promela {

// What may stand in an expression, besides what may anywhere.
struct Allowed {
  bool probes = false;  // "full" and its kin, within "&&" and "||" only
  bool run = false;
};

// Any expression, or a record; check_value() tells if it may stand where it does.
Term read_term(Reading& reading);
void check_value(const Reading& reading, const Token& start, const Term& term, Allowed allowed);
Term read_value(Reading& reading, Allowed allowed = {});
Integer read_constant(Reading& reading, std::string_view what, Interval range);

// "a, b, c" or "a(b, c)", with records spelled out.
std::vector<Term> read_arguments(Reading& reading);
// What a message is matched with.
std::vector<Term> read_patterns(Reading& reading);

// Checks that it is declared as a channel, and returns the fault of its having none.
FaultId use_channel(Reading& reading, const Token& start, const Term& channel);
// The fault of a send or a receive whose channel has another number of fields.
FaultId misfit_of(Reading& reading, const Token& start, std::size_t fields);
// Checks that it can be assigned to.
void use_as_target(Reading& reading, const Token& start, const Term& target);

}  // namespace hanrei::promela
