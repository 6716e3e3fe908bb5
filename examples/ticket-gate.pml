/* A ticket gate and two travellers. The lock is taken in two steps, so both can get through at once. */
#define TRAVELLERS 2

bool locked
byte inside

active [TRAVELLERS] proctype traveller() {
  do
  :: !locked ->
#ifdef FIXED
     atomic { !locked -> locked = true }
#else
     locked = true
#endif
     inside++
     assert(inside == 1)
     inside--
     locked = false
  od
}

ltl opens_again { [] (locked -> <> !locked) }
