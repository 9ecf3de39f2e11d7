#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/table/schema.hpp"

// What the words in cells and column names suggest.

namespace aq {

/// A cell without the spaces or single quotes round it, and without the formula guard or the
/// `="..."` that keep a spreadsheet from changing it.
std::string_view cell_text(std::string_view raw);

/// The marks that make a cell missing in a column of any type.
class MissingMarks {
 public:
  /// In a LERS file `?`, `*` and `-` each have their own meaning; other marks mean `meaning`.
  MissingMarks(const std::vector<std::string>& extra, Missing meaning, bool is_lers);

  Missing meaning() const { return meaning_; }

  /// A mark that is a number also stands for that number's other spellings.
  std::optional<Missing> kind_of(std::string_view text) const {
    if (text.size() > 1 && extra_.empty()) return std::nullopt;
    return look_up(text);
  }

  /// For a number or a date from memory.
  bool is_missing(double value, Type type) const {
    return std::isnan(value) ||
           std::ranges::contains(type == Type::date ? dates_ : numbers_, value);
  }

 private:
  std::optional<Missing> look_up(std::string_view text) const;

  std::vector<std::string> extra_;
  std::vector<double> numbers_;
  std::vector<double> dates_;
  Missing meaning_;
  bool is_lers_;
};

/// `NA`, `NaN`, `null`, `None`, `#N/A` and the like: what programs write for a missing value.
bool is_na_word(std::string_view text);

/// Those, and what people write for no number: `-`, `none`, `unknown`.
bool is_no_number(std::string_view text);

/// All of those in lower case, but for the likes of `#DIV/0!`.
std::vector<std::string_view> no_number_words();

/// The other values of a column of categories, which tell whether `NA` and its like are missing.
class Company {
 public:
  void add(std::string_view value);
  bool is_of_numbers() const { return are_numbers_; }

  /// Among numbers, any is_na_word and SAS's `.`. Among words, only what programs write, in the
  /// case that they write it: not `None` or `Na`, nor `NA` among two-letter codes.
  bool takes_as_missing(std::string_view text) const;

 private:
  bool are_numbers_ = true;
  bool are_codes_ = true;
};

/// For true, t, yes, y and 1, or their opposites, in any case.
std::optional<bool> truth_of(std::string_view text);

/// Without the full stop that ends each row of a C4.5 file.
std::string_view without_stop(std::string_view text);

/// Plus or minus infinity, for `inf`, `-Infinity` and the like.
std::optional<double> infinity_in(std::string_view text);

/// Whether each word is lower, UPPER or Capitalised.
bool is_plainly_cased(std::string_view text);

/// A number or a date, under any convention.
bool is_quantity(std::string_view text);

bool is_total_label(std::string_view text);

/// `class`, `target`.
bool is_named_like_decision(std::string_view name);

/// `price`, `loan_amount`.
bool is_named_like_money(std::string_view name);

enum class Naming : std::uint8_t {
  plain,
  label,  ///< `name`, `index`, `education-num`: may label the rows, or be a quantity.
  id,     ///< `id`, `CustomerID`, `Case`, `order_no`: whole numbers under it are no quantity.
};
Naming naming_of(std::string_view name);

/// `zip`, `postcode`: digits under it are never a quantity.
bool is_named_like_postcode(std::string_view name);

/// `code`, `phone`, a postcode, or a name that is at `least` of that Naming: leading zeros and
/// letters under it are part of the value.
bool is_named_like_code(std::string_view name, Naming least);

}  // namespace aq
