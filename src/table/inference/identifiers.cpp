#include <algorithm>
#include <cmath>
#include <utility>

#include "aq/core/format.hpp"
#include "table/inference/coding.hpp"

// Names, free text and IDs let a learner memorise rows, which wrecks the model, flatters validation
// and copies personal data into the rule file.

namespace aq {
namespace {

/// The rows that a value needs. An ID's rows are one person's or one thing's, so it needs more.
constexpr std::size_t rows_for_a_value = 5;
constexpr std::size_t rows_for_an_id = 10;
/// So many rare values are still a vocabulary, as in a textbook's table, unless the name says ID.
constexpr std::size_t few_values = 20;

/// How many rows stand behind each value.
struct Support {
  Support(const RawColumn& column, const Coding& coding, std::size_t enough_rows)
      : rows(coding.levels()), enough(enough_rows) {
    const std::vector<Row> by_spelling = column.spellings().counts();
    for (Code spelling = 0; spelling < by_spelling.size(); ++spelling) {
      const Code value = coding.codes[spelling];
      if (value < rows.size()) rows[value] += by_spelling[spelling];
    }
    for (const std::size_t count : rows) {
      known_rows += count;
      rare_rows += count < enough ? count : 0;
      rare_values += count < enough ? 1 : 0;
    }
  }

  bool is_mostly_rare() const { return 2 * rare_rows > known_rows; }
  bool is_nearly_unique() const { return 10 * rows.size() >= 9 * known_rows; }

