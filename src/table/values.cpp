#include "table/values.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/characters.hpp"
#include "table/limits.hpp"
#include "table/typing.hpp"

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

/// Why two spellings that differ only in case are different values here, if they are.
std::string why_case_matters(const Spellings& spellings, const std::vector<Code>& members,
                             const Groups& folded) {
  const bool are_codes = std::ranges::all_of(
      folded.firsts, [&](Code spelling) { return is_short_code(spellings.text(spelling)); });
  for (std::size_t member = 0; member < members.size(); ++member) {
    const std::string_view text = spellings.text(members[member]);
    const std::string_view first = spellings.text(folded.firsts[folded.of[member]]);
    if (text == first || cased_key(text) == cased_key(first)) continue;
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
                             Groups& values) {
  const Groups texts(spellings, members, [](std::string_view text) { return text; });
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
                      cased_key(text) == cased_key(chosen) ? "" : " (--case keep overrides)");
  }
}

Groups group_values(const RawColumn& column, const std::vector<Code>& members, Coding& coding) {
  const Spellings& spellings = column.spellings();
  // An ARFF file has said which spellings are different values.
  if (!column.sheet.header.domains[column.index].empty()) {
    return {spellings, members, [](std::string_view text) { return text; }};
  }
  Groups values(spellings, members, column.letter_case == LetterCase::keep ? cased_key : value_key);
  if (values.size() == members.size()) return values;
  if (column.letter_case == LetterCase::automatic) {
    if (std::string reason = why_case_matters(spellings, members, values); !reason.empty()) {
      coding.notes.push_back(std::move(reason));
      values = Groups(spellings, members, cased_key);
    }
  }
  if (std::string note = choose_spellings(spellings, members, values); !note.empty()) {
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
  const auto has_stop = [](const std::string& value) { return value.ends_with('.'); };
  if (const auto stopped = std::ranges::find_if(values, has_stop); stopped != values.end()) {
    const std::string bare = stopped->substr(0, stopped->size() - 1);
    if (std::ranges::count(values, bare) > 0) {
      coding.notes.push_back(
          aq::format("{} and {} are read as two values", cited(bare), cited(*stopped)));
    }
  }
  const auto has_amount = [](const std::string& value) {
    return is_digit(value.front()) && !all_digits(value);
  };
  if (column.role() == Role::unstated && column.index != column.sheet.decision &&
      column.sheet.header.format == Format::csv && values.size() > 20 &&
      std::ranges::all_of(values, has_amount)) {
    coding.notes.push_back(
        aq::format("{} and the like are neither numbers nor dates, so they are {} categories",
                   cited(values.front()), values.size()));
  }
}

void check_values(const RawColumn& column, const Groups& values, Coding& coding) {
  if (values.size() > limits::nominal_values) {
    column.sheet.fail(
        column.index, values.firsts[limits::nominal_values],
        aq::format("is past the limit of {} values: leave the column out with --ignore",
                   limits::nominal_values));
  }
  const std::vector<std::string>& declared = column.sheet.header.domains[column.index];
  if (declared.empty()) return note_doubtful_values(column, coding);
  Dictionary allowed;
  for (const std::string& value : declared) allowed.code_of(cell_text(value));
  for (const Code spelling : values.firsts) {
    if (allowed.find(column.spellings().text(spelling))) continue;
    column.sheet.fail(column.index, spelling, "is not among the values that @attribute declares");
  }
}

}  // namespace

Coding code_nominal(const RawColumn& column, bool (*is_na)(std::string_view)) {
  const Spellings& spellings = column.spellings();
  Coding coding{{column.name(), Type::nominal}};
  coding.codes.resize(spellings.size());
  std::vector<Code> members;
  members.reserve(spellings.size());
  for (Code spelling = 0; spelling < spellings.size(); ++spelling) {
    const std::string_view text = spellings.text(spelling);
    const std::optional<Missing> kind = column.marks.kind_of(text);
    coding.codes[spelling] = static_cast<Code>(kind.value_or(column.marks.meaning()));
    if (!kind && (is_na == nullptr || !is_na(text))) members.push_back(spelling);
  }
  const Groups values = group_values(column, members, coding);
  coding.attribute.values.reserve(values.size());
  for (const Code first : values.firsts)
    coding.attribute.values.emplace_back(spellings.text(first));
  for (Code& code : coding.codes) code += coding.levels();
  for (std::size_t i = 0; i < members.size(); ++i) coding.codes[members[i]] = values.of[i];
  check_values(column, values, coding);
  return coding;
}

Coding code_ordinal(const RawColumn& column) {
  const Spellings& spellings = column.spellings();
  Coding coding{{column.name(), Type::ordinal, column.sheet.header.domains[column.index]}};
  const std::vector<std::string>& values = coding.attribute.values;
  const ValueIndex index(values, column.letter_case);
  for (Code value = 0; value < values.size(); ++value) {
    if (index.find(values[value]) == value && !column.marks.kind_of(values[value])) continue;
    throw UsageError(aq::format("--ordinal for {} lists {} twice, or as a missing mark too",
                                cited(column.name()), cited(values[value])));
  }
  for (Code spelling = 0; spelling < spellings.size(); ++spelling) {
    const std::string_view text = spellings.text(spelling);
    const std::optional<Missing> kind = column.marks.kind_of(text);
    const std::optional<Code> value = index.find(text);
    if (!kind && !value) {
      column.sheet.fail(column.index, spelling,
                        "is not among the values that --ordinal lists: add it there, or to --na");
    }
    coding.codes.push_back(kind ? coding.levels() + static_cast<Code>(*kind) : *value);
  }
  return coding;
}

void ValueIndex::Lookup::add(std::string_view key, Code value) {
  if (keys.code_of(key) == values.size()) values.push_back(value);
}

std::optional<Code> ValueIndex::Lookup::find(std::string_view key) const {
  const std::optional<Code> found = keys.find(key);
  return found ? std::optional(values[*found]) : std::nullopt;
}

ValueIndex::ValueIndex(const std::vector<std::string>& values, LetterCase letter_case)
    : letter_case_(letter_case) {
  for (Code value = 0; value < values.size(); ++value) {
    exact_.add(values[value], value);
    cased_.add(cased_key(values[value]), value);
    folded_.add(value_key(values[value]), value);
  }
  const bool has_clash = folded_.values.size() < cased_.values.size();
  if (letter_case == LetterCase::automatic && has_clash) letter_case_ = LetterCase::keep;
}

std::optional<Code> ValueIndex::find(std::string_view text) const {
  if (const std::optional<Code> value = exact_.find(text)) return value;
  if (const std::optional<Code> value = cased_.find(cased_key(text))) return value;
  const bool folds = letter_case_ == LetterCase::fold ||
                     (letter_case_ == LetterCase::automatic && is_plainly_cased(text));
  return folds ? folded_.find(value_key(text)) : std::nullopt;
}

}  // namespace aq
