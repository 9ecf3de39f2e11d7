#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "aq/table/schema.hpp"

namespace aq {

/// Whether `Yes` and `yes` are one value. `automatic` joins them unless case carries meaning.
enum class LetterCase : std::uint8_t { automatic, keep, fold };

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

  /// Beyond the usual marks and, when classifying, the schema's.
  std::vector<std::string> missing_marks;
  /// What a missing cell of a CSV or ARFF file means. Unset: `plain`, or what the schema says.
  std::optional<Missing> missing;
  LetterCase letter_case = LetterCase::automatic;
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
};

}  // namespace aq
