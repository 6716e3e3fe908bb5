#pragma once

#include "bridges/extraction/contracts/bytecode_check.hpp"
#include "bridges/extraction/contracts/patch.hpp"
#include "harness/command.hpp"

namespace hanrei::testing {

// A class with a contract that the test chooses, true or false, about its fields of type int.
class Counters {
 public:
  Counters(const std::string& file, std::string_view source, const std::string& root, const Strings& invariants,
           const std::string& encoding = "utf-8")
      : inputs_{.paths = {folder.write(file, source)}, .encoding = encoding, .needs_main = false},
        code_(load_program(inputs_, budget_, diagnostics)) {
    machine_.root = code_.find(root);
    eventb::Scope scope;
    for (const auto& field : machine_.root->fields) {
      if (field.member.descriptor != "I") continue;
      const std::string name(field.member.name);
      machine_.variables.push_back(
          {.name = name, .owner = machine_.root, .field = &field, .values = {{.descriptor = "I"}}});
      scope.emplace(name, eventb::Type::integer());
    }
    for (const auto& method : machine_.root->methods) {
      if ((method.member.access & java::flag::is_public) != 0 && machine_.root->super_name != "java/lang/Record")
        machine_.translations.push_back({&method});
    }
    contract.machine = &machine_;
    contract.trial.numbers = {1, 2, 0, -1};
    for (const std::string& text : invariants) contract.invariants.push_back({eventb::read_formula(text, scope), text});
  }

  // The standing of each invariant, with its remark.
  Strings check() {
    contracts::check_on_bytecode(code_, inputs_, {&contract, 1}, budget_, diagnostics);
    const Strings names{"unchecked", "checked", "refuted"};
    Strings standings;
    for (const auto& invariant : contract.invariants)
      standings.push_back(names.at(static_cast<int>(invariant.standing)) +
                          (invariant.remark.empty() ? "" : ": " + invariant.remark));
    return standings;
  }

  // Applies the patch for all the invariants, and gives the new file.
  std::string patched(contracts::PatchForm form = contracts::PatchForm::assertions) {
    for (auto& invariant : contract.invariants) invariant.standing = contracts::Standing::checked;
    folder.write("c.patch", contracts::patch_for(code_, {&contract, 1}, form, inputs_, budget_, diagnostics).text);
    const Output applied = shell(folder, "git apply --check c.patch && patch --fuzz=0 -p1 < c.patch");
    EXPECT_EQ(applied.status, 0) << applied.out << folder.read("c.patch");
    EXPECT_THAT(diagnostics, IsEmpty());
    return folder.read(inputs_.paths[0].filename());
  }

  Scratch folder;
  Diagnostics diagnostics;
  contracts::Contract contract;

 private:
  Budget budget_;
  java::Inputs inputs_;
  contracts::CodeBase code_;
  contracts::ExtractedMachine machine_;
};

}  // namespace hanrei::testing
