#pragma once

#include "bridges/extraction/contracts/source_outline.hpp"
#include "bridges/extraction/contracts/unified_diff.hpp"
#include "bridges/extraction/contracts/usage.hpp"

namespace hanrei::contracts {

struct ClassTraits {
  bool has_subclasses = false;  // which may keep other invariants
  // It is serializable and names no serialVersionUID. The one that Java works out would change with a first `assert`.
  bool shuns_assert = false;
};

// Puts a contract into the source of one class, in the indentation that it finds there.
class ClassEditor {
 public:
  // `text` and `edits` must outlive it.
  ClassEditor(std::string_view text, SourceClass outline, ClassTraits traits, std::vector<Edit>& edits);

  // Returns the methods that have no source, and so get no check.
  std::vector<const Method*> add_checks(const Class& type, Checkpoints points, std::span<const std::string> invariants);
  void add_jml(const Class& type, std::span<const std::string> invariants);

 private:
  void add_record_checks(const Class& type, const std::string& name);
  void add_early_return(const std::string& condition, std::string_view reason,
                        std::vector<std::string>& statements) const;
  void add_method(const std::string& head, std::span<const std::string> statements);
  void add_to_fields(std::span<const std::string> lines);
  void surround(const SourceMethod& source, const Method& method, const std::string& opening,
                const std::vector<std::string>& closing);
  void guard(const SourceMethod& source, const std::string& opening, const std::vector<std::string>& closing);
  void close_return(const SourceMethod& source, const ReturnStatement& statement, std::vector<std::string> closing);
  void put_first(const SourceMethod& source, std::span<const std::string> statements);
  void put_last(const SourceMethod& source, std::span<const std::string> statements);

  [[nodiscard]] const SourceMethod* source_of(const Method& method) const;
  [[nodiscard]] std::optional<bool> reaches_its_end(const SourceMethod& source, const Method& method) const;
  [[nodiscard]] int line_at(std::size_t position) const;
  [[nodiscard]] std::size_t line_start(std::size_t position) const;
  [[nodiscard]] std::string indent_at(std::size_t position) const;
  [[nodiscard]] bool starts_line(std::size_t position) const;
  [[nodiscard]] std::optional<std::size_t> next_line_after(std::size_t position) const;

  std::string_view text_;
  SourceClass outline_;
  ClassTraits traits_;
  std::vector<Edit>& edits_;
  std::string step_ = "    ";  // of indentation
  std::string member_indent_;
};

}  // namespace hanrei::contracts
