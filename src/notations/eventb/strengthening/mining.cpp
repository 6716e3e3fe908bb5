#include "notations/eventb/strengthening/mining.hpp"

#include "notations/eventb/evaluation/extent.hpp"
#include "notations/eventb/mutation/rules.hpp"
#include "notations/eventb/strengthening/linear.hpp"
#include "support/sorting.hpp"

namespace hanrei::eventb::strengthening {
namespace {

constexpr std::size_t glance = 200;  // of the reached states

// States, each with values for the bound identifiers.
struct Row {
  Sample sample;
  std::array<Word, 2> values{};
};

// An atom or its negation, with a bit for each row. The reached rows fill whole words, and the strays' follow.
struct Literal {
  Formula formula;
  std::vector<std::uint64_t> yes;
  std::vector<std::uint64_t> no;  // where neither is set, it is ill-defined
  unsigned bound = 0;             // a bit for each bound identifier in it
  bool is_partial = false;
};

bool is_denied(const Formula& atom) {
  return atom->op == Op::not_equal || atom->op == Op::not_member || atom->op == Op::not_subset;
}

void add_integers(const concrete::Sort& sort, Word value, std::vector<Word>& found) {
  if (sort.kind == Type::Kind::integer) found.push_back(value);
  if (sort.kind == Type::Kind::pair) add_integers(*sort.left, sort.parts(value).first, found);
  if (sort.kind != Type::Kind::set) return;
  for (const Word member : sort.members(value)) add_integers(*sort.element, member, found);
}

class Miner {
 public:
  Miner(const Vocabulary& vocabulary, Evidence& evidence) : vocabulary_(vocabulary), evidence_(evidence) {
    for (const auto& world : evidence.worlds) {
      const auto& compiler = compilers_.emplace_back(concrete::Compiler::within(*world->instance.compiler));
      for (const Symbol& symbol : vocabulary.bound) compiler->declare(symbol);
    }
    const std::size_t most_rows = vocabulary.bound.empty() ? 32'768 : 12'288;
    for (std::size_t i = 0; i < evidence.reached.size() && rows_.size() < most_rows; ++i)
      add_rows(evidence.reached[i], 16);
    reached_words_ = pad();
    const std::size_t count = evidence.strays.size();
    for (const Evidence::Stray& stray : evidence.strays)
      add_rows(stray.sample, std::clamp<std::size_t>(8192 / count, 3, 16));
    words_ = pad();
  }

  std::vector<Conjecture> mine(std::span<const Formula> ground) && {
    for (const Formula& pattern : vocabulary_.patterns) {
      const Codes codes = compile(pattern);
      const auto holds = [&](const Row& row) { return value(codes, row) == 1; };
      if (std::ranges::all_of(std::span(rows_).first(std::min(reached_words_ * 64, 8 * glance)), holds))
        found_.push_back({closed({}, pattern), "pattern"});
    }
    add_equations();
    for (const Formula& atom : vocabulary_.atoms) add_literals(atom);
    for (const Formula& atom : ground.first(std::min<std::size_t>(ground.size(), 40))) add_literals(atom);
    add_pairs();
    add_triples();
    return std::move(found_);
  }

 private:
  using Clause = std::vector<const Literal*>;

  // Fills the last word with copies.
  std::size_t pad() {
    const Row last = rows_.back();
    rows_.resize((rows_.size() + 63) / 64 * 64, last);
    return rows_.size() / 64;
  }

  void add_rows(Sample sample, std::size_t most) {
    const concrete::Instance& instance = evidence_.worlds[sample.world]->instance;
    std::array<std::vector<Word>, 2> ranges{{{0}, {0}}};
    for (std::size_t i = 0; i < vocabulary_.bound.size(); ++i) {
      const Word size = instance.universe->sort_of(vocabulary_.bound[i].type).size;
      for (Word element = 1; element < size; ++element) ranges[i].push_back(element);
      for (std::size_t field = 0; size == 0 && field < instance.fields.size(); ++field)
        add_integers(*instance.fields[field].sort, sample.state[field], ranges[i]);
      sort_unique(ranges[i]);
    }
    const std::size_t count = ranges[0].size() * ranges[1].size();
    for (std::size_t i = 0; i < std::min(count, most); ++i) {
      const std::size_t choice = count <= most ? i : evidence_.random(count);
      rows_.push_back({sample, {ranges[0][choice % ranges[0].size()], ranges[1][choice / ranges[0].size()]}});
    }
  }

