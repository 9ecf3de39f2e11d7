#include <algorithm>
#include <cmath>
#include <limits>

#include "aq/core/format.hpp"
#include "table/conversion/scale.hpp"
#include "table/inference/coding.hpp"
#include "table/text/characters.hpp"

namespace aq {
namespace {

enum class Kind : std::uint8_t { missing, no_number, number, date, word };

/// What a column's spellings are. Plain numbers are converted on the way, since most columns have
/// nothing else.
struct Census {
  explicit Census(const RawColumn& column)
      : numbers(Type::number, column.sheet.conventions),
        dates(Type::date, column.sheet.conventions),
        fit_date_pattern(column.sheet.conventions.has_date_pattern()) {
    const Spellings& spellings = column.spellings();
    kinds.reserve(spellings.size());
    values.resize(spellings.size(), std::numeric_limits<double>::quiet_NaN());
    for (Code spelling = 0; spelling < spellings.size(); ++spelling) {
      const std::string_view text = spellings.text(spelling);
      kinds.push_back(column.marks().kind_of(text) ? Kind::missing
                                                   : kind_of(text, values[spelling]));
      ++counts[static_cast<std::size_t>(kinds.back())];
    }
  }

  std::size_t count(Kind kind) const { return counts[static_cast<std::size_t>(kind)]; }

  QuantityReader numbers;
  QuantityReader dates;
  std::vector<Kind> kinds;
  /// As plain_number reads each spelling, else NaN.
  std::vector<double> values;
  std::array<std::size_t, 5> counts{};
  /// These four are about the numbers.
  bool fit_date_pattern;
  bool are_all_digits = true;
  bool has_long_digits = false;
  std::string_view zero_padded;

