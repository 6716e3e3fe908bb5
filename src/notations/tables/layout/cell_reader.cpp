#include "notations/tables/layout/cell_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using TargetForm = CellLine::TargetForm;
using Alternatives = std::vector<AlternativeText>;
using LineSpan = std::span<const CellLine>;

constexpr std::size_t most_lines = 1000;

void refuse_excess(std::size_t count, const Place& place) {
  if (count <= most_lines) return;
  throw InputError(place, fmt::format("the cell has more than the limit of {} lines or alternatives", most_lines));
}

bool is_closed(const AlternativeText& path) { return path.target || path.stays || path.outcome != Outcome::step; }
bool is_only_target(const CellLine& line) { return line.has_target() && line.actions.empty() && line.guard.empty(); }
bool is_only_guard(const CellLine& line) { return !line.has_target() && line.actions.empty() && !line.mark; }

AlternativeText followed_by(AlternativeText first, const AlternativeText& second) {
  const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  append(first.guard.holds, second.guard.holds);
  append(first.guard.fails, second.guard.fails);
  append(first.actions, second.actions);
  if (second.target || second.stays) {
    first.target = second.target;
    first.stays = second.stays;
  }
  // "Do nothing" beside an action or a target says only that the other half is empty.
  if (second.outcome != Outcome::step && first.outcome != Outcome::impossible) first.outcome = second.outcome;
  if (first.outcome == Outcome::ignore && (first.target || !first.actions.empty())) first.outcome = Outcome::step;
  return first;
}

// Groups the lines of a cell. In the plain form each line is an alternative; prose runs on over several lines, and
// a guard on a line of its own governs those under it.
class Grouping {
 public:
  Grouping(const Place& place, bool stacks_lines, bool in_sequence)
      : place_(place), stacks_lines_(stacks_lines), in_sequence_(in_sequence) {}

  // Whether lines of code were met that could be one alternative or two.
  [[nodiscard]] bool was_unclear() const { return unclear_; }

  Alternatives group(LineSpan lines, std::size_t depth = 0) {
    if (depth > StateTree::deepest_nesting) throw InputError(place_, "the guards in this cell are nested too deeply");
    Alternatives done;
    Alternatives open;
    const CellLine* first = nullptr;
    const CellLine* previous = nullptr;
    while (!lines.empty()) {
      const CellLine& line = lines.front();
      const bool goes_on =
          previous != nullptr && continues(std::ranges::all_of(open, is_closed), *first, *previous, lines);
      if (!goes_on) {
        std::ranges::move(open, std::back_inserter(done));
        open = {AlternativeText{.place = place_}};
        first = &line;
      }
      if (line.guard.empty()) {
        open = extended(open, paths_of(line), done);
        previous = &line;
        lines = lines.subspan(1);
      } else {
        Branches branches = take_branches(lines, depth);
        if (goes_on) make_conditional(branches, open, line.indent > first->indent || !lines.empty());
        if (goes_on || depth > 0) spell_out_otherwise(branches.heads);
        open = extended(open, paths_of(branches), done);
        std::ranges::move(branches.unguarded, std::back_inserter(open));
        previous = branches.last;
      }
      refuse_excess(done.size() + open.size(), place_);
    }
    std::ranges::move(open, std::back_inserter(done));
    return done;
  }

 private:
  [[nodiscard]] Alternatives paths_of(const CellLine& line) const {
    Alternatives paths{{{}, line.actions, line.target, line.stays, line.mark.value_or(Outcome::step), place_}};
    for (const StateId other : line.other_targets) paths.push_back({.target = other, .place = place_});
    return paths;
  }

  Alternatives extended(const Alternatives& open, const Alternatives& endings, Alternatives& done) const {
    refuse_excess(open.size() * endings.size(), place_);
    Alternatives result;
    const bool all_closed = std::ranges::all_of(open, is_closed);
    for (const AlternativeText& path : open) {
      if (is_closed(path) && !all_closed) {
        done.push_back(path);
        continue;
      }
      for (const AlternativeText& ending : endings) {
        result.push_back(followed_by(path, ending));
        result.back().guard.otherwise |= ending.guard.otherwise;
      }
    }
    return result;
  }

