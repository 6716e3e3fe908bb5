#include "csp/oracle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

namespace hanrei::testing {

// 0 STOP, 1 SKIP, w terminated, X call, > prefix, \ hiding, r renaming, [ external, ~ internal, ; sequential,
// / interrupt, t timeout, x exception, | parallel, A alphabetised (left, a space, right), L linked.
struct CspOracle::Node {
  char op;
  std::string events;
  Term left;
  Term right;
};

namespace {

constexpr char silent = '-';
constexpr char ends = '.';
constexpr std::string_view visible_events = "abcd.";

bool has(std::string_view events, char event) { return events.find(event) != std::string_view::npos; }
std::string set_text(std::string_view events) { return fmt::format("{{{}}}", fmt::join(events, ", ")); }

bool allows(const CspOracle::Node& parallel, int side, char event) {
  const std::size_t space = parallel.events.find(' ');
  return parallel.op != 'A' ||
         has(side == 0 ? parallel.events.substr(0, space) : parallel.events.substr(space + 1), event);
}

bool is_shared(const CspOracle::Node& parallel, int side, char event) {
  if (parallel.op == 'A') return allows(parallel, 0, event) && allows(parallel, 1, event);
  return parallel.op == 'L' ? event == parallel.events[side] : has(parallel.events, event);
}

}  // namespace

CspOracle::CspOracle(unsigned seed) : random_(seed), declarations_("channel a, b, c, d\n") {
  for (int i = 0; i < 3; ++i) declarations_ += fmt::format("X{} = {}\n", i, text(bodies_.emplace_back(random_body(3))));
}

CspOracle::~CspOracle() = default;

std::string CspOracle::declarations() const { return declarations_; }

CspOracle::Term CspOracle::make(char op, const std::string& events, Term left, Term right) {
  auto& node = nodes_[{op, events, left, right}];
  if (!node) node = std::make_unique<Node>(Node{op, events, left, right});
  return node.get();
}

std::string CspOracle::random_events() {
  std::string events;
  std::ranges::copy_if(std::string_view("abcd"), std::back_inserter(events), [&](char) { return random_() % 5 < 2; });
  return events;
}

CspOracle::Term CspOracle::random_body(int depth) {
  const std::string event(1, "abcd"[random_() % 4]);
  const unsigned pick = random_() % 10;
  if (depth == 0 || pick < 3) return pick == 0 ? make('1') : make('>', event, make('X', std::to_string(random_() % 3)));
  const Term left = random_body(depth - 1);
  return pick < 6 ? make('>', event, left) : make(pick < 9 ? '[' : '~', "", left, random_body(depth - 1));
}

CspOracle::Term CspOracle::random_term(int depth) {
  if (depth == 0)
    return random_() % 2 == 0 ? random_body(1) : make("01XX"[random_() % 4], std::to_string(random_() % 3));
  const char op = ">\\\\r[~;/tx||AL"[random_() % 14];
  const Term left = random_term(depth - 1);
  std::string events = random_events();
  if (op == 'A') events += " " + random_events();
  if (has(">rL", op)) events = {"abcd"[random_() % 4], "abcd"[random_() % 4], "abcd"[random_() % 4]};
  return make(op, events, left, has(">\\r", op) ? nullptr : random_term(static_cast<int>(random_() % depth)));
}

CspOracle::Term CspOracle::small_term(int depth) {
  constexpr std::size_t most_states = 40;
  std::vector<Term> states{random_term(depth)};
  for (std::size_t next = 0; next < states.size(); ++next) {
    if (states.size() > most_states) return small_term(depth);
    for (const auto& [event, target] : moves(states[next])) {
      if (std::ranges::count(states, target) == 0) states.push_back(target);
    }
  }
  return states[0];
}

std::string CspOracle::text(Term term, const std::string& function) {
  const auto& [op, events, left, right] = *term;
  if (left == nullptr) return op == '0' ? "STOP" : op == '1' ? "SKIP" : "X" + events;
  const std::string open = (random_() % 2 == 0 ? function : "") + "(";
  const std::string first = text(left, function);
  if (op == '>') return fmt::format("{}{} -> {})", open, events[0], first);
  if (op == '\\') return fmt::format("{}{} \\ {})", open, first, set_text(events));
  if (op == 'r') return fmt::format("{0}{1} [[{2} <- {3}, {2} <- {4}]])", open, first, events[0], events[1], events[2]);
  const std::size_t space = events.find(' ');
  const std::string mark =
      op == 'A'   ? "[" + set_text(events.substr(0, space)) + " || " + set_text(events.substr(space + 1)) + "]"
      : op == 'L' ? fmt::format("[{} <-> {}]", events[0], events[1])
      : has("x|", op)
          ? "[|" + set_text(events) + (op == 'x' ? "|>" : "|]")
          : std::map<char, std::string>{{'[', "[]"}, {'~', "|~|"}, {';', ";"}, {'/', "/\\"}, {'t', "[>"}}[op];
  return fmt::format("{}{} {} {})", open, first, mark, text(right, function));
}

const CspOracle::Moves& CspOracle::moves(Term term) {
  if (const auto known = moves_.find(term); known != moves_.end()) return known->second;
  const auto& [op, events, left, right] = *term;
  Moves all;
  if (op == '1') all = {{ends, make('w')}};
  if (op == 'X') all = moves(bodies_[events[0] - '0']);
  if (op == '>') all = {{events[0], left}};
  if (op == '~') all = {{silent, left}, {silent, right}};
  if (has("[;/tx", op)) all = binary_moves(term);
  if (has("|AL", op)) all = parallel_moves(term);
  for (const auto& [event, target] : has("\\r", op) ? moves(left) : Moves()) {
    const Term next = event == ends ? target : make(op, events, target);
    if (op == 'r' && event == events[0]) {
      all.insert(all.end(), {{events[1], next}, {events[2], next}});
    } else {
      all.emplace_back(op == '\\' && has(events, event) ? silent : event, next);
    }
  }
  return moves_[term] = all;
}

CspOracle::Moves CspOracle::binary_moves(Term term) {
  const auto& [op, events, left, right] = *term;
  Moves all;
  for (const auto& [event, target] : moves(left)) {
    if (op == ';' && event == ends) {
      all.emplace_back(silent, right);
    } else if (op == 'x' && has(events, event)) {
      all.emplace_back(event, right);
    } else {
      all.emplace_back(event,
                       event == ends || (has("[t", op) && event != silent) ? target : make(op, events, target, right));
    }
  }
  if (op == 't') all.emplace_back(silent, right);
  for (const auto& [event, target] : has("[/", op) ? moves(right) : Moves())
    all.emplace_back(event, event == silent ? make(op, events, left, target) : target);
  return all;
}

CspOracle::Moves CspOracle::parallel_moves(Term term) {
  const char op = term->op;
  const std::string& events = term->events;
  if (term->left->op == 'w' && term->right->op == 'w') return {{ends, term->left}};
  Moves all;
  for (const int side : {0, 1}) {
    for (const auto& [event, target] : moves(side == 0 ? term->left : term->right)) {
      std::array operands{term->left, term->right};
      operands[side] = target;
      const Term next = make(op, events, operands[0], operands[1]);
      if (event == silent || event == ends) {
        all.emplace_back(silent, next);
      } else if (allows(*term, side, event) && !is_shared(*term, side, event)) {
        all.emplace_back(event, next);
      }
    }
  }
  for (const auto& [ours, left] : moves(term->left)) {
    for (const auto& [theirs, right] : moves(term->right)) {
      if (is_shared(*term, 0, ours) && is_shared(*term, 1, theirs) && (op == 'L' || ours == theirs))
        all.emplace_back(op == 'L' ? silent : ours, make(op, events, left, right));
    }
  }
  return all;
}

CspOracle::States CspOracle::closure(States states) {
  for (std::vector<Term> open(states.begin(), states.end()); !open.empty();) {
    const Term state = open.back();
    open.pop_back();
    for (const auto& [event, target] : moves(state)) {
      if (event == silent && states.insert(target).second) open.push_back(target);
    }
  }
  return states;
}

CspOracle::States CspOracle::after(const States& states, char event) {
  States targets;
  for (const Term state : states) {
    for (const auto& [label, target] : moves(state)) {
      if (label == event) targets.insert(target);
    }
  }
  return closure(targets);
}

// Only states with a tau to one that is left are kept.
bool CspOracle::diverges(const States& states) {
  States left = states;
  const auto is_stuck = [&](Term state) {
    return std::ranges::none_of(moves(state),
                                [&](const auto& move) { return move.first == silent && left.contains(move.second); });
  };
  while (std::erase_if(left, is_stuck) > 0) {
  }
  return !left.empty();
}

std::set<std::set<char>> CspOracle::acceptances(const States& states) {
  std::set<std::set<char>> all;
  for (const Term state : states) {
    std::set<char> offered;
    for (const auto& move : moves(state)) offered.insert(move.first);
    if (offered.contains(ends)) all.insert({ends});
    if (!offered.contains(silent)) all.insert(offered);
  }
  return all;
}

// `is_fine` gives nothing where the trace's extensions need no look.
template <typename Test>
bool CspOracle::after_every_trace(Term specification, Term implementation, const Test& is_fine) {
  std::set<std::pair<States, States>> seen;
  for (std::vector<std::pair<States, States>> open{{closure({specification}), closure({implementation})}};
       !open.empty();) {
    const auto [ours, theirs] = open.back();
    open.pop_back();
    if (theirs.empty() || !seen.emplace(ours, theirs).second) continue;
    const std::optional<bool> answer = is_fine(ours, theirs);
    if (answer == false) return false;
    for (const char event : answer ? visible_events : "") open.emplace_back(after(ours, event), after(theirs, event));
  }
  return true;
}

bool CspOracle::refines(Term specification, Term implementation, const std::string& model) {
  return after_every_trace(
      specification, implementation, [&](const States& ours, const States& theirs) -> std::optional<bool> {
        if (model == "FD" && diverges(ours)) return std::nullopt;
        if (ours.empty() || (model == "FD" && diverges(theirs))) return false;
        const auto allowed = acceptances(ours);
        return model == "T" || std::ranges::all_of(acceptances(theirs), [&](const std::set<char>& offered) {
                 return std::ranges::any_of(
                     allowed, [&](const std::set<char>& least) { return std::ranges::includes(offered, least); });
               });
      });
}

bool CspOracle::is_divergence_free(Term term) {
  return after_every_trace(term, term, [&](const States& states, const States&) { return !diverges(states); });
}

bool CspOracle::is_deadlock_free(Term term, const std::string& model) {
  return (model == "F" || is_divergence_free(term)) &&
         after_every_trace(term, term, [&](const States& states, const States&) {
           return std::ranges::none_of(states, [&](Term state) { return state->op != 'w' && moves(state).empty(); });
         });
}

bool CspOracle::is_deterministic(Term term, const std::string& model) {
  return (model == "F" || is_divergence_free(term)) &&
         after_every_trace(term, term, [&](const States& states, const States&) {
           return std::ranges::all_of(acceptances(states), [&](const std::set<char>& offered) {
             return std::ranges::all_of(
                 visible_events, [&](char event) { return offered.contains(event) || after(states, event).empty(); });
           });
         });
}

}  // namespace hanrei::testing
