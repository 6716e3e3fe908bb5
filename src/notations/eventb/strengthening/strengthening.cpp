#include "notations/eventb/strengthening/strengthening.hpp"

#include <fmt/format.h>

#include "notations/eventb/strengthening/idioms.hpp"
#include "notations/eventb/strengthening/induction.hpp"
#include "notations/eventb/strengthening/slice.hpp"

namespace hanrei::eventb {
namespace strengthening {
namespace {

constexpr std::size_t largest_group = 10;
constexpr std::size_t most_candidates = 5000;
// Invariants that catch no further mutant are added only while there are this few, and if they are this short.
constexpr std::size_t few_proposals = 6;
constexpr std::size_t short_proposal = 14;
constexpr std::size_t plain_proposal = 5;  // in a source, it is worth saying however many there are

class Strengthener {
 public:
  Strengthener(const Machine& machine, const StrengtheningOptions& options, Prover& prover, const Budget& budget)
      : options_(options),
        budget_(budget),

        whole_(machine),
        studied_(options.slice.empty() ? machine : sliced(machine, options.slice)),
        evidence_(studied_, options.bounds, budget),
        induction_(studied_, evidence_, prover, [this] { return is_late(); }) {}

  Strengthening run() && {
    // What has been proved when a time limit is near is still shown.
    effort_ = std::min(options_.effort, 0.8 * budget_.limits().time.value_or(Seconds::max()) - budget_.elapsed());
    deadline_ = budget_.elapsed() + effort_;
    found_.states = evidence_.reached.size();
    if (options_.can_say) {
      evidence_.favour_early_states();
      std::ranges::move(fixed_numbers(studied_), std::back_inserter(studied_.invariants));
    }
    drop_false_invariants();
    evidence_.assume(studied_.invariants);
    for (const Labelled& invariant : studied_.invariants) {
      Candidate* given = induction_.add({invariant.formula});
      if (given == nullptr) continue;
      given->given = &invariant;
      if (!invariant.is_theorem && invariant.component == studied_.name) givens_.push_back(given);
    }
    follow_mutants();
    evidence_.add_neighbours(1500);
    gather_candidates();
    for (Candidate* given : givens_) support(*given);
    if (options_.can_say) add_limits();
    while (shown().size() < options_.most && !is_late() && add_best()) {
    }
    found_.ran_out_of_time = is_late() && !is_stopped_;
    induction_.accepted = shown();
    drop_implied();
    if (!options_.accepts) merge();
    report();
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_late() const {
    budget_.check();
    return is_stopped_ || budget_.elapsed() > deadline_;
  }
  // Of the whole effort.
  [[nodiscard]] bool has_used(double share) const { return budget_.elapsed() > deadline_ - (1 - share) * effort_; }

  // Nothing may be proved from them.
  void drop_false_invariants() {
    std::erase_if(studied_.invariants, [&](const Labelled& invariant) {
      const Codes codes = evidence_.compile(invariant.formula);
      if (std::ranges::none_of(evidence_.reached, [&](Sample sample) { return evidence_.value(codes, sample) == 0; }))
        return false;
      found_.unsupported.emplace_back(invariant, "it is false in a reachable state, which 'hanrei check' shows");
      return true;
    });
  }

  void follow_mutants() {
    found_.mutants = mutants_of(studied_);
    std::erase_if(found_.mutants, [](const Mutant& mutant) { return mutant.label == complement_label; });
    for (std::size_t number = 0; number < found_.mutants.size() && !has_used(0.3); ++number) {
      const Evidence::Escapes escapes = evidence_.escapes_of(found_.mutants[number]);
      if (!escapes.is_caught && !escapes.strays.empty()) targets_.emplace_back(number, escapes.strays.rows());
    }
  }

  void gather_candidates() {
    std::vector<Conjecture> conjectures;
    const std::vector<Vocabulary> vocabularies =
        vocabularies_of(evidence_.worlds.front()->instance, options_.can_say != nullptr);
    for (const Vocabulary& vocabulary : vocabularies) {
      const auto ground = vocabulary.bound.empty() ? std::span<const Formula>() : vocabularies.front().atoms;
      if (vocabulary.bound.empty() || !has_used(0.45))
        std::ranges::move(mine(vocabulary, ground, evidence_), std::back_inserter(conjectures));
    }
    if (options_.can_say) {
      const std::vector<Conjecture> stages = mine_stages(vocabularies.front().atoms, evidence_);
      conjectures.insert(conjectures.begin(), stages.begin(), stages.end());
      std::ranges::move(keys_of(studied_), std::back_inserter(conjectures));
    }
    for (const Labelled& invariant : studied_.invariants) {
      const auto is_gone = [&](const Symbol& variable) { return mentions(invariant.formula, variable.name); };
      if (!has_used(0.5) && std::ranges::none_of(studied_.disappeared, is_gone))
        std::ranges::move(rewrite(invariant.formula, evidence_), std::back_inserter(conjectures));
    }
    std::vector<std::pair<std::size_t, std::size_t>> order;
    order.reserve(conjectures.size());
    for (const Conjecture& conjecture : conjectures) order.emplace_back(size_of(conjecture.formula), order.size());
    std::ranges::sort(order);
    const std::vector<std::string> idle = options_.can_say ? unvarying(evidence_) : std::vector<std::string>();
    for (const auto& [size, number] : order) {
      if (found_.candidates == most_candidates || has_used(0.6)) break;
      Candidate* candidate = induction_.add(conjectures[number]);
      if (candidate == nullptr) continue;
      candidate->is_dead = !evidence_.holds_where_reached(candidate->codes, 300);
      if (candidate->is_dead) continue;
      if (options_.can_say) {
        candidate->is_hidden =
            !options_.can_say(candidate->formula) ||
            std::ranges::any_of(idle, [&](const std::string& name) { return mentions(candidate->formula, name); });
        candidate->size = length_in_source(conjectures[number], candidate->size);
      }
      induction_.judge(*candidate);
      ++found_.candidates;
    }
  }

  // No small instance comes near these, so only the solver can tell.
  void add_limits() {
    for (const Conjecture& limit : limits_of(studied_)) {
      if (shown().size() >= options_.most / 2 || !options_.can_say(limit.formula)) continue;
      Candidate& candidate = induction_.candidates.emplace_back(
          Candidate{limit.formula, limit.origin, size_of(limit.formula), evidence_.compile(limit.formula)});
      induction_.judge(candidate);
      if (candidate.excludes.empty() && induction_.verify(candidate)) accept(induction_.establish(candidate, 1));
    }
  }

  [[nodiscard]] Group shown() const {
    Group group = induction_.accepted;
    std::erase_if(group, [](const Candidate* member) { return member->is_hidden; });
    return group;
  }

  [[nodiscard]] std::vector<std::size_t> caught_by(const Bits& excluded) const {
    std::vector<std::size_t> caught;
    for (const auto& [mutant, strays] : targets_) {
      if (std::ranges::any_of(strays, [&](std::size_t stray) { return excluded.has(stray); })) caught.push_back(mutant);
    }
    return caught;
  }

  // False if the user rejects a member. What says the same as that is not offered either.
  bool accept(const Group& group) {
    for (Candidate* member : group) {
      if (member->given != nullptr || !options_.accepts || !agreed_.insert(member).second) continue;
      Proposal proposal{member->formula, member->origin, caught_by(member->excludes)};
      if (const Candidate* goal = group.front(); member != goal)
        proposal.supports = {goal->given != nullptr ? goal->given->label : to_text(goal->formula)};
      const Seconds asked = budget_.elapsed();
      const Decision decision = options_.accepts(proposal, found_.mutants);
      deadline_ += budget_.elapsed() - asked;
      if (decision == Decision::keep) continue;
      is_stopped_ = decision == Decision::stop;
      for (Candidate& other : induction_.candidates) {
        if (other.is_dead) continue;
        induction_.judge(other);
        induction_.judge(*member);
        other.is_dead = &other == member || (!other.excludes.empty() && other.excludes == member->excludes);
      }
      return false;
    }
    std::ranges::copy_if(group, std::back_inserter(induction_.accepted),
                         [](const Candidate* member) { return member->given == nullptr; });
    return true;
  }

  // The missing lemmas of an invariant that is true but not inductive.
  void support(Candidate& given) {
    Group group;
    do {
      group = induction_.establish(given, largest_group);
    } while (!group.empty() && !accept(group));
    if (group.empty() && !given.breaks.empty())
      found_.unsupported.emplace_back(
          *given.given,
          fmt::format("{} does not keep it from every state that the invariants allow, and no lemma was found",
                      studied_.events[given.broken_by].label));
  }

  // By the mutants that a candidate would add for its size, and then by the strays.
  std::vector<std::pair<double, Candidate*>> ranking() {
    const Group proposed = shown();
    const Bits excluded = induction_.excluded_by(proposed);
    const std::vector<std::size_t> caught = caught_by(excluded);
    std::vector<const std::vector<std::size_t>*> open;
    for (const auto& [mutant, strays] : targets_) {
      if (!std::ranges::binary_search(caught, mutant)) open.push_back(&strays);
    }
    std::vector<std::pair<double, Candidate*>> ranked;
    for (Candidate& candidate : induction_.candidates) {
      if (candidate.is_dead || candidate.is_hidden || candidate.given != nullptr) continue;
      induction_.judge(candidate);
      const auto mutants = std::ranges::count_if(open, [&](const auto* strays) {
        return std::ranges::any_of(*strays, [&](std::size_t stray) { return candidate.excludes.has(stray); });
      });
      const std::size_t strays = candidate.excludes.count() - candidate.excludes.count_within(excluded);
      const bool is_plain = options_.can_say && candidate.size <= plain_proposal;
      if (strays == 0 ||
          (mutants == 0 && ((proposed.size() >= few_proposals && !is_plain) || candidate.size > short_proposal)))
        continue;
      const double gain =
          static_cast<double>(mutants) + 4 * static_cast<double>(strays) / static_cast<double>(evidence_.strays.size());
      ranked.emplace_back(gain / static_cast<double>(candidate.size + 2), &candidate);
    }
    return ranked;
  }

  bool add_best() {
    const std::size_t room = std::min(largest_group, options_.most - shown().size());
    for (auto ranked = ranking(); !ranked.empty() && !is_late();) {
      const auto best = std::ranges::max_element(ranked, {}, &std::pair<double, Candidate*>::first);
      Candidate& candidate = *best->second;
      ranked.erase(best);
      if (!induction_.verify(candidate)) continue;
      const Group group = induction_.establish(candidate, room);
      if (!group.empty()) {
        accept(group);
        return true;
      }
      candidate.is_dead = true;
    }
    return false;
  }

  // A later proposal may have made an earlier one needless.
  void drop_implied() {
    Group& accepted = induction_.accepted;
    for (Candidate* member : Group(accepted)) {
      Group others = accepted;
      std::erase_if(others, [&](const Candidate* other) {
        return other == member || (other->leans_on_lemmas && !member->leans_on_lemmas);
      });
      const Bits excluded = induction_.excluded_by(others);
      induction_.judge(*member);
      if (member->excludes.without(excluded).empty() && induction_.follows(member->formula, others))
        std::erase(accepted, member);
    }
  }

  // One candidate may say in fewer words what several proposals do, as `P ⇔ Q` does for two implications.
  void merge() {
    Group& accepted = induction_.accepted;
    const Bits excluded = induction_.excluded_by(accepted);
    int tries = 0;
    for (Candidate& candidate : induction_.candidates) {
      if (candidate.is_dead || candidate.is_hidden || candidate.given != nullptr) continue;
      induction_.judge(candidate);
      if (!candidate.excludes.without(excluded).empty()) continue;
      std::size_t replaced = 0;
      for (const Candidate* member : accepted) {
        if (!member->excludes.empty() && member->excludes.without(candidate.excludes).empty()) replaced += member->size;
      }
      if (replaced <= candidate.size + 2) continue;
      if (++tries > 12) return;
      if (!induction_.follows(well_definedness(candidate.formula), {}) ||
          !induction_.follows(candidate.formula, accepted))
        continue;
      accepted.push_back(&candidate);
      drop_implied();
    }
  }

  [[nodiscard]] std::string unused_label(std::size_t& number) const {
    for (;;) {
      std::string label = fmt::format("new{}", ++number);
      if (std::ranges::count(whole_.invariants, label, &Labelled::label) == 0) return label;
    }
  }

  void report() {
    Group& accepted = induction_.accepted;
    const std::vector<std::size_t> caught = caught_by(induction_.excluded_by(accepted));
    for (const auto& [mutant, strays] : targets_) {
      if (!std::ranges::binary_search(caught, mutant)) found_.survivors.push_back(mutant);
    }
    std::ranges::sort(accepted, {}, [&](const Candidate* member) {
      const double merit = static_cast<double>(caught_by(member->excludes).size()) / static_cast<double>(member->size);
      return std::tuple(member->leans_on_lemmas, -merit, to_text(member->formula));
    });
    std::size_t number = 0;
    for (const Candidate* member : accepted)
      found_.proposals.push_back(
          {member->formula, member->origin, caught_by(member->excludes), {}, {}, unused_label(number)});
    for (std::size_t i = 0; i < accepted.size(); ++i) {
      Proposal& proposal = found_.proposals[i];
      Group others = accepted;
      std::erase(others, accepted[i]);
      const Bits excluded = induction_.excluded_by(others);
      std::ranges::set_difference(proposal.caught, caught_by(excluded), std::back_inserter(proposal.caught_alone));
      const Bits own = accepted[i]->excludes.without(excluded);
      for (const Candidate* given : givens_) {
        if (given->breaks.count_within(own) > 0) proposal.supports.push_back(given->given->label);
      }
      for (std::size_t j = 0; j < accepted.size(); ++j) {
        if (j != i && accepted[j]->breaks.count_within(own) > 0) proposal.supports.push_back(found_.proposals[j].label);
      }
    }
  }

  const StrengtheningOptions& options_;
  const Budget& budget_;
  bool is_stopped_ = false;
  Seconds effort_{};
  Seconds deadline_{};
  const Machine& whole_;
  Machine studied_;
  Evidence evidence_;
  Induction induction_;
  Group givens_;  // the machine's own invariants
  // The mutants that break no invariant from a reached state, each with the strays that it gets to.
  std::vector<std::pair<std::size_t, std::vector<std::size_t>>> targets_;
  std::set<const Candidate*> agreed_;
  Strengthening found_;
};

}  // namespace
}  // namespace strengthening

Strengthening strengthen(const Machine& machine, const StrengtheningOptions& options, Prover& prover,
                         const Budget& budget) {
  if (machine.is_context)
    throw InputError(machine.place, "a context has no invariants to strengthen", "name a machine");
  return strengthening::Strengthener(machine, options, prover, budget).run();
}

}  // namespace hanrei::eventb
