"""Promela models for the benchmark, each with the table size and the depth that SPIN needs for it."""

from dataclasses import dataclass


@dataclass
class Model:
    text: str
    pan_flags: str
    formula: str | None = None
    fair: bool = False


def ticket_lock(clients: int, tickets: int) -> str:
    """Shared variables only, so the order of steps always matters."""
    return f"""
byte next, serving, inside, done[{clients}]
active [{clients}] proctype client() {{
  byte mine
  do
  :: atomic {{ mine = next; next = (next + 1) % {tickets} }}
wait: serving == mine
     inside++
work: assert(inside == 1)
     done[_pid] = (done[_pid] + 1) % 3
     assert(done[_pid] < 3)
     inside--
     serving = (serving + 1) % {tickets}
  od
}}
ltl served {{ [] (client[0]@wait -> <> client[0]@work) }}
ltl busy {{ [] <> (inside == 1) }}
"""


def sliding_window(window: int, capacity: int) -> str:
    """Go-back-N over channels that lose messages."""
    return f"""
#define SEQ {window + 1}
chan data = [{capacity}] of {{ byte, bit }}
chan acks = [{capacity}] of {{ byte }}
bit sent[SEQ]
active proctype sender() {{
  byte base, ahead, fresh, n
  do
  :: ahead < {window} ->
     n = (base + ahead) % SEQ
     if
     :: ahead == fresh -> if :: sent[n] = 0 :: sent[n] = 1 fi; fresh++
     :: else
     fi
     if :: data!n,sent[n] :: skip fi
     ahead++
  :: acks?n ->
     n = (n + SEQ - base) % SEQ
     if :: n <= fresh -> base = (base + n) % SEQ; fresh = fresh - n; ahead = 0 :: else fi
  :: ahead > 0 -> ahead = 0
  od
}}
active proctype receiver() {{
  byte expected, n; bit value
  do
  :: data?n,value ->
     if :: n == expected -> assert(value == sent[n]); expected = (expected + 1) % SEQ :: else fi
     if :: acks!expected :: skip fi
  od
}}
"""


def job_farm(clients: int, workers: int) -> str:
    """Processes that are started by `run`, and channels that are sent through channels."""
    return f"""
chan jobs = [2] of {{ chan, byte }}
byte pending
proctype worker() {{
  chan back; byte job
end: do :: jobs?back,job -> job = job * job; back!job; pending-- od
}}
proctype client() {{
  chan reply = [1] of {{ byte }}; byte job, result
  do :: select(job : 1 .. 2); pending++; jobs!reply,job; reply?result; assert(result == job * job) od
}}
init {{
  byte i
  atomic {{ for (i : 1 .. {workers}) {{ run worker() }}; for (i : 1 .. {clients}) {{ run client() }} }}
}}
"""


MODELS = {
    "ticket-lock": Model(ticket_lock(5, 8), "-w24 -m3000000"),
    "sliding-window": Model(sliding_window(2, 3), "-w24 -m3000000"),
    "job-farm": Model(job_farm(3, 2), "-w24 -m3000000"),
    "ticket-lock-busy": Model(ticket_lock(5, 5), "-w23 -m3000000", "busy"),
    "ticket-lock-served": Model(ticket_lock(5, 5), "-w23 -m3000000", "served", fair=True),
}
