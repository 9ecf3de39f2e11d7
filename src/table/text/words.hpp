#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/table/schema.hpp"

// What the words in cells and column names suggest.

namespace aq {

/// A cell without the spaces round it, and without the formula guard or the `="..."` that keep a
/// spreadsheet from changing it.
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

 private:
  std::optional<Missing> look_up(std::string_view text) const;

  std::vector<std::string> extra_;
  std::vector<double> numbers_;
  Missing meaning_;
  bool is_lers_;
};

/// `NA`, `NaN`, `null`, `None`, `#N/A` and the like: what programs write for a missing value.
bool is_na_word(std::string_view text);

/// Those, and what people write for no number: `-`, `none`, `unknown`.
bool is_no_number(std::string_view text);

/// Whether each word is lower, UPPER or Capitalised.
bool is_plainly_cased(std::string_view text);

/// A number or a date, under any convention.
bool is_quantity(std::string_view text);

bool is_total_label(std::string_view text);

/// `class`, `target`.
bool is_named_like_decision(std::string_view name);

/// `id`, `CustomerID`, `Case`, `order_no`.
bool is_named_like_id(std::string_view name);

/// `zip`, `postcode`: digits under it are never a quantity.
bool is_named_like_postcode(std::string_view name);

/// `code`, `phone`, and the two above: leading zeros under it are part of the value.
bool is_named_like_code(std::string_view name);

}  // namespace aq
