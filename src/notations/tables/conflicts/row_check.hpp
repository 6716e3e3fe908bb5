#pragma once

#include "notations/tables/conflicts/monitor.hpp"
#include "notations/tables/semantics/table_model.hpp"

namespace hanrei::tables {

// A row with a monitor for each site that has its controllers.
struct MonitoredRow {
  MonitoredRow(const System& system, const ConflictRow& row, std::vector<Site> sites);

  std::shared_ptr<Design> design;  // the system's, with the monitors' variables
  std::vector<RoundMonitor> monitors;
};

// Why a row that has no site cannot be checked.
inline constexpr std::string_view row_without_site = "no machine is sent an event by each of these controllers";

// Turns the Conflicts rows into goals about the states of monitored models, one model for each row.
class RowChecks {
 public:
  // The system must outlive it.
  RowChecks(const System& system, const Budget& budget);

  // All the goals of the design.
  [[nodiscard]] const std::vector<engine::Goal>& goals() const { return goals_; }
  // Null if none of the predicates is a row's.
  [[nodiscard]] std::shared_ptr<const TableModel> model_watching(std::span<const engine::PredicateId> predicates);

 private:
  struct Row {
    const ConflictRow* row;
    std::vector<Site> sites;
    std::size_t first_predicate;
    std::shared_ptr<const TableModel> model;
  };

  void add_parts(const Row& row);
  [[nodiscard]] std::shared_ptr<const TableModel> model_of(const Row& row) const;

  const System* system_;
  const Budget* budget_;
  std::vector<engine::Goal> goals_;
  std::vector<Row> rows_;
};

}  // namespace hanrei::tables
