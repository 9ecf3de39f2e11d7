#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "aq/table/read.hpp"

namespace aq::test {

/// A random table as text, so that some of its rows can be read as a file of their own.
struct Sample {
  std::string header;
  std::vector<std::string> lines;
  ReadOptions options;

  Table table() const { return table(first_rows(lines.size())); }
  Table table(RowSpan rows) const;
};

struct SampleShape {
  std::size_t rows = 40;
  /// A letter a column: `n` nominal, `o` ordinal, `x` number, `d` date. A capital takes `many`
  /// values and not `few`.
  std::string columns = "nox";
  std::size_t few = 4;
  std::size_t many = 60;
  std::size_t classes = 3;
  /// The marks of missing cells: `?` alone in a CSV file, or any of `?*-` in a LERS file.
  std::string marks;
  bool is_lers = false;
  double noise = 0.2;
};

Sample random_sample(std::uint64_t seed, const SampleShape& shape);

/// Small tables of every column type and kind of missing value, by turns.
SampleShape varied_shape(std::uint64_t seed);

}  // namespace aq::test