  std::vector<Row> rows;
  std::size_t enough;
  std::size_t known_rows = 0;
  std::size_t rare_rows = 0;
  std::size_t rare_values = 0;
};

/// Whether most rows are one up from the row above, or one down. A short column must count exactly
/// from 0 or 1, and a long one must not pass for ages or years.
bool counts_rows(const RawColumn& column, const Coding& coding) {
  constexpr double latest_year = 2200;
  const Sheet& sheet = column.sheet;
  const auto number_in = [&](Row row) {
    const Code code = coding.codes[column.spellings().rows()[row]];
    return code < coding.levels() ? coding.numbers[code] : std::nan("");
  };
  std::size_t steps = 0;
  for (Row row = 1; row < sheet.row_count; ++row) {
    const double step = number_in(row) - number_in(row - 1);
    steps += std::abs(step) == 1 || step == sheet.record_of(row) - sheet.record_of(row - 1) ? 1 : 0;
  }
  const bool starts_low =
      coding.numbers.front() >= 0 && coding.numbers.front() <= sheet.record_of(0) + 1;
  if (sheet.row_count >= few_values) {
    return 2 * steps > sheet.row_count && (starts_low || coding.numbers.back() > latest_year);
  }
  return column.index == 0 && sheet.row_count >= 5 && steps + 1 == sheet.row_count && starts_low &&
         number_in(0) == coding.numbers.front();
}

/// Whether numbers under a name such as `cust_no` or `phone` are many and equally long, as no
/// quantity is.
bool are_serial_numbers(const RawColumn& column, const Coding& coding) {
  const std::vector<double>& numbers = coding.numbers;
  return numbers.size() > few_values && numbers.front() >= 1000 &&
         numbers.back() < 10 * numbers.front() && is_named_like_code(column.name(), Naming::label);
}

void pool_rare_values(const Support& support, Coding& coding) {
  const auto pool = static_cast<Code>(support.rows.size() - support.rare_values);
  std::vector<std::string> values;
  std::vector<Code> recoded;
  for (Code value = 0; value < support.rows.size(); ++value) {
    const bool is_rare = support.rows[value] < support.enough;
    recoded.push_back(is_rare ? pool : static_cast<Code>(values.size()));
    if (!is_rare) values.push_back(std::move(coding.attribute.values[value]));
  }
  values.emplace_back(rare_value);
  for (Code kind = 0; kind < missing_kinds; ++kind) recoded.push_back(pool + 1 + kind);
  for (Code& code : coding.codes) code = recoded[code];
  coding.attribute.values = std::move(values);
  coding.notes.push_back(aq::format(
      "{} values have under {} rows each, so they are one value, {} (--nominal keeps them apart)",
      support.rare_values, support.enough, cited(rare_value)));
}

/// Rows that share a value are likely to be alike, so validation should keep them together. But a
/// value in over a tenth of many rows stands for "none".
std::vector<Code> groups_of(const RawColumn& column, const Support& support, Coding& coding) {
  const std::size_t most = std::max(column.sheet.row_count / 10, support.enough);
  for (Code& code : coding.codes) {
    if (code < coding.levels() && support.rows[code] > most) code = coding.levels();
  }
  return groups_by(column.spellings(), coding.codes, coding.levels());
}

}  // namespace

Screening screen(const RawColumn& column, Coding& coding) {
  const Sheet& sheet = column.sheet;
  const bool is_text = coding.attribute.type == Type::nominal;
  const auto leave_out = [&](std::string_view reason, std::vector<Code> groups = {}) {
    coding = {.notes = {aq::format("left out, as {} ({} keeps it)", reason,
                                   is_text ? "--nominal" : "--numeric")}};
    return Screening{true, std::move(groups)};
  };
  if (sheet.is_insisted_on[column.index] || sheet.header.format == Format::lers ||
      sheet.row_count < 3 || coding.attribute.type == Type::date || coding.levels() == 0) {
    return {};
  }
  // pandas calls an index that it has read back `Unnamed: 0`. It repeats where tables were joined.
  const bool is_index = (column.index == 0 && sheet.header.is_first_unnamed) ||
                        column.name().starts_with("Unnamed: 0");
  if (is_index && !is_text) return leave_out("it labels the rows");
  const Naming naming = is_index ? Naming::label : naming_of(column.name());
  const bool is_id = naming == Naming::id || are_serial_numbers(column, coding);
  const bool is_varied = 2 * std::size_t{coding.levels()} > sheet.row_count;
  const auto is_whole = [](double number) { return number == std::floor(number); };
  const bool is_suspect = is_id || is_varied || (is_text && coding.levels() > few_values);
  if (!is_suspect || !std::ranges::all_of(coding.numbers, is_whole)) {
    return {};
  }

  const std::size_t for_id = std::clamp<std::size_t>(sheet.row_count / 10, 2, rows_for_an_id);
  const Support support(column, coding, is_id ? for_id : rows_for_a_value);
  if (is_varied && support.is_nearly_unique() && !is_id) {
    if (!is_text && counts_rows(column, coding)) return leave_out("it counts the rows");
    if (naming == Naming::label) return leave_out("it labels the rows");
  }
  if (!is_text && !is_id) return {};
  const bool has_long_tail = support.rare_values > few_values;
  if ((has_long_tail || (is_id && support.rare_values > 2)) && support.is_mostly_rare()) {
    const auto repeats = static_cast<std::size_t>(support.known_rows - coding.levels());
    const bool has_groups = is_id ? repeats > 0 : 2 * repeats >= sheet.row_count;
    return leave_out(is_id ? "it is an ID, with too few rows a value to learn from"
                           : "most of its values occur too seldom to learn from",
                     has_groups ? groups_of(column, support, coding) : std::vector<Code>());
  }
  if (!is_text) {
    // 0 and 1 under a name such as `student` say no and yes.
    if (coding.levels() <= 2) return {};
    coding = code_nominal(column);
    coding.notes.emplace_back("it is an ID, so its numbers are categories (--numeric overrides)");
  }
  const Support tail(column, coding, rows_for_a_value);
  if (tail.rare_values > few_values && 2 * tail.rare_values > coding.levels()) {
    pool_rare_values(tail, coding);
  }
  return {};
}

}  // namespace aq
