#pragma once

#include "engine/original.hpp"
#include "notations/tables/layout/document.hpp"
#include "notations/tables/semantics/table_model.hpp"

namespace hanrei::tables {

engine::Listing listing_of(std::span<const DrawnTable> tables);

std::shared_ptr<const engine::Original> original_of(std::vector<DrawnTable> tables,
                                                    std::shared_ptr<const TableModel> plain);

}  // namespace hanrei::tables
