#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "aq/table/read.hpp"

namespace aq::test {

/// The table in `csv`, whose first line is the header.
Table table_from(std::string_view csv, ReadOptions options = {});

/// A table in data/, such as "flu".
Table sample_table(std::string_view name);

struct TableShape {
  std::size_t rows = 40;
  std::size_t nominal = 3;
  std::size_t numeric = 2;
  /// The most values that a nominal and a numeric column take.
  std::size_t values = 4;
  std::size_t numbers = 12;
  std::size_t classes = 3;
  /// The share of missing cells.
  double missing = 0.1;
  /// The share of rows whose class is drawn at random; the others' follows from two columns.
  double noise = 0.2;
};

/// Nominal columns n1, n2, ..., numeric ones x1, x2, ..., and the decision `class`.
std::string random_csv(std::uint64_t seed, const TableShape& shape = {});
Table random_table(std::uint64_t seed, const TableShape& shape = {},
                   const ReadOptions& options = {});

}  // namespace aq::test
