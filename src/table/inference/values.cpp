#include <algorithm>
#include <functional>
#include <ranges>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/conversion/value_index.hpp"
#include "table/inference/coding.hpp"
#include "table/text/characters.hpp"

namespace aq {
namespace {

/// Some spellings, grouped by a key of their text in order of first appearance.
struct Groups {
  template <class Key>
  Groups(const Spellings& spellings, const std::vector<Code>& members, Key key) {
    Dictionary keys;
    of.reserve(members.size());
    for (const Code spelling : members) {
      of.push_back(keys.code_of(key(spellings.text(spelling))));
      if (of.back() == firsts.size()) firsts.push_back(spelling);
    }
  }

  std::size_t size() const { return firsts.size(); }

  /// By member.
  std::vector<Code> of;
  /// The spelling that stands for each group.
  std::vector<Code> firsts;
};

/// Equal for the spellings of one value in a column.
struct ValueKey {
  std::string operator()(std::string_view text) const {
    if (const auto truth = joins_truths ? truth_of(text) : std::nullopt) return *truth ? "1" : "0";
    text = without_stop(text);
    if (keeps_fractions && plain_number(text)) return std::string(text);
    return folds_case ? value_key(text) : cased_key(text);
  }

  ValueKey cased() const { return {false, keeps_fractions, joins_truths}; }

