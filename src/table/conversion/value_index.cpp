#include "table/conversion/value_index.hpp"

#include <algorithm>

#include "table/text/characters.hpp"

namespace aq {
namespace {

/// By the first letters, so that `n` and `t` are not taken for a pair.
bool are_truths(const std::vector<std::string>& values) {
  std::string initials;
  for (const std::string& value : values) {
    if (values.size() > 2 || !truth_of(value)) return false;
    initials += to_lower(cell_text(value).front());
  }
  return initials.size() == 1 || std::string_view("tft yny 101").contains(initials);
}

}  // namespace

ValueIndex::ValueIndex(const std::vector<std::string>& values, LetterCase letter_case)
    : values_(&values),
      index_(values, value_key),
      letter_case_(letter_case),
      is_boolean_(are_truths(values)) {
  for (Code code = 0; code < values.size(); ++code) {
    const std::string& value = values[code];
    if (value == rare_value) {
      rare_ = code;
      continue;
    }
    company_.add(value);
    const auto [entry, is_new] = respelt_.try_emplace(respelling_key(value), code);
    if (!is_new) entry->second.reset();
  }
}

std::optional<Code> ValueIndex::find(std::string_view text) const {
  const std::optional<std::size_t> value = index_.find(text);
  if (value) {
    if (differs_only_in_case(text, *value) && !may_fold(text)) return std::nullopt;
    return static_cast<Code>(*value);
  }
  const auto entry = respelt_.find(respelling_key(text));
  return entry == respelt_.end() ? std::nullopt : entry->second;
}

bool ValueIndex::differs_only_in_case(std::string_view text, std::size_t value) const {
  const std::string& own = (*values_)[value];
  return text != own && cased_key(text) != cased_key(own) && value_key(text) == value_key(own);
}

bool ValueIndex::may_fold(std::string_view text) const {
  if (letter_case_ != LetterCase::automatic) return letter_case_ == LetterCase::fold;
  return !index_.has_clash() && is_plainly_cased(text);
}

std::string ValueIndex::respelling_key(std::string_view text) const {
  text = without_stop(cell_text(text));
  if (const auto truth = is_boolean_ ? truth_of(text) : std::nullopt) return *truth ? "1" : "0";
  std::string key = may_fold(text) ? value_key(text) : cased_key(text);
  if (all_digits(key)) key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
  return key;
}

}  // namespace aq
