#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "aq/table/schema.hpp"
#include "aq/table/text.hpp"
#include "table/text/words.hpp"

namespace aq {

/// Finds a cell's value in a given domain: by the rules that join spellings in a training table,
/// else as another program may have respelt it (`2134` for `02134`, `1` for `True`, `low.`).
class ValueIndex {
 public:
  /// `values` must outlive it.
  ValueIndex(const std::vector<std::string>& values, LetterCase letter_case);

  /// Nothing if no value fits, or if several fit equally well.
  std::optional<Code> find(std::string_view text) const;

  /// For a text that is no value: whether it says `NA` or the like.
  bool is_missing(std::string_view text) const { return company_.takes_as_missing(text); }
  /// The code of rare_value.
  std::optional<Code> rare() const { return rare_; }

  bool differs_only_in_case(std::string_view text, std::size_t value) const;

 private:
  bool may_fold(std::string_view text) const;
  std::string respelling_key(std::string_view text) const;

  const std::vector<std::string>* values_;
  NameIndex index_;
  LetterCase letter_case_;
  Company company_;
  /// Whether the domain is one value or two that say true and false.
  bool is_boolean_;
  /// Empty for a key that several values have.
  std::unordered_map<std::string, std::optional<Code>> respelt_;
  std::optional<Code> rare_;
};

}  // namespace aq
