#ifndef N
#define N 2
#endif
byte n;
active proctype Tank() {
  do
  :: n < 3 -> n++
  :: n = 0
  od
}
ltl low { [] (n < N) }