  Codes compile(const Formula& formula) {
    Codes codes;
    codes.reserve(compilers_.size());
    for (const auto& compiler : compilers_) codes.push_back(compiler->compile(formula));
    return codes;
  }

  std::optional<Word> value(const Codes& codes, const Row& row) {
    World& world = *evidence_.worlds[row.sample.world];
    std::copy_n(row.values.begin(), vocabulary_.bound.size(),
                world.side_frame.slots.begin() + world.instance.compiler->depth());
    return evidence_.value(codes, row.sample);
  }

  void add_equations() {
    constexpr std::size_t most_numbers = 24;
    const auto sample = std::span(rows_).first(std::min<std::size_t>(reached_words_ * 64, 4096));
    std::vector<Formula> terms;
    std::vector<std::vector<Word>> table(sample.size());
    for (const Formula& term : vocabulary_.numbers) {
      const Codes codes = compile(term);
      if (terms.size() == most_numbers ||
          !std::ranges::all_of(sample, [&](const Row& row) { return value(codes, row).has_value(); }))
        continue;
      terms.push_back(term);
      for (std::size_t i = 0; i < sample.size(); ++i) table[i].push_back(value(codes, sample[i]).value_or(0));
    }
    for (const Formula& equation : linear_equations(terms, table)) {
      if (bound_in(equation) == all_bound()) found_.push_back({closed({}, equation), "linear relation"});
    }
  }

  [[nodiscard]] unsigned all_bound() const { return (1U << vocabulary_.bound.size()) - 1; }
  [[nodiscard]] unsigned bound_in(const Formula& formula) const {
    unsigned bits = 0;
    for (std::size_t i = 0; i < vocabulary_.bound.size(); ++i)
      bits |= mentions(formula, vocabulary_.bound[i].name) ? 1U << i : 0;
    return bits;
  }

  // Of two values, the other is named: `x = FALSE`, and not `x ≠ TRUE`.
  [[nodiscard]] Formula opposite(const Formula& atom) const {
    if (atom->op != Op::equal) return negated(atom);
    const Formula& value = (*atom)[1];
    if (value->op == Op::true_value || value->op == Op::false_value)
      return make(Op::equal, {(*atom)[0], make(value->op == Op::true_value ? Op::false_value : Op::true_value)});
    const concrete::Carriers& carriers = evidence_.worlds.front()->instance.carriers;
    if (value->op != Op::identifier || !carriers.pinned.contains(value->name)) return negated(atom);
    const std::vector<std::string>& names = carriers.elements.at(value->type.name());
    if (names.size() != 2 || std::ranges::count(carriers.open, value->type.name()) > 0) return negated(atom);
    return make(Op::equal, {(*atom)[0], identifier({names[names[0] == value->name ? 1 : 0], value->type})});
  }

