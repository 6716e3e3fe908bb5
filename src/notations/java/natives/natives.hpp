#pragma once

#include "notations/java/machine/native.hpp"

namespace hanrei::java {

// All that the JDK needs written in C++.
const Natives& jdk_natives();

void add_language(Natives& natives);
void add_system(Natives& natives);
void add_mirrors(Natives& natives);
void add_threads(Natives& natives);
void add_locks(Natives& natives);
void add_library_actions(Natives& natives);
void add_memory(Natives& natives);
void add_choices(Natives& natives);
void add_reflection(Natives& natives);

// The innermost frames of the user's code at the time when a throwable was made.
std::vector<Site> sites_of(Machine& vm, Ref throwable, std::size_t most);
bool is_interrupted(Machine& vm);

}  // namespace hanrei::java
