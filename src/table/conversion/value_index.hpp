#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/table/schema.hpp"
#include "aq/table/text.hpp"
#include "table/text/words.hpp"

namespace aq {

/// Finds a cell's value in a given domain, by the rules that join spellings in a training table.
class ValueIndex {
 public:
  /// `values` must outlive it.
  ValueIndex(const std::vector<std::string>& values, LetterCase letter_case)
      : values_(&values), index_(values, value_key), letter_case_(letter_case) {}

  std::optional<Code> find(std::string_view text) const {
    const std::optional<std::size_t> value = index_.find(text);
    if (!value || (differs_in_case(text, *value) && !may_fold(text))) return std::nullopt;
    return static_cast<Code>(*value);
  }

  bool differs_in_case(std::string_view text, std::size_t value) const {
    return text != (*values_)[value] && cased_key(text) != cased_key((*values_)[value]);
  }

 private:
  bool may_fold(std::string_view text) const {
    if (letter_case_ != LetterCase::automatic) return letter_case_ == LetterCase::fold;
    return !index_.has_clash() && is_plainly_cased(text);
  }

  const std::vector<std::string>* values_;
  NameIndex index_;
  LetterCase letter_case_;
};

}  // namespace aq
