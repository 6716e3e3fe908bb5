#include "bridges/conformance/findings/blame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/code/flow.hpp"
#include "bridges/conformance/code/library_calls.hpp"
#include "bridges/conformance/findings/nearby.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

using engine::Remark;

class Descent {
 public:
  Descent(const Comparison& comparison, engine::ModelSource& models, const Story& story)
      : models_(models),
        story_(story),
        binding_(comparison.binding),
        code_(*binding_.code),
        weave_(comparison.weave),
        found_(*story.events.back().disagreement),
        action_(binding_.actions[found_.action]) {
    std::vector<std::size_t> frames;  // the last passage in each
    std::vector<std::size_t> starts;  // of the actions that are under way
    for (const Event& event : story.events) {
      if (event.thread != story.events.back().thread) continue;
      if (event.form == Event::Form::completes && !event.is_inner) since_ = path_.size();
      if (event.form == Event::Form::completes) starts.pop_back();
      if (event.form == Event::Form::enters) starts.push_back(path_.size());
      if (event.form != Event::Form::site) continue;
      const Site& site = weave_.sites[event.subject];
      if (site.form != Site::Form::entry) {
        while (!frames.empty() && site_at(frames.back()).method != site.method) frames.pop_back();
        if (!frames.empty()) frames.pop_back();
      }
      while (!frames.empty() && has_left(frames.back())) frames.pop_back();
      path_.push_back({event.subject, frames.empty() ? std::nullopt : std::optional(frames.back())});
      frames.push_back(path_.size() - 1);
    }
    start_ = starts.back();
    for (std::size_t i = start_; i < path_.size(); ++i) executed_.insert(point_at(i));
  }

  std::vector<Remark> remarks() && {
    if (found_.form == Disagreement::Form::extra) {
      blame_call();
    } else if (start_ < path_.size()) {
      gather_agreeing_runs();
      if (found_.form != Disagreement::Form::exception) {
        blame_value();
      } else if (found_.move.reply != nullptr && !found_.move.reply->thrown.empty()) {
        blame_missing_throw();
      } else {
        blame_throw();
      }
    }
    if (remarks_.empty()) remarks_.push_back({action_.place, "the action is " + action_.method->signature()});
    return std::move(remarks_);
  }

 private:
  struct Passage {
    std::size_t site;
    std::optional<std::size_t> caller;  // a position in the path
  };

  [[nodiscard]] const Site& site_at(std::size_t position) const { return weave_.sites[path_[position].site]; }
  [[nodiscard]] Point point_at(std::size_t position) const {
    return {site_at(position).method, site_at(position).instruction};
  }
  [[nodiscard]] Op op_at(std::size_t position) const {
    return site_at(position).method->instructions[site_at(position).instruction].op;
  }
  [[nodiscard]] bool is_edge(std::size_t position) const { return site_at(position).form == Site::Form::edge; }
  [[nodiscard]] bool has_left(std::size_t position) const {
    return site_at(position).form == Site::Form::statement &&
           (is_return(op_at(position)) || op_at(position) == Op::athrow);
  }

  [[nodiscard]] std::optional<std::size_t> last_in_action(const std::function<bool(std::size_t)>& is_wanted) const {
    for (std::size_t i = path_.size(); i-- > start_;) {
      if (is_wanted(i)) return i;
    }
    return std::nullopt;
  }

  // A setter, or a check that is handed its condition, only does as it is told.
  [[nodiscard]] bool only_obeys(std::size_t position) const {
    const auto [method, at] = point_at(position);
    const Op op = op_at(position);
    const bool is_store = op == Op::putfield || op == Op::putstatic;
    if (!is_store && op != Op::ifeq && op != Op::ifne) return false;
    const auto source = Operands(*method).only_source(at, op == Op::putfield ? 1 : 0);
    if (!source || !is_between(method->instructions[*source].op, Op::iload, Op::aload)) return false;
    const auto slot = static_cast<unsigned>(method->instructions[*source].operand);
    return slot < method->slot_of(method->parameters().size());
  }

  // The parameters, by their slots among a call's operands, that a line of a method reads.
  static std::set<std::size_t> parameters_on_line(const Point& point) {
    const auto [method, at] = point;
    std::set<std::size_t> slots;
    for (std::size_t i = 0; i < method->instructions.size(); ++i) {
      const auto slot = static_cast<std::size_t>(method->instructions[i].operand);
      if (is_between(method->instructions[i].op, Op::iload, Op::aload) && slot >= method->slot_of(0) &&
          slot < method->slot_of(method->parameters().size()) && method->place(i).line == method->place(at).line)
        slots.insert(slot);
    }
    return slots;
  }

