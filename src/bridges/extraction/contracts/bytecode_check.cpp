#include "bridges/extraction/contracts/bytecode_check.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bridges/extraction/contracts/call_search.hpp"
#include "bridges/extraction/contracts/compilation.hpp"
#include "bridges/extraction/contracts/java_printer.hpp"
#include "bridges/extraction/contracts/usage.hpp"
#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

constexpr double most_transitions = 150'000;
constexpr double first_growth = 8;  // a guess, until two searches show it
constexpr int walks = 300;
constexpr std::array call_counts{1, 2, 3, 4, 5, 6, 8, 12};
constexpr int first_case_line = 6;  // of driver/Invariants.txt

std::string checker_name(const Contract& contract) { return contract.machine->root->name + "$$Invariants"; }

bool is_pending(const Invariant& invariant) {
  return invariant.standing == Standing::unchecked && invariant.remark.empty();
}

void give_up(Contract& contract, const std::string& reason) {
  for (Invariant& invariant : contract.invariants) {
    if (is_pending(invariant)) invariant.remark = reason;
  }
}

// "Box<?>"
std::string with_wildcards(const Class& type, const std::string& name) {
  const std::string_view signature = type.file->text_attribute(type.file->attributes, "Signature");
  std::vector<std::string> wildcards;
  int depth = 0;
  // Each parameter is a name and bounds, which begin with a colon and end with a semicolon.
  for (std::size_t i = 0; signature.starts_with('<') && i < signature.size() && (i == 0 || depth > 0); ++i) {
    depth += signature[i] == '<' ? 1 : signature[i] == '>' ? -1 : 0;
    if (depth == 1 && signature[i] == ':' && signature[i - 1] != ':' && signature[i - 1] != ';')
      wildcards.emplace_back("?");
  }
  return wildcards.empty() ? name : fmt::format("{}<{}>", name, fmt::join(wildcards, ", "));
}

// It has a line for each invariant.
java::SourceFile checker_source(const CodeBase& code, const Contract& contract) {
  const Class& root = *contract.machine->root;
  JavaPrinter printer(code, *contract.machine, Dialect::outside);
  std::string cases;
  for (const Invariant& invariant : contract.invariants) {
    const auto text = printer.text_of(invariant.formula);
    if (text && is_pending(invariant))
      cases += fmt::format("case {}: return {};", &invariant - contract.invariants.data(), *text);
    cases += '\n';
  }
  const std::string name = checker_name(contract);
  const std::string package = java::dotted(package_of(name));
  return {
      name + ".java",
      fmt::format(fmt::runtime(text_of(driver_files(), "Invariants.txt")),
                  fmt::arg("package", package.empty() ? "" : "package " + package.substr(0, package.size() - 1) + ";"),
                  fmt::arg("name", name.substr(package.size())),
                  fmt::arg("subject", with_wildcards(root, TypeNames(code, root, true).of(root.descriptor()))),
                  fmt::arg("cases", cases))};
}

// False if the error is not in a checker.
bool note_javac_error(std::span<Contract> contracts, const Diagnostic& error) {
  for (Contract& contract : contracts) {
    if (error.place.file != checker_name(contract) + ".java") continue;
    const std::string reason = "it does not compile: " + error.message;
    const int number = error.place.line - first_case_line;
    if (number >= 0 && number < std::ssize(contract.invariants)) {
      contract.invariants[number].remark = reason;
    } else {
      give_up(contract, reason);
    }
    return true;
  }
  return false;
}

// The user's classes stay as they are: our JVM checks no access.
java::Overlay joined_to(const CodeBase& code, const java::Program& compiled) {
  java::Overlay program(code.program());
  for (const std::string& name : compiled.user_classes) {
    if (const auto found = compiled.find_class(name))
      program.add(name, std::string(found->bytes), name == "hanrei/Monitor" ? java::Origin::jdk : java::Origin::user);
  }
  return program;
}

// What does not compile is left out.
std::optional<java::Overlay> with_driver(const CodeBase& code, const java::Inputs& inputs,
                                         std::span<Contract> contracts, const Budget& budget) {
  for (int attempt = 0; attempt < 3; ++attempt) {
    std::vector<java::SourceFile> sources;
    for (const Contract& contract : contracts) {
      if (std::ranges::any_of(contract.invariants, is_pending)) sources.push_back(checker_source(code, contract));
    }
    if (sources.empty()) return std::nullopt;
    for (const auto& [name, text] : driver_files()) {
      if (name.ends_with(".java")) sources.push_back({"hanrei/" + std::string(name), std::string(text)});
    }
    try {
      return joined_to(code, *compile_beside(code, inputs, std::move(sources), Privacy::lifted, budget));
    } catch (const InputError& errors) {
      for (const Diagnostic& error : errors.faults()) {
        if (!note_javac_error(contracts, error)) throw;
      }
    }
  }
  return std::nullopt;
}

// A stand-in would not give back what was stored. Nothing if a repository has no class that can simply be made.
std::optional<std::vector<std::string>> repositories_of(const CodeBase& code, const ExtractedMachine& machine) {
  std::vector<std::string> pairs;
  for (const Variable& variable : machine.variables) {
    if (variable.holding != Variable::Holding::stored || variable.field == nullptr) continue;
    const Class* declared = code.of_type(variable.field->member.descriptor);
    const auto found = std::ranges::find_if(code.own(), [&](const Class* type) {
      return declared != nullptr && type->is_concrete() && code.is_subtype(*type, declared->name) &&
             code.method({type->name, "<init>", "()V"}) != nullptr;
    });
    if (found == code.own().end()) return std::nullopt;
    pairs.push_back(java::dotted(declared->name) + "=" + java::dotted((*found)->name));
  }
  return pairs;
}

