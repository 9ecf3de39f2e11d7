#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "aq/table/read_options.hpp"
#include "table/records/records.hpp"
#include "table/text/numbers.hpp"
#include "table/text/words.hpp"

namespace aq {

/// Numbers and dates are each written in one of two ways: the first is a decimal point or the day
/// first, the second a decimal comma or the month first.
enum class Convention : std::uint8_t { unknown, first, second, both };

inline bool is_settled(Convention convention) {
  return convention == Convention::first || convention == Convention::second;
}

/// A text's value under each convention.
using Readings = std::array<std::optional<Amount>, 2>;

/// The convention that alone gives a value; `both` if each gives a different one.
Convention needed_by(const Readings& readings);

/// How the cells of one file are written, as far as the options, the training table's schema (if
/// the file is to be classified) and the file itself tell.
class Conventions {
 public:
  struct Evidence {
    /// By an option, which is binding.
    Convention given = Convention::unknown;
    /// By an option, for the training table.
    Convention trained = Convention::unknown;
  };

  Conventions(const Header& header, const ReadOptions& options, const Schema& trained = {});

  /// Keeps those of `cells` that are in the file's first `sample_bytes`, so that training and
  /// classifying judge by the same cells.
  void sample(const CellList& cells);
  /// What the sample shows. It is read only once a column is in doubt, by any thread.
  Convention shown(Type type) const;
  static constexpr std::size_t sample_bytes = 1U << 18U;

  const MissingMarks& marks() const { return marks_; }
  LetterCase letter_case() const { return letter_case_; }
  const Evidence& about(Type type) const { return type == Type::date ? dates_ : numbers_; }
  bool may_have_decimal_commas() const { return may_have_decimal_commas_; }
  const std::string& date_format() const { return date_format_; }
  bool has_date_pattern() const { return date_format_.find('%') != std::string::npos; }
  bool is_year_first() const;

  Readings readings(std::string_view text, Type type, int first_year = usual_first_year) const;

 private:
  struct Sample {
    CellList cells;
    std::once_flag is_read;
    Convention numbers = Convention::unknown;
    Convention dates = Convention::unknown;
  };

  MissingMarks marks_;
  LetterCase letter_case_;
  bool may_have_decimal_commas_;
  std::string date_format_;
  Evidence numbers_;
  Evidence dates_;
  std::unique_ptr<Sample> sample_ = std::make_unique<Sample>();
};

}  // namespace aq