  // A check such as require(A, B) is told what to allow: the call that lists that, through any that hand it on.
  [[nodiscard]] std::optional<std::size_t> lister_for(std::size_t position) const {
    std::set<std::size_t> slots = parameters_on_line(point_at(position));
    for (auto caller = path_[position].caller; caller && *caller >= start_ && !slots.empty();
         caller = path_[*caller].caller) {
      const auto [method, at] = point_at(*caller);
      const Operands operands(*method);
      for (const std::size_t slot : std::exchange(slots, {})) {
        const auto source = operands.only_source(at, slot);
        const Instruction made = source ? method->instructions[*source] : Instruction{};
        if (made.op == Op::anewarray || made.op == Op::newarray) return caller;
        if (made.op == Op::aload && std::cmp_less(made.operand, method->slot_of(method->parameters().size())))
          slots.insert(made.operand);
      }
    }
    return std::nullopt;
  }

  void accuse(std::size_t position, const std::string& why) {
    if (const auto lister = lister_for(position)) {
      remarks_.push_back(remark_at(point_at(*lister), "what this passes decides it"));
      remarks_.push_back(remark_at(point_at(position), why));
      return;
    }
    if (const auto caller = path_[position].caller; caller && *caller >= start_ && only_obeys(position))
      position = *caller;
    remarks_.push_back(remark_at(point_at(position), why));
    for (auto caller = path_[position].caller; caller && *caller >= start_; caller = path_[*caller].caller)
      remarks_.push_back(
          remark_at(point_at(*caller), fmt::format("reached from {}", site_at(*caller).method->title())));
  }

  void blame_call() {
    const auto call = start_ < path_.size() ? path_[start_].caller
                      : start_ > 0          ? std::optional(start_ - 1)
                                            : std::nullopt;
    if (!call) return;
    // The nearest condition, in the methods that the call is made through, whose other way would not have come to it.
    for (auto frame = call; frame && remarks_.empty(); frame = path_[*frame].caller) {
      for (std::size_t i = *frame; i-- > since_;) {
        if (i == path_[*frame].caller) break;
        if (!is_edge(i) || site_at(i).method != site_at(*frame).method) continue;
        if (op_at(i) == Op::lookupswitch) break;
        const Point aimed = point_at(*frame);
        const Site& other = weave_.sites[other_edges(weave_, path_[i].site).front()];
        const auto goes_back = [&](const Method& method, std::size_t at) { return Point{&method, at} == aimed; };
        std::set<Point> stops;
        for (std::size_t earlier = since_; earlier <= i; ++earlier) stops.insert(point_at(earlier));
        stops.erase(aimed);
        if (leads_to(code_, {other.method, other.target}, goes_back, stops)) continue;
        remarks_.push_back(remark_at(point_at(i), "this condition lets the call through"));
        break;
      }
    }
    const bool is_same_line =
        !remarks_.empty() && remarks_.front().place == site_at(*call).method->place(site_at(*call).instruction);
    if (!is_same_line)
      remarks_.push_back(remark_at(point_at(*call), remarks_.empty() ? "nothing stops this call" : "the call"));
  }

  void gather_agreeing_runs() {
    for (bool is_done = weave_.has_threads; !is_done;)
      is_done = gather_in(dynamic_cast<const JoinedModel&>(*models_.model_for({})));
  }

  bool gather_in(const JoinedModel& model) {
    std::map<engine::State, std::vector<std::size_t>> begun;  // the edges so far of an action that is under way
    return wander(model, states_of(model, story_),
                  [&](const engine::State& source, const engine::Step& step, const Events& events) {
                    std::vector<std::size_t> edges = begun[source];
                    for (const Event& event : events) {
                      if (event.form == Event::Form::site) edges.push_back(event.subject);
                      if (event.is_inner && event.subject != found_.action) continue;
                      if (event.form == Event::Form::completes && event.subject == found_.action) {
                        of_action_.insert(edges.begin(), edges.end());
                        if (event.move.rule == found_.move.rule) of_rule_.insert(edges.begin(), edges.end());
                      }
                      if (event.form == Event::Form::enters || event.form == Event::Form::completes) edges.clear();
                    }
                    begun.try_emplace(step.target, std::move(edges));
                    return true;
                  });
  }

