#include "harness/random_promela.hpp"

#include <fmt/format.h>

#include <array>
#include <random>
#include <vector>

namespace hanrei::testing {
namespace {

// Draws are made one at a time, since the order in which arguments are worked out differs between compilers.
class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed) {
    processes_ = 2 + below(2);
    sharing_ = pick({5, 15, 40});
    messaging_ = pick({0, 25, 45});
    has_rendezvous_ = chance(45);
    has_priorities_ = !has_rendezvous_ && chance(10);
    has_oddities_ = chance(40);
    has_init_ = chance(35);
    has_lock_ = chance(30);
  }

  std::string model() {
    std::string text =
        "#ifdef QUIET\n#define check(e) printf(\"\")\n#else\n#define check(e) assert(e)\n#endif\n"
        "mtype = { ping, pong }\nbyte g0, g1 = 1, a[3]\nbit flag\nshort written, rare\nint wide[2] = 2000000000\n";
    for (unsigned i = 0; i < processes_; ++i) {
      is_rendezvous_.push_back(has_rendezvous_ && chance(65));
      text += fmt::format("chan c{} = [{}] of {{ mtype, byte }}\n", i, is_rendezvous_.back() ? 0 : 1 + below(2));
    }
    for (self_ = 0; self_ < processes_; ++self_) text += proctype();
    if (has_init_) text += init();
    if (has_lock_) text += lock();
    for (int i = 0; i < 3; ++i) text += fmt::format("ltl p{} {{ {} }}\n", i, formula(1 + below(2)));
    return text + claim();
  }

 private:
  enum class Within : std::uint8_t { nothing, atomic, d_step };

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool chance(unsigned percent) { return below(100) < percent; }
  template <typename T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  // Each "$" and a letter is replaced by a fresh draw.
  std::string fill(std::string_view form) {
    std::string text;
    for (std::size_t i = 0; i < form.size(); ++i) text += form[i] == '$' ? part(form[++i]) : std::string(1, form[i]);
    return text;
  }

  std::string part(char kind) {
    switch (kind) {
      case 'n': return std::to_string(below(3));
      case 'm': return pick({"ping", "pong"});
      case 'l': return pick({"x", "y"});
      case 'v': return fill(chance(sharing_) ? pick({"g0", "g1", "a[$l]", "a[$n]"}) : "$l");
      case 'e': return fill(pick({"$n", "$v", "($v + 1) % 3", "($v + $v) % 3", "($c -> $n : $v)"}));
      case 'c':
        if (has_lock_ && chance(15)) return pick({"rare > 8", "rare < 30", "rare != 14 && wide[1] > wide[0] - 1"});
        return fill(pick({"$v == $n", "$v != $n", "$v < 2", "$v <= $v", "($v == $n || $v > 0)"}));
      default: return formula(0);
    }
  }

  // Mostly each channel has one sender and one receiver, which is what the reduction looks for.
  std::string message(Within within) {
    const bool sends = chance(50);
    const unsigned number = chance(85) ? (self_ + (sends ? 1 : 0)) % processes_ : below(processes_);
    const bool is_given = has_init_ && number == (self_ + 1) % processes_;
    const std::string channel = is_given ? "out" : fmt::format("c{}", number);
    if (is_rendezvous_[number] && within == Within::d_step) return fill("$v = $e");
    if (!is_rendezvous_[number] && has_oddities_ && chance(25)) {
      if (chance(50)) return fmt::format("{}({})", pick({"nempty", "empty", "nfull", "full"}), channel);
      return channel + fill(pick({"!!$m,$e", "??$m,$l", "?<_,$l>", "?[$m,_]", "??[_,$n]"}));
    }
    return channel + fill(sends ? "!$m,$e" : pick({"?_,$v", "?_,$l", "?$m,$l", "?_,_", "?_,eval($l)"}));
  }

  std::string guard(Within within) {
    if (chance(messaging_)) return message(within);
    if (has_oddities_ && within != Within::d_step && chance(8)) return pick({"timeout", "_nr_pr > 0", "true"});
    return chance(70) ? fill("$c") : action();
  }

  std::string action() {
    if (has_priorities_ && chance(10)) return fill("_priority = 1 + $n");
    if (chance(sharing_ / 2)) return fill(pick({"flag = !flag", "written = $e"}));
    return fill(pick({"$v = $e", "$v = $e", "$v = $e", "$l = ($l + 1) % 3", "check($c)", "printf(\"%d\", $v)"}));
  }

  std::string sequence(unsigned depth, Within within, bool in_loop) {
    std::string text;
    for (unsigned count = 1 + below(depth == 0 ? 2 : 3); count > 0; --count)
      text += statement(depth, within, in_loop) + ";\n";
    return text;
  }

  std::string options(unsigned depth, Within within, bool in_loop) {
    std::string text;
    for (unsigned count = 1 + below(2); count > 0; --count) {
      const bool is_atomic = within == Within::nothing && chance(25);
      text += is_atomic ? ":: atomic { " : ":: ";
      text += guard(within) + " ->\n";
      text += sequence(depth - 1, is_atomic ? Within::atomic : within, in_loop);
      text += is_atomic ? "}\n" : "";
    }
    if (within == Within::d_step || chance(45)) text += ":: else ->\n" + sequence(0, within, in_loop);
    return text;
  }