  // Does the first of `lines` belong to the alternative that runs from `first` to `previous`?
  bool continues(bool closed, const CellLine& first, const CellLine& previous, LineSpan lines) {
    const CellLine& line = lines.front();
    const bool indented = line.indent > first.indent;
    if (!line.guard.empty()) return !closed && is_only_guard(line) && (indented || !previous.has_code());
    if (line.mark) return line.mark == Outcome::ignore && line.bulleted;
    if (previous.mark) return continues_mark(previous, line);
    if (closed)
      return !line.has_target() && (indented || ((line.bulleted || !line.has_code()) && next_target(lines) == nullptr));
    if (indented || previous.ends_open) return true;
    if (line.target_form == TargetForm::plain_arrow && !line.actions.empty()) return false;
    const bool has_prose = !previous.has_code() || !(line.has_code() || line.has_target());
    if (in_sequence_ || previous.bulleted || line.bulleted || has_prose) return true;
    unclear_ = true;
    const CellLine* end = next_target(lines);
    return stacks_lines_ && end != nullptr && is_only_target(*end) && end->target_form != TargetForm::plain_arrow;
  }

  // "Do nothing" may stand above a target, and "not decided" above a provisional answer.
  static bool continues_mark(const CellLine& marked, const CellLine& line) {
    if (marked.mark != Outcome::ignore) return marked.mark == Outcome::undecided;
    return marked.bulleted || (is_only_target(line) && line.target_form != TargetForm::plain_arrow);
  }

  // The first line with a target, if no guard comes before it.
  static const CellLine* next_target(LineSpan lines) {
    const auto found =
        std::ranges::find_if(lines, [](const CellLine& line) { return line.has_target() || !line.guard.empty(); });
    return found != lines.end() && found->guard.empty() ? &*found : nullptr;
  }

  // The lines that a guard governs, itself included.
  static std::size_t extent_of_branch(LineSpan lines) {
    const CellLine& head = lines.front();
    const bool has_indented_body = lines.size() > 1 && lines[1].indent > head.indent;
    const auto ends_branch = [&](const CellLine& line) {
      return line.indent < head.indent || (line.indent == head.indent && (has_indented_body || !line.guard.empty()));
    };
    return static_cast<std::size_t>(std::find_if(lines.begin() + 1, lines.end(), ends_branch) - lines.begin());
  }

  // Guards that follow each other at one indentation, each with the alternatives under it.
  struct Branches {
    Alternatives heads;
    std::vector<Alternatives> bodies;
    Alternatives unguarded;          // plain lines among them
    const CellLine* last = nullptr;  // null if nothing can continue them
  };

  Branches take_branches(LineSpan& lines, std::size_t depth) {
    const std::size_t indent = lines.front().indent;
    Branches branches;
    bool has_plain_line = false;
    while (!lines.empty() && !lines.front().guard.empty() && lines.front().indent == indent) {
      const LineSpan branch = lines.first(extent_of_branch(lines));
      std::vector<CellLine> body(branch.begin(), branch.end());
      branches.heads.push_back({.guard = std::exchange(body.front().guard, {}), .place = place_});
      const bool is_plain = !is_only_guard(body.front());
      if (!is_plain && body.size() > 1) body.erase(body.begin());
      Alternatives& paths = branches.bodies.emplace_back(group(body, depth + 1));
      // After "[guard] action", a line that does not continue it is an alternative with no guard.
      if (is_plain && body.size() > 1 && body[1].indent == indent && body.front().other_targets.empty()) {
        branches.unguarded.insert(branches.unguarded.end(), paths.begin() + 1, paths.end());
        paths.resize(1);
      }
      has_plain_line |= is_plain;
      branches.last = has_plain_line ? nullptr : &branch.back();
      lines = lines.subspan(branch.size());
    }
    return branches;
  }

  // Guards in the middle of a procedure: where none holds, it goes on.
  void make_conditional(Branches& branches, const Alternatives& open, bool goes_on) const {
    const auto assigns = [](const AlternativeText& path) {
      return std::ranges::any_of(path.actions,
                                 [](const std::string& action) { return assigned_name(action).has_value(); });
    };
    if (std::ranges::any_of(open, assigns)) {
      throw InputError(place_, "a guard follows an assignment",
                       "guards are tested before any action, so write it first");
    }
    if (!goes_on ||
        std::ranges::any_of(branches.heads, [](const AlternativeText& head) { return head.guard.otherwise; }))
      return;
    branches.heads.push_back({.guard = {.otherwise = true}, .place = place_});
    branches.bodies.push_back({AlternativeText{.place = place_}});
  }