  // Where it first goes another way than every run that agrees with the same rule.
  [[nodiscard]] std::optional<std::size_t> first_departure() const {
    for (std::size_t i = start_; i < path_.size(); ++i) {
      if (is_edge(i) && !of_rule_.contains(path_[i].site) &&
          std::ranges::any_of(other_edges(weave_, path_[i].site),
                              [&](std::size_t other) { return of_rule_.contains(other); }))
        return i;
    }
    return std::nullopt;
  }

  // The last branch whose other way leads there, and is not one that other rules account for.
  [[nodiscard]] std::optional<std::size_t> wrong_turn(const Aim& aim, bool only_if_unused) const {
    return last_in_action([&](std::size_t i) {
      return is_edge(i) && std::ranges::any_of(other_edges(weave_, path_[i].site), [&](std::size_t other) {
               return (!only_if_unused || !of_action_.contains(other)) &&
                      leads_to(code_, {weave_.sites[other].method, weave_.sites[other].target}, aim, executed_);
             });
    });
  }

  // If a branch or a return takes its value straight from a method of the user's, where that returned it.
  [[nodiscard]] std::optional<std::size_t> supplier_of(std::size_t position) const {
    const auto [method, at] = point_at(position);
    const bool follows_call = at > 0 && is_call(method->instructions[at - 1].op) && position > start_;
    return follows_call && has_left(position - 1) && site_at(position - 1).method != method
               ? std::optional(position - 1)
               : std::nullopt;
  }

  void accuse_branch(std::size_t position) {
    if (const auto supplier = supplier_of(position); supplier && is_edge(*supplier - 1)) position = *supplier - 1;
    accuse(position, fmt::format("this condition goes the wrong way for {}", found_.move.name()));
  }

  // Its method is still running at the later position, or returns something.
  [[nodiscard]] bool can_affect(std::size_t position, std::size_t later) const {
    for (std::optional frame = later; frame; frame = path_[*frame].caller) {
      if (site_at(*frame).method == site_at(position).method) return true;
    }
    return site_at(position).method->result() != "V";
  }

  // Where a write is lacking: the last command to the field's own class that only this action gives, or else the
  // action.
  [[nodiscard]] std::size_t likely_writer(const std::set<const Field*>& fields) const {
    const auto is_special = [&](const Method& command) {
      const Aim is_in_it = [&](const Method& method, std::size_t /*at*/) { return &method == &command; };
      return std::ranges::count_if(binding_.actions, [&](const Action& action) {
               return std::ranges::any_of(code_.bodies_of(*action.method),
                                          [&](const Method* body) { return leads_to(code_, {body, 0}, is_in_it, {}); });
             }) == 1;
    };
    return last_in_action([&](std::size_t i) {
             const Method& method = *site_at(i).method;
             return site_at(i).form == Site::Form::entry && method.result() == "V" &&
                    std::ranges::count(fields, method.owner, &Field::owner) > 0 && is_special(method);
           })
        .value_or(start_);
  }

  // A branch whose other way no run that agrees ever takes, unless that way is only a precaution.
  [[nodiscard]] std::optional<std::size_t> stuck_branch(std::size_t write) const {
    const Aim throws = [](const Method& method, std::size_t at) { return method.instructions[at].op == Op::athrow; };
    return last_in_action([&](std::size_t i) {
      return is_edge(i) && op_at(i) != Op::lookupswitch && can_affect(i, write) &&
             std::ranges::any_of(other_edges(weave_, path_[i].site), [&](std::size_t other) {
               const Site& site = weave_.sites[other];
               return !of_action_.contains(other) && !leads_to(code_, {site.method, site.target}, throws, executed_);
             });
    });
  }

  void blame_missing_throw() {
    const Class& wanted = *binding_.exceptions.at(found_.move.reply->thrown);
    const auto makes_it = [&](const Method& method, std::size_t at) {
      const Class* made = method.instructions[at].op == Op::create
                              ? code_.find(method.owner->file->class_name(method.instructions[at].operand))
                              : nullptr;
      return made != nullptr && code_.is_subtype(*made, wanted.name);
    };
    auto turn = first_departure();
    if (!turn) turn = wrong_turn(makes_it, true);
    if (turn) {
      accuse_branch(*turn);
    } else if (found_.completion.throws) {
      accuse(last_in_action([&](std::size_t i) { return op_at(i) == Op::athrow; }).value_or(path_.size() - 1),
             "this throws something else");
    } else {
      accuse(start_, fmt::format("{} lacks the check that would throw {} here", site_at(start_).method->title(),
                                 wanted.title()));
    }
  }