  bool folds_case;
  /// Among words, 250 and 250.0 are different codes.
  bool keeps_fractions;
  /// Where `True` or `False` stands among 1, 0, t and f.
  bool joins_truths;
};

ValueKey key_for(const RawColumn& column, const std::vector<Code>& members) {
  const auto texts = members | std::views::transform([&column](Code spelling) {
                       return column.spellings().text(spelling);
                     });
  const auto is_number = [](std::string_view text) { return plain_number(text).has_value(); };
  const auto is_truth = [](std::string_view text) { return truth_of(text).has_value(); };
  const auto is_spelt_out = [](std::string_view text) {
    return spells(text, "true") || spells(text, "false");
  };
  const bool folds_case = column.letter_case() != LetterCase::keep;
  return {folds_case, !std::ranges::all_of(texts, is_number),
          folds_case && std::ranges::all_of(texts, is_truth) &&
              std::ranges::any_of(texts, is_spelt_out)};
}

/// The column's values, apart from the marks and the words that may be missing.
Company company_in(const RawColumn& column) {
  Company company;
  for (Code spelling = 0; spelling < column.spellings().size(); ++spelling) {
    const std::string_view text = column.spellings().text(spelling);
    if (column.marks().kind_of(text) || text == ".") continue;
    // A class may well be None beside 1 and 2.
    const bool is_class = text == "None" && column.index == column.sheet.decision;
    if (is_class || !is_na_word(text)) company.add(text);
  }
  return company;
}

/// One or two letters.
bool is_short_code(std::string_view text) {
  const std::string letters = composed(text);
  std::string_view rest = letters;
  for (int count = 0; count < 2 && !rest.empty(); ++count) take_character(rest);
  return rest.empty();
}

/// Why two spellings that differ only in case are different values here, if they are.
std::string why_case_matters(const Spellings& spellings, const std::vector<Code>& members,
                             const Groups& folded, ValueKey cased) {
  const bool are_codes = std::ranges::all_of(
      folded.firsts, [&](Code spelling) { return is_short_code(spellings.text(spelling)); });
  for (std::size_t member = 0; member < members.size(); ++member) {
    const std::string_view text = spellings.text(members[member]);
    const std::string_view first = spellings.text(folded.firsts[folded.of[member]]);
    if (text == first || cased(text) == cased(first)) continue;
    if (are_codes || !is_plainly_cased(text) || !is_plainly_cased(first)) {
      return aq::format(
          "{} and {} are kept apart, as case seems to carry meaning (--case fold "
          "overrides)",
          cited(first), cited(text));
    }
  }
  return {};
}

/// Lets each group's commonest text stand for it, the earliest on a tie. Returns a note if any
/// group has several.
std::string choose_spellings(const Spellings& spellings, const std::vector<Code>& members,
                             Groups& values, ValueKey cased) {
  const Groups texts(spellings, members, std::identity());
  if (texts.size() == values.size()) return {};
  const std::vector<Row> rows = spellings.counts();
  std::vector<Row> text_rows(texts.size());
  for (std::size_t i = 0; i < members.size(); ++i) text_rows[texts.of[i]] += rows[members[i]];
  std::vector<Row> best(values.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (text_rows[texts.of[i]] <= best[values.of[i]]) continue;
    best[values.of[i]] = text_rows[texts.of[i]];
    values.firsts[values.of[i]] = members[i];
  }
  for (std::size_t i = 0;; ++i) {
    const std::string_view text = spellings.text(members[i]);
    const std::string_view chosen = spellings.text(values.firsts[values.of[i]]);
    if (text == chosen) continue;
    return aq::format("{} joined to a commoner one, such as {} to {}{}",
                      counted(texts.size() - values.size(), "spelling is", "spellings are"),
                      cited(text), cited(chosen),
                      cased(text) == cased(chosen) ? "" : " (--case keep overrides)");
  }
}

Groups group_values(const RawColumn& column, const std::vector<Code>& members, Coding& coding) {
  const Spellings& spellings = column.spellings();
  // An ARFF file has said which spellings are different values.
  if (!column.domain().empty()) return {spellings, members, std::identity()};
  const ValueKey key = key_for(column, members);
  Groups values(spellings, members, key);
  if (values.size() == members.size()) return values;
  if (column.letter_case() == LetterCase::automatic) {
    if (std::string reason = why_case_matters(spellings, members, values, key.cased());
        !reason.empty()) {
      coding.notes.push_back(std::move(reason));
      values = Groups(spellings, members, key.cased());
    }
  }
  if (std::string note = choose_spellings(spellings, members, values, key.cased()); !note.empty()) {
    coding.notes.push_back(std::move(note));
  }
  return values;
}

/// Values that are taken as they stand, though they may be meant as something else.
void note_doubtful_values(const RawColumn& column, Coding& coding) {
  const std::vector<std::string>& values = coding.attribute.values;
  if (const auto na = std::ranges::find_if(values, is_na_word); na != values.end()) {
    coding.notes.push_back(
        aq::format("{0} is read as an ordinary value (--na {0} makes it missing)", cited(*na)));
  }
  const auto has_amount = [](const std::string& value) {
    return std::ranges::any_of(value, is_digit) && !all_digits(value);
  };
  if (column.role() == Role::unstated && column.index != column.sheet.decision &&
      column.sheet.header.format == Format::csv && values.size() > 20 &&
      2 * std::ranges::count_if(values, has_amount) > std::ssize(values)) {
    coding.notes.push_back(
        aq::format("{} and the like are neither numbers nor dates, so they are {} categories "
                   "(--date-format reads other dates)",
                   cited(*std::ranges::find_if(values, has_amount)), values.size()));
  }
}

void check_declared(const RawColumn& column, const Groups& values) {
  Dictionary allowed;
  for (const std::string& value : column.domain()) allowed.code_of(cell_text(value));
  const Code declared = allowed.size();
  for (const Code spelling : values.firsts) {
    if (allowed.code_of(column.spellings().text(spelling)) < declared) continue;
    column.sheet.fail(column.index, spelling, "is not among the values that @attribute declares");
  }
}

}  // namespace

Coding code_nominal(const RawColumn& column) {
  const Spellings& spellings = column.spellings();
  Coding coding{{column.name(), Type::nominal}};
  coding.codes.resize(spellings.size());
  const bool is_open = column.role() == Role::unstated || column.role() == Role::text;
  const Company company = company_in(column);
  const bool has_own_marks = column.sheet.header.format == Format::lers && !company.is_of_numbers();
  std::string_view na;
  std::vector<Code> members;
  members.reserve(spellings.size());
  for (Code spelling = 0; spelling < spellings.size(); ++spelling) {
    const std::string_view text = spellings.text(spelling);
    const std::optional<Missing> kind = column.marks().kind_of(text);
    coding.codes[spelling] = static_cast<Code>(kind.value_or(column.marks().meaning()));
    const bool is_na = !kind && is_open && !has_own_marks && company.takes_as_missing(text);
    if (is_na) na = text;
    if (!kind && !is_na) members.push_back(spelling);
  }
  if (!na.empty() && !company.is_of_numbers()) {
    coding.notes.push_back(
        aq::format("{} is read as missing (--nominal makes it a value)", cited(na)));
  }
  const Groups values = group_values(column, members, coding);
  coding.attribute.values.reserve(values.size());
  for (const Code first : values.firsts)
    coding.attribute.values.emplace_back(spellings.text(first));
  for (Code& code : coding.codes) code += coding.levels();
  for (std::size_t i = 0; i < members.size(); ++i) coding.codes[members[i]] = values.of[i];
  if (column.domain().empty()) {
    note_doubtful_values(column, coding);
  } else {
    check_declared(column, values);
  }
  return coding;
}

Coding code_ordinal(const RawColumn& column) {
  const Spellings& spellings = column.spellings();
  Coding coding{{column.name(), Type::ordinal, column.domain()}};
  const std::vector<std::string>& values = coding.attribute.values;
  const ValueIndex index(values, column.letter_case());
  for (Code value = 0; value < values.size(); ++value) {
    if (index.find(values[value]) == value && !column.marks().kind_of(values[value])) continue;
    throw OptionError("--ordinal", aq::format("for {} lists {} twice, or as a missing mark too",
                                              cited(column.name()), cited(values[value])));
  }
  for (Code spelling = 0; spelling < spellings.size(); ++spelling) {
    const std::string_view text = spellings.text(spelling);
    const std::optional<Code> value = index.find(text);
    std::optional<Missing> kind = column.marks().kind_of(text);
    if (!kind && !value && index.is_missing(text)) kind = column.marks().meaning();
    if (!kind && !value) {
      column.sheet.fail(column.index, spelling,
                        "is not among the values that --ordinal lists: add it there, or to --na");
    }
    coding.codes.push_back(kind ? coding.levels() + static_cast<Code>(*kind) : *value);
  }
  return coding;
}

}  // namespace aq