  std::string statement(unsigned depth, Within within, bool in_loop) {
    if (depth == 0 || chance(50)) {
      if (within == Within::d_step) return action();
      return chance(messaging_) ? message(within) : chance(10) ? guard(within) : action();
    }
    const unsigned kind = below(within == Within::nothing ? 8 : 4);
    if (kind < 3)
      return "if\n" + options(depth, within, in_loop) +
             (in_loop && within != Within::d_step && chance(30) ? ":: break\nfi" : "fi");
    if (kind == 3) {
      const std::string counter = fmt::format("i{}", depth);
      return fmt::format("for ({} : 0 .. 1) {{\n{}}}", counter, sequence(depth - 1, within, false));
    }
    if (kind == 4) return "do\n" + options(depth, within, true) + fill(":: $c -> break\nod");
    const Within inner = kind == 5 ? Within::d_step : kind == 7 && has_oddities_ ? within : Within::atomic;
    std::string body = guard(inner) + ";\n";
    body += sequence(depth - 1, inner, in_loop && inner != Within::d_step);
    // SPIN cannot break out of a loop straight into a d_step.
    if (inner != within) return fmt::format("{} {{\n{}}}", kind == 5 ? "printf(\"\");\nd_step" : "atomic", body);
    const std::string escape = chance(messaging_) ? message(within) : fill("$c");
    return fmt::format("{{\n{}}} unless {{ {};\n{} }}", body, escape, action());
  }

  std::string proctype() {
    std::string text =
        fmt::format("{}proctype q{}({})", has_init_ ? "" : "active ", self_, has_init_ ? "chan out" : "");
    if (has_priorities_ && !has_init_) text += fill(" priority 1$n");
    if (has_oddities_ && chance(10)) text += fill(" provided (g0 != 2 || g1 == $n)");
    text += " {\nbyte x, y = 1, i1, i2;\n";
    text += sequence(1, Within::nothing, false);
    text += chance(50) ? "end: " : "";
    if (chance(55)) return text + "here: do\n" + options(2, Within::nothing, true) + "od\n}\n";
    text += "here: " + guard(Within::nothing) + ";\n";
    text += sequence(2, Within::nothing, false);
    return text + (chance(30) ? fill("if\n:: $c -> goto here\n:: else\nfi\n}\n") : "}\n");
  }

  std::string init() {
    std::string runs = chance(50) ? fill("g0 = $n;\n") : "";
    for (unsigned i = 0; i < processes_; ++i) runs += fmt::format("run q{}(c{});\n", i, (i + 1) % processes_);
    return fmt::format("init {{\n{}{{\n{}}}\n}}\n", chance(70) ? "atomic " : "", runs);
  }

  // Random runs do not open it, so what lies behind it outgrows the sizes that were guessed from them.
  std::string lock() {
    const std::string loot = pick({"rare = k", "rare = k + 300", "rare = -k", "run late(k)", "c0!ping,1; c0!pong,1"});
    return fmt::format(
        "proctype late(byte v) {{ rare = v }}\n"
        "active proctype lock() {{\nbyte k;\nwide[0]++;\n"
        "atomic {{ do :: k < 14 -> if :: k++ :: k = 99 :: k = 99 fi :: else -> break od; skip }};\n"
        "end: k == 14;\nend2: {}\n}}\n",
        loot);
  }

  // It may well count steps.
  std::string claim() {
    const auto name = [](unsigned state) { return std::array{"s0", "s1", "accept_s2", "done"}[state]; };
    std::string text = "never p3 {\n";
    for (unsigned state = 0; state < 3; ++state) {
      text += fmt::format("{}: if\n", name(state));
      for (unsigned count = 1 + below(2); count > 0; --count) {
        const std::string condition = fill(pick({"$p", "!($p)", "true"}));
        text += fmt::format(":: {} -> goto {}\n", condition, name(below(state == 0 || chance(80) ? 3 : 4)));
      }
      text += "fi;\n";
    }
    return text + "done: skip\n}\n";
  }

  std::string formula(unsigned depth) {
    if (depth == 0) {
      if (!has_init_ && chance(25)) return fmt::format("q{}@here", below(processes_));
      if (has_lock_ && chance(25)) return pick({"(rare == 0)", "(rare < 20)"});
      return fill(pick({"(g0 == $n)", "(g1 != $n)", "(a[$n] == 0)", "flag"}));
    }
    if (chance(35)) return fill(pick({"([] <> $p)", "(<> [] $p)", "([] ($p -> <> $p))", "(<> $p)"}));
    const std::string left = formula(depth - 1);
    if (chance(50)) return fmt::format("({} {})", pick({"[]", "<>", "!"}), left);
    const std::string right = formula(below(depth));
    // SPIN's translator takes minutes over some that are nested deeper.
    return fmt::format("({} {} {})", left, depth == 1 ? pick({"U", "V", "W", "&&", "||"}) : pick({"&&", "||", "->"}),
                       right);
  }

  std::mt19937 random_;
  unsigned processes_;
  unsigned sharing_;
  unsigned messaging_;
  bool has_rendezvous_;
  bool has_priorities_;
  bool has_oddities_;
  bool has_init_;
  bool has_lock_;
  std::vector<bool> is_rendezvous_;
  unsigned self_ = 0;
};

}  // namespace

std::string random_promela(unsigned seed) { return Writer(seed).model(); }

}  // namespace hanrei::testing