  static Alternatives paths_of(const Branches& branches) {
    Alternatives paths;
    for (std::size_t i = 0; i < branches.heads.size(); ++i) {
      for (const AlternativeText& body : branches.bodies[i]) paths.push_back(followed_by(branches.heads[i], body));
    }
    return paths;
  }

  const Place& place_;
  bool stacks_lines_;
  bool in_sequence_;
  bool unclear_ = false;
};

}  // namespace

CellReader::Lines CellReader::cut(const Text& cell, std::optional<StateId> from) {
  Lines result{{}, cell.place};
  for (const std::string_view text : split(cell.text, '\n')) {
    CellLine line = reader_.read(text, from, cell.place);
    if (line.guard.empty() && is_only_guard(line)) continue;
    if (line.has_target()) ++(line.target_form == TargetForm::bare ? bare_targets_ : marked_targets_);
    if (line.has_target() && !line.actions.empty()) ++one_line_transitions_;
    result.lines.push_back(std::move(line));
    refuse_excess(result.lines.size(), cell.place);
  }
  return result;
}

// Prose that stands where this table writes its targets, and is nearly a state's name, is a slip.
void CellReader::refuse_slips(const CellLine& line, bool is_alone, const Place& place) const {
  if (line.has_target() || line.actions.empty() || line.has_code() || context_.phrases.contains(line.actions.back()))
    return;
  if (line.bulleted) return;
  for (const std::string_view piece : split(line.actions.back(), '/')) {
    // Beside a target, or in kanji, an action may well be like a state's name.
    const bool is_lone_word = is_alone && piece.size() > 3 && piece.size() == display_width(piece);
    if ((bare_targets_ > marked_targets_ || is_lone_word) && reader_.is_near_a_state(trim(piece)))
      reader_.unknown_target(piece, place);
  }
}

// "→S01" is often followed by a line with that state's name, which must then agree.
std::vector<CellLine> CellReader::without_confirmations(const Lines& cell) const {
  std::vector<CellLine> lines;
  for (const CellLine& line : cell.lines) {
    refuse_slips(line, cell.lines.size() == 1, cell.place);
    const CellLine* last = lines.empty() ? nullptr : &lines.back();
    const bool is_name = is_only_target(line) && !line.by_id && line.target_form >= TargetForm::words;
    if (last == nullptr || !last->by_id || !last->target || !is_name || !line.target) {
      lines.push_back(line);
    } else if (!table_.states.encloses(*line.target, *last->target)) {
      throw InputError(
          cell.place,
          fmt::format("the target's ID and name disagree: the ID is that of {}, but the name is {}",
                      quoted_text(table_.states[*last->target].name), quoted_text(table_.states[*line.target].name)),
          "correct one of them");
    }
  }
  return lines;
}

std::vector<AlternativeText> CellReader::alternatives(const Lines& cell, bool in_sequence) const {
  Grouping grouping(cell.place, one_line_transitions_ == 0, in_sequence);
  Alternatives result = grouping.group(without_confirmations(cell));
  if (grouping.was_unclear()) {
    context_.diagnostics->push_back(
        {Severity::warning, cell.place,
         fmt::format("these lines are read as {}; end a line with ';' to continue it, or start it with a guard",
                     counted(result.size(), "alternative")),
         "unclear-lines"});
  }
  return result;
}

void spell_out_otherwise(Alternatives& siblings) {
  for (AlternativeText& alternative : siblings) {
    if (!std::exchange(alternative.guard.otherwise, false)) continue;
    for (const AlternativeText& other : siblings) {
      if (!other.guard.holds.empty() && &other != &alternative) alternative.guard.fails.push_back(other.guard.holds);
    }
  }
}

std::vector<AlternativeText> combine(std::vector<AlternativeText> actions, std::vector<AlternativeText> targets) {
  if (actions.empty() || targets.empty()) return actions.empty() ? targets : actions;
  refuse_excess(actions.size() * targets.size(), actions.front().place);
  const auto same_guard = [](const AlternativeText& a, const AlternativeText& b) {
    return a.guard.holds == b.guard.holds && a.guard.otherwise == b.guard.otherwise;
  };
  Alternatives result;
  if (std::ranges::equal(actions, targets, same_guard)) {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      targets[i].guard = {};
      result.push_back(followed_by(actions[i], targets[i]));
    }
    return result;
  }
  spell_out_otherwise(actions);
  spell_out_otherwise(targets);
  for (const AlternativeText& first : actions) {
    for (const AlternativeText& second : targets) result.push_back(followed_by(first, second));
  }
  return result;
}

}  // namespace hanrei::tables