// Searches ever longer sequences, while the next search promises to be short.
class Deepening {
 public:
  Deepening(const java::Overlay& program, Contract& contract, CallPlan plan, const Budget& budget)
      : program_(program), contract_(contract), plan_(std::move(plan)), budget_(budget) {}

  Diagnostics run() && {
    double growth = 0;
    for (const int calls : call_counts) {
      if (best_ &&
          static_cast<double>(best_->transitions) * std::pow(growth, calls - contract_.trial.calls) > most_transitions)
        break;
      std::optional<CallOutcome> outcome = search(calls);
      if (!outcome) break;
      const auto before = static_cast<double>(best_ ? best_->transitions : 1);
      growth = best_
                   ? std::pow(static_cast<double>(outcome->transitions) / before, 1.0 / (calls - contract_.trial.calls))
                   : first_growth;
      contract_.trial.calls = calls;
      best_ = std::move(outcome);
    }
    if (best_) wander(*best_);
    if (!best_) give_up(contract_, obstacle_);
    if (best_) conclude(*best_);
    return best_ ? best_->remarks : Diagnostics();
  }

 private:
  // Until it holds, without the invariants that are refuted and the methods that cannot be run.
  std::optional<CallOutcome> search(int calls) {
    plan_.calls = calls;
    while (!plan_.invariants.empty()) {
      CallOutcome outcome = search_calls(program_, plan_, budget_);
      if (outcome.kind == CallOutcome::Kind::holds) return outcome;
      if (outcome.kind == CallOutcome::Kind::refuted) {
        contract_.invariants.at(outcome.invariant).standing = Standing::refuted;
        contract_.invariants.at(outcome.invariant).remark = outcome.text;
        std::erase(plan_.invariants, outcome.invariant);
        continue;
      }
      obstacle_ = outcome.text;
      if (outcome.kind == CallOutcome::Kind::too_large || std::erase(plan_.operations, outcome.culprit) == 0) break;
    }
    return std::nullopt;
  }

  // A class with many methods is searched only a call or two deep.
  void wander(CallOutcome& best) {
    plan_.walks = walks;
    const std::optional<CallOutcome> outcome = search(calls_in_walk);
    if (!outcome) return;
    contract_.trial.walks = walks;
    best.returned.insert(outcome->returned.begin(), outcome->returned.end());
    std::erase_if(best.returned,
                  [&](const Method* method) { return std::ranges::count(plan_.operations, method) == 0; });
  }

  void conclude(const CallOutcome& outcome) {
    const auto makes = [](const Method* method) { return method->is_static() || method->is_constructor(); };
    const std::string cause = obstacle_.empty() ? "with the arguments that were tried" : "(" + obstacle_ + ")";
    if (std::ranges::none_of(outcome.returned, makes)) give_up(contract_, "no object could be made " + cause);
    bool has_changed = false;
    for (const Translation& translation : contract_.machine->translations) {
      const Method* method = translation.method;
      if (makes(method) ||
          std::ranges::count(plan_.operations, method) + (method->owner == contract_.machine->root ? 1 : 0) == 0)
        continue;
      has_changed |= outcome.returned.contains(method);
      if (!outcome.returned.contains(method)) contract_.trial.missed.emplace_back(method->member.name);
    }
    if (!has_changed && !contract_.trial.missed.empty())
      give_up(contract_, "no method that changes it ran to its end " + cause);
    contract_.trial.states = outcome.states;
    for (Invariant& invariant : contract_.invariants) {
      if (is_pending(invariant)) invariant.standing = Standing::checked;
    }
  }

  const java::Overlay& program_;
  Contract& contract_;
  CallPlan plan_;
  const Budget& budget_;
  std::optional<CallOutcome> best_;
  std::string obstacle_;
};

}  // namespace

void check_on_bytecode(const CodeBase& code, const java::Inputs& inputs, std::span<Contract> contracts,
                       const Budget& budget, Diagnostics& diagnostics) {
  const std::optional<java::Overlay> program = with_driver(code, inputs, contracts, budget);
  const Usage usage(code);
  for (Contract& contract : contracts) {
    const auto repositories = repositories_of(code, *contract.machine);
    if (!program) give_up(contract, "it does not compile");
    if (!repositories) give_up(contract, "a repository has no implementation that can be made without arguments");
    if (!program || !repositories || std::ranges::none_of(contract.invariants, is_pending)) continue;
    CallPlan plan{.subject = java::dotted(contract.machine->root->name),
                  .checker = java::dotted(checker_name(contract)),
                  .numbers = contract.trial.numbers,
                  .implementations = *repositories,
                  .operations = usage.operations_of(*contract.machine)};
    for (std::size_t i = 0; i < contract.invariants.size(); ++i) {
      if (is_pending(contract.invariants[i])) plan.invariants.push_back(i);
    }
    std::ranges::move(Deepening(*program, contract, std::move(plan), budget).run(), std::back_inserter(diagnostics));
  }
}

}  // namespace hanrei::contracts
