#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "aq/table/schema.hpp"

namespace aq {

/// The most that a training table may have; docs/tables.md lists the other limits.
struct TableLimits {
  std::size_t rows = 100'000'000;
  std::size_t cells = 4'000'000'000;
  /// For one column: its distinct texts, unless they are numbers or dates, and their bytes.
  std::size_t values = 10'000'000;
  std::size_t column_bytes = std::size_t{2} << 30U;
};

/// What is left unset is worked out from the file.
struct ReadOptions {
  /// Unset: the last column, the one that a LERS file declares or, when classifying, the schema's.
  std::optional<std::string> decision;

  /// Column names, singly or in comma-separated lists. Classification takes types from its schema.
  std::vector<std::string> ignore;
  std::vector<std::string> nominal;
  std::vector<std::string> numeric;
  /// Each with its values from least to greatest.
  std::vector<Attribute> ordinal;

  /// The columns of the table's Design. Only the time is an attribute too, unless it is ignored.
  std::optional<std::string> group;
  std::optional<std::string> time;
  std::optional<std::string> row_weights;

  /// Beyond the usual marks and, when classifying, the schema's.
  std::vector<std::string> missing_marks;
  /// What a missing cell of a CSV or ARFF file means. Unset: `plain`, or what the schema says.
  std::optional<Missing> missing;
  /// Unset: `automatic`, or what the schema says.
  std::optional<LetterCase> letter_case;
  /// '.' or ','.
  std::optional<char> decimal;
  /// `dmy`, `mdy`, `ymd` or a strptime pattern.
  std::string date_format;

  std::optional<char> delimiter;
  /// Lines above the header, which is then taken on trust.
  std::optional<std::size_t> skip;
  /// The columns are then named column1, column2, ...
  bool no_header = false;
  /// A name that iconv knows. Empty: UTF-8.
  std::string encoding;

  /// They may be lowered, but not raised.
  TableLimits limits;
};

}  // namespace aq