  void add_literals(const Formula& atom) {
    const Codes codes = compile(atom);
    Literal literal{atom, std::vector<std::uint64_t>(words_), std::vector<std::uint64_t>(words_), bound_in(atom),
                    concrete::may_be_undefined(atom)};
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (const auto truth = value(codes, rows_[row]))
        (*truth != 0 ? literal.yes : literal.no)[row / 64] |= std::uint64_t{1} << (row % 64);
    }
    const auto is_seen = [&](const std::vector<std::uint64_t>& bits) {
      return std::any_of(bits.begin(), bits.begin() + static_cast<Word>(reached_words_),
                         [](std::uint64_t word) { return word != 0; });
    };
    Literal other{opposite(atom), literal.no, literal.yes, literal.bound, literal.is_partial};
    const bool is_new = signatures_.insert(hash_of(literal.yes) * 3 + hash_of(literal.no)).second;
    if (!is_new || !signatures_.insert(hash_of(other.yes) * 3 + hash_of(other.no)).second) return;
    for (const Literal* unit : {&literal, &other}) {
      if (!holds({unit})) continue;
      offer({unit}, "clause");
      return;
    }
    // The negation of a literal is its neighbour.
    if (is_seen(literal.yes) || is_seen(literal.no)) literals_.insert(literals_.end(), {literal, other});
  }

  static std::uint64_t hash_of(std::span<const std::uint64_t> words) {
    std::uint64_t hash = 1;
    for (const std::uint64_t word : words) hash = (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15U;
    return hash;
  }

  // Read from left to right, so a literal may be ill-defined where one before it is true.
  [[nodiscard]] bool holds(std::initializer_list<const Literal*> clause) const {
    for (std::size_t at = 0; at < reached_words_; ++at) {
      std::uint64_t settled = 0;
      std::uint64_t open = ~std::uint64_t{0};
      for (const Literal* literal : clause) {
        settled |= open & literal->yes[at];
        open &= literal->no[at];
      }
      if (~settled != 0) return false;
    }
    return true;
  }

  // If it rules out strays, and not the same as a shorter clause.
  bool offer(const Clause& clause, std::string_view origin) {
    unsigned bound = 0;
    std::vector<std::uint64_t> excluded(words_ - reached_words_, ~std::uint64_t{0});
    for (const Literal* literal : clause) {
      bound |= literal->bound;
      for (std::size_t at = 0; at < excluded.size(); ++at) excluded[at] &= literal->no[reached_words_ + at];
    }
    if (bound != all_bound() || std::ranges::count(excluded, 0) == std::ssize(excluded)) return false;
    if (!signatures_.insert(hash_of(excluded)).second) return true;
    found_.push_back({phrase(clause), origin});
    return true;
  }

  void add_pairs() {
    const std::size_t count = literals_.size();
    is_pair_.assign(count * count, false);
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        const auto [a, b] = literals_[i].is_partial && !literals_[j].is_partial ? std::pair(j, i) : std::pair(i, j);
        if (!holds({&literals_[a], &literals_[b]})) continue;
        is_pair_[i * count + j] = true;
        const bool is_useful = offer({&literals_[a], &literals_[b]}, "clause");
        if (is_useful && j % 2 == 1 && i != j - 1 && is_pair_[(i ^ 1U) * count + j - 1]) add_equivalence(i, j - 1);
      }
    }
  }

  void add_equivalence(std::size_t i, std::size_t j) {
    const auto denials = [&](std::size_t flip) {
      return (is_denied(literals_[i ^ flip].formula) ? 1 : 0) + (is_denied(literals_[j ^ flip].formula) ? 1 : 0);
    };
    const std::size_t flip = denials(1) < denials(0) ? 1 : 0;
    found_.push_back(
        {closed({}, make(Op::equivalence, {literals_[i ^ flip].formula, literals_[j ^ flip].formula})), "equivalence"});
  }

  void add_triples() {
    constexpr std::size_t most_literals = 260;
    constexpr std::size_t most_found = 6000;
    const std::size_t count = literals_.size();
    for (std::size_t k = 0; k < std::min(count, most_literals) && found_.size() < most_found; ++k) {
      evidence_.worlds.front()->instance.universe->budget().check();
      for (std::size_t j = 0; j < k; ++j) {
        for (std::size_t i = 0; i < j && !is_pair_[j * count + k]; ++i) {
          if (!is_pair_[i * count + j] && !is_pair_[i * count + k])
            try_triple(&literals_[i], &literals_[j], &literals_[k]);
        }
      }
    }
  }

