#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "aq/report/comparison_report.hpp"
#include "aq/report/text_table.hpp"

namespace aq {

/// A table with a title above and a remark below, all in plain text. Its first row is its heading.
struct TitledTable {
  std::string title;
  TextRows rows;
  /// As for text_table.
  std::string_view alignment;
  std::string remark;
  /// The rows and columns of the cells to set in bold, where the markup can.
  std::set<std::pair<std::size_t, std::size_t>> bold;
};

/// Whatever the table's texts hold is shown, and never taken for markup.
std::string marked_up(const TitledTable& table, Markup markup);

}  // namespace aq
