#pragma once

#include <map>
#include <set>

#include "guarded/reduction/survey.hpp"

namespace hanrei::guarded {

// Who else uses what a location uses.
class Interference {
 public:
  enum class Use : std::uint8_t { read, write, put, take };

  // What must be so for some accesses to be independent of all that other processes can still do.
  struct Conditions {
    bool are_impossible = false;
    std::vector<Expr> queues_ready;
    std::set<std::tuple<std::uint32_t, Cell, Use>> outlived;  // this process is past its clashes with this use

    [[nodiscard]] bool are_none() const { return !are_impossible && queues_ready.empty() && outlived.empty(); }
  };

  // Under fairness it matters when a process can move, so nothing that is waited for commutes.
  Interference(const Program& program, const Survey& survey, bool fair);

  // Only at the start of a step can a queue be known to be ready.
  void add_location(Point point, bool starts_step, Conditions& conditions);
  [[nodiscard]] bool changes_watched_location(const StepFacts& step) const;
  Expr test_for(const Conditions& conditions);

 private:
  struct User {
    std::uint32_t process;
    std::array<std::vector<std::uint32_t>, 4> locations;  // by use
  };

  // The locations of a process from which it can still come to a clash.
  struct Stretch {
    std::vector<bool> has_location;
    bool is_soon_over = false;  // only then does it pay to test whether the process is past it
  };

  void list_users();
  bool find_tellers();
  bool is_private(const StepFacts& step);
  void add_use(std::uint32_t process, Cell cell, Use use, const Expr& ready, Conditions& conditions);
  const Stretch& locations_before_clash(const User& user, Cell cell, Use use);

  const Program& program_;
  const Survey& survey_;
  bool fair_;
  std::vector<std::vector<User>> users_;  // by cell
  // A process that waits in the middle of an atomic sequence shows that it had to, so what it waits for is observed.
  std::set<Point> tellers_;
  std::set<Point> watched_meetings_;
  std::vector<bool> starts_others_;
  std::vector<std::vector<std::vector<std::uint32_t>>> predecessors_;  // by process and location
  std::map<std::tuple<std::uint32_t, Cell, Use>, Stretch> before_clash_;
  std::map<std::vector<std::int32_t>, LookupTable> tables_;
};

}  // namespace hanrei::guarded