  void blame_throw() {
    const auto thrown = last_in_action(
        [&](std::size_t i) { return site_at(i).form == Site::Form::statement && op_at(i) == Op::athrow; });
    auto turn = first_departure();
    if (!turn && thrown) turn = last_in_action([&](std::size_t i) { return i < *thrown && is_edge(i); });
    if (turn) accuse_branch(*turn);
    if (!turn) accuse(thrown.value_or(path_.size() - 1), thrown ? "this throws" : "it throws in or just after this");
  }

  // The user's fields on an observer's path, and those that its getters read.
  [[nodiscard]] std::set<const Field*> observed_fields(std::size_t observer) const {
    std::set<const Field*> fields;
    for (const Path::Access& access : binding_.observers[observer].path.accesses) {
      fields.insert(access.field);
      for (const Method* body :
           access.getter == nullptr ? std::vector<const Method*>{} : code_.bodies_of(*access.getter)) {
        leads_to(code_, {body, 0},
                 [&](const Method& method, std::size_t at) {
                   if (const Op op = method.instructions[at].op; op == Op::getfield || op == Op::getstatic)
                     fields.insert(code_.field(method.operand_of(at)));
                   return false;
                 },
                 {});
      }
    }
    fields.erase(nullptr);
    return fields;
  }

  [[nodiscard]] bool changes(const Method& method, std::size_t at, const std::set<const Field*>& fields) const {
    const Op op = method.instructions[at].op;
    if (op == Op::putfield || op == Op::putstatic) return fields.contains(code_.field(method.operand_of(at)));
    const Method* called = is_call(op) ? code_.method(method.operand_of(at)) : nullptr;
    const bool changes_it =
        called != nullptr && !called->owner->is_own() &&
        (changes_container(*called) || contains_any(called->member.name, {"remove", "poll", "pop", "add", "Set"}));
    if (!changes_it && !is_between(op, Op::iastore, Op::sastore)) return false;
    const auto source = Operands(method).only_source(at, 0);
    const Op holder = source ? method.instructions[*source].op : Op::nop;
    return source && (holder == Op::getfield || holder == Op::getstatic) &&
           fields.contains(code_.field(method.operand_of(*source)));
  }

  void blame_value() {
    // A wrong result often only tells of a wrong variable.
    const bool is_result = !found_.observer;
    const std::size_t observer = found_.observer.value_or(0);
    const std::set<const Field*> fields = is_result ? std::set<const Field*>{} : observed_fields(observer);
    const Aim writes = [&](const Method& method, std::size_t at) {
      return is_result ? is_return(method.instructions[at].op) && &method == site_at(start_).method
                       : changes(method, at, fields);
    };
    auto write = last_in_action([&](std::size_t i) {
      return site_at(i).form == Site::Form::statement && writes(*site_at(i).method, site_at(i).instruction);
    });
    while (is_result && write && supplier_of(*write)) write = supplier_of(*write);
    auto turn = first_departure();
    if (!turn && !weave_.has_threads) turn = wrong_turn(writes, write.has_value() || of_rule_.empty());
    if (!turn && write && of_rule_.empty() && !of_action_.empty()) turn = stuck_branch(*write);
    const std::string name = is_result ? "the result" : binding_.observers[observer].name;
    if (turn) {
      accuse_branch(*turn);
      if (write && !is_result && point_at(*write).first->place(point_at(*write).second) != remarks_.front().place)
        remarks_.push_back(remark_at(point_at(*write), fmt::format("{} is last changed here", name)));
    } else if (write) {
      accuse(*write, fmt::format("this gives {} the wrong value", name));
    } else {
      const std::size_t entry = likely_writer(fields);
      accuse(entry, fmt::format("nothing that {} runs changes {}", site_at(entry).method->title(), name));
    }
  }

  engine::ModelSource& models_;
  const Story& story_;
  const Binding& binding_;
  const CodeBase& code_;
  const Weave& weave_;
  const Disagreement& found_;
  const Action& action_;
  std::vector<Passage> path_;  // of the thread that fails
  std::size_t start_ = 0;      // where the failing action begins in it
  std::size_t since_ = 0;      // and where the one before ended
  std::set<Point> executed_;
  std::set<std::size_t> of_action_;  // the sites of the calls of the same action that agree
  std::set<std::size_t> of_rule_;    // and of those under the same rule
  std::vector<Remark> remarks_;
};

}  // namespace

std::vector<Remark> blame(const Comparison& comparison, engine::ModelSource& models, const Story& story) {
  return Descent(comparison, models, story).remarks();
}

}  // namespace hanrei::conformance