 private:
  Kind kind_of(std::string_view text, double& value) {
    if (const std::optional<double> number = plain_number(text)) {
      value = *number;
      fit_date_pattern = fit_date_pattern && dates.observe(text);
      if (!numbers.has_convention()) numbers.observe(text);
      are_all_digits = are_all_digits && all_digits(text);
      has_long_digits = has_long_digits || (are_all_digits && value > 0x1p53);
      if (text.size() > 1 && text[0] == '0' && is_digit(text[1])) zero_padded = text;
      return Kind::number;
    }
    if (std::ranges::none_of(text, is_digit)) {
      return is_no_number(text) || infinity_in(text) ? Kind::no_number : Kind::word;
    }
    if (numbers.observe(text)) {
      are_all_digits = fit_date_pattern = false;
      return Kind::number;
    }
    if (dates.observe(text)) return Kind::date;
    return is_na_word(text) ? Kind::no_number : Kind::word;
  }
};

Cell read_spelling(const RawColumn& column, QuantityReader& reader, Code spelling, Type type) {
  try {
    if (const std::optional<Cell> cell = reader.read(column.spellings().text(spelling)))
      return *cell;
  } catch (const Misread& misread) {
    column.sheet.fail(column.index, spelling, misread.what());
  }
  column.sheet.fail(column.index, spelling,
                    aq::format("is not a {}: correct it, mark it missing with --na, or read the "
                               "column as categories with --nominal",
                               type == Type::date ? "date" : "number"));
}

/// From each spelling's number or date; NaN for a missing one.
Coding code_values(const RawColumn& column, std::span<const double> values, Type type,
                   bool is_percent) {
  Coding coding{{column.name(), type}};
  coding.codes.resize(values.size());
  coding.numbers = rank(values, coding.codes);
  for (Code spelling = 0; spelling < values.size(); ++spelling) {
    if (!std::isnan(values[spelling])) continue;
    coding.codes[spelling] = coding.levels() + static_cast<Code>(column.marks().meaning());
  }
  const bool has_infinity = !coding.numbers.empty() && (std::isinf(coding.numbers.front()) ||
                                                        std::isinf(coding.numbers.back()));
  if (type == Type::date) coding.attribute.first_year = first_year_around(coding.numbers);
  coding.attribute.scale = settle_scale(coding.numbers, type, is_percent);
  if (has_infinity) coding.notes.emplace_back("infinity is read as just beyond its other values");
  return coding;
}

Coding code_quantities(const RawColumn& column, Census& census, Type type) {
  QuantityReader& reader = type == Type::date ? census.dates : census.numbers;
  std::vector<std::pair<Code, Missing>> missing;
  const auto read_all = [&] {
    missing.clear();
    for (Code spelling = 0; spelling < census.values.size(); ++spelling) {
      double& value = census.values[spelling];
      if (!std::isnan(value) && reader.is_plain(column.spellings().text(spelling))) continue;
      const Cell cell = read_spelling(column, reader, spelling, type);
      value = cell.number();
      if (cell.is_missing()) missing.emplace_back(spelling, cell.missing());
    }
  };
  read_all();
  const std::optional<int> first_year =
      type == Type::date ? century_of_short_years(column, census.values) : std::nullopt;
  if (first_year) {
    reader.set_first_year(*first_year);
    read_all();
  }
  Coding coding = code_values(column, census.values, type, reader.is_percent());
  if (first_year) {
    coding.attribute.first_year = *first_year;
    coding.notes.push_back(
        aq::format("two-digit years are read as {} to {}", *first_year, *first_year + 99));
  }
  for (const auto& [spelling, kind] : missing) {
    coding.codes[spelling] = coding.levels() + static_cast<Code>(kind);
  }
  coding.assumptions = reader.assumptions();
  return coding;
}

/// Such as V45 or E812.0, which stand among the numbers of a code list.
bool is_lettered_code(std::string_view text) {
  return !take_while(text, is_upper).empty() && plain_number(text);
}

/// Whether the words in a column are slips among its numbers or dates, rather than its numbers
/// being categories among words, as in `1, 2, 3, more`.
bool are_slips(const RawColumn& column, const Census& census, Kind quantity) {
  constexpr std::size_t most_categories = 12;
  const std::vector<Row> rows = column.spellings().counts();
  std::size_t quantity_cells = 0;
  std::size_t word_cells = 0;
  std::size_t words = 0;
  std::size_t codes = 0;
  for (Code spelling = 0; spelling < rows.size(); ++spelling) {
    const Kind kind = census.kinds[spelling];
    if (kind <= Kind::no_number) continue;
    (kind == quantity ? quantity_cells : word_cells) += rows[spelling];
    words += static_cast<std::size_t>(kind != quantity);
    if (kind == Kind::word) codes += is_lettered_code(column.spellings().text(spelling)) ? 1 : 0;
  }
  if (quantity == Kind::number &&
      ((words > 2 && codes == words) || is_named_like_code(column.name(), Naming::id))) {
    return false;
  }
  const std::size_t distinct = census.count(quantity);
  if (distinct > most_categories) return 5 * word_cells <= quantity_cells || 5 * words <= distinct;
  const bool is_scale = quantity == Kind::number && census.are_all_digits;
  const bool are_repeated = 2 * distinct <= quantity_cells;
  if (is_scale && are_repeated) {  // A real category would recur, and be less rare.
    return distinct > 3 && word_cells == words && 20 * word_cells <= quantity_cells;
  }
  return distinct > (is_scale ? 4 : 2) && 3 * word_cells <= quantity_cells;
}

/// Why digits are labels in this column, if they are.
std::string_view why_digits_are_labels(const RawColumn& column, const Census& census) {
  if (!census.are_all_digits) return {};
  if (census.has_long_digits) return "too long for numbers";
  const bool is_code = census.zero_padded.empty()
                           ? is_named_like_postcode(column.name())
                           : is_named_like_code(column.name(), Naming::label);
  return is_code ? "codes, to judge by the name" : "";
}

Coding code_inferred(const RawColumn& column, Census& census) {
  if (census.fit_date_pattern && census.count(Kind::number) > 0 && census.count(Kind::word) == 0) {
    return code_quantities(column, census, Type::date);
  }
  const bool is_date = census.count(Kind::date) > census.count(Kind::number);
  const Kind quantity = is_date ? Kind::date : Kind::number;
  if (census.count(quantity) == 0) return code_nominal(column);
  const bool is_lers = column.sheet.header.format == Format::lers;
  const std::size_t others =
      census.count(Kind::word) + census.count(is_date ? Kind::number : Kind::date);
  if (others > 0 && (is_lers || !are_slips(column, census, quantity))) {
    Coding coding = code_nominal(column);
    if (is_lers) return coding;
    coding.notes.push_back(aq::format(
        "it mixes {} and words, so it is read as categories ({} overrides)",
        is_date ? "dates" : "numbers", is_date ? "--date-format" : "--numeric with --na"));
    return coding;
  }
  const std::string_view reason = is_date ? "" : why_digits_are_labels(column, census);
  if (!reason.empty()) {
    Coding coding = code_nominal(column);
    coding.notes.push_back(
        aq::format("its digits are {}, so they are categories (--numeric overrides)", reason));
    return coding;
  }
  Coding coding = code_quantities(column, census, is_date ? Type::date : Type::number);
  if (!is_date && !census.zero_padded.empty()) {
    coding.notes.push_back(aq::format("{} and the like are read as numbers (--nominal overrides)",
                                      cited(census.zero_padded)));
  }
  return coding;
}

/// Nothing if only the text can tell: where whole numbers may be labels or dates, or an option
/// asks for another type.
std::optional<Coding> code_held(const RawColumn& column, Type type) {
  if (type == Type::date && column.role() == Role::number) return std::nullopt;
  std::vector<double> values(column.spellings().size());
  bool are_digits = type == Type::number && column.role() == Role::unstated;
  bool are_long = false;
  for (Code spelling = 0; spelling < values.size(); ++spelling) {
    const double value = column.spellings().quantity(spelling);
    const bool is_missing = column.marks().is_missing(value, type);
    values[spelling] = is_missing ? std::numeric_limits<double>::quiet_NaN() : value;
    are_digits = are_digits && (is_missing || (value >= 0 && value == std::floor(value)));
    are_long = are_long || value > 0x1p53;
  }
  if (are_digits && (are_long || is_named_like_postcode(column.name()) ||
                     column.sheet.conventions.has_date_pattern())) {
    return std::nullopt;
  }
  Coding coding = code_values(column, values, type, false);
  if (coding.levels() == 0 && column.role() == Role::unstated) return std::nullopt;
  return coding;
}

}  // namespace

Coding code_attribute(const RawColumn& column) {
  const Role role = column.role();
  if (role == Role::nominal || role == Role::text || role == Role::verbatim)
    return code_nominal(column);
  if (role == Role::ordinal) return code_ordinal(column);
  if (const std::optional<Type> type = column.spellings().held_type()) {
    if (std::optional<Coding> coding = code_held(column, *type)) return std::move(*coding);
  }
  Census census(column);
  if (role == Role::unstated) return code_inferred(column, census);
  return code_quantities(column, census, role == Role::date ? Type::date : Type::number);
}

}  // namespace aq