  void try_triple(const Literal* a, const Literal* b, const Literal* c) {
    if ((a->bound | b->bound | c->bound) != all_bound()) return;
    if (b->is_partial && !c->is_partial) std::swap(b, c);
    if (a->is_partial && !b->is_partial) std::swap(a, b);
    if (b->is_partial && !c->is_partial) std::swap(b, c);
    if (holds({a, b, c})) offer({a, b, c}, "clause");
  }

  // As an implication, with the literals that read as denials on its left.
  [[nodiscard]] Formula phrase(Clause clause) const {
    const auto is_denial = [](const Literal* literal) {
      const Node& node = *literal->formula;
      return is_denied(literal->formula) || (node.op == Op::equal && node[1]->op == Op::false_value);
    };
    const auto first_partial = std::ranges::find_if(clause, &Literal::is_partial);
    if (first_partial == clause.end())
      std::ranges::sort(clause, {}, [&](const Literal* literal) { return std::pair(!is_denial(literal), literal); });
    std::size_t premises = std::ranges::find_if_not(clause, is_denial) - clause.begin();
    premises = std::min(premises, clause.size() - 1);
    std::vector<Formula> left;
    std::vector<Formula> right;
    for (std::size_t i = 0; i < clause.size(); ++i)
      (i < premises ? left : right).push_back(i < premises ? opposite(clause[i]->formula) : clause[i]->formula);
    return closed(left, any_of(right));
  }

  // Event-B needs a type for each bound identifier, and its readers expect it first.
  [[nodiscard]] Formula closed(std::vector<Formula> premises, const Formula& conclusion) const {
    std::vector<Symbol> bound;
    std::vector<Formula> typings;
    for (const Symbol& symbol : vocabulary_.bound) {
      const auto is_about = [&](const Formula& formula) { return mentions(formula, symbol.name); };
      if (!is_about(conclusion) && std::ranges::none_of(premises, is_about)) continue;
      bound.push_back(symbol);
      const auto gives_type = [&](const Formula& premise) {
        return premise->op == Op::member && is_about((*premise)[0]);
      };
      if (std::ranges::none_of(premises, gives_type))
        typings.push_back(make(Op::member, {identifier(symbol), whole_set(symbol.type)}));
    }
    premises.insert(premises.begin(), typings.begin(), typings.end());
    const Formula body = implies(all_of(premises), conclusion);
    return bound.empty() ? body : make_binder(Op::for_all, bound, {body});
  }

  const Vocabulary& vocabulary_;
  Evidence& evidence_;
  std::vector<std::unique_ptr<concrete::Compiler>> compilers_;
  std::vector<Row> rows_;
  std::size_t reached_words_ = 0;
  std::size_t words_ = 0;
  std::vector<Literal> literals_;
  std::set<std::uint64_t> signatures_;
  std::vector<bool> is_pair_;  // whether literals i and j, with i < j, make a clause that holds
  std::vector<Conjecture> found_;
};

}  // namespace

std::vector<Conjecture> mine(const Vocabulary& vocabulary, std::span<const Formula> ground, Evidence& evidence) {
  if (evidence.strays.empty()) return {};
  return Miner(vocabulary, evidence).mine(ground);
}

std::vector<Conjecture> rewrite(const Formula& invariant, Evidence& evidence) {
  constexpr std::size_t most_tries = 300;
  constexpr std::size_t largest = 40;
  std::vector<Conjecture> found;
  if (size_of(invariant) > largest) return found;
  std::vector<Variant> queue = strengthenings(invariant);
  const std::size_t direct = queue.size();
  for (std::size_t next = 0; next < std::min(queue.size(), most_tries); ++next) {
    const Formula formula = queue[next].formula;
    if (evidence.holds_where_reached(evidence.compile(formula), glance)) {
      found.push_back({formula, "stronger invariant"});
    } else if (next < direct) {
      std::ranges::move(weakenings(formula), std::back_inserter(queue));
    }
  }
  return found;
}

}  // namespace hanrei::eventb::strengthening
