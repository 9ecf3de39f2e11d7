#include <algorithm>
#include <cmath>

#include "table/inference/coding.hpp"

namespace aq {
namespace {

/// The rows with a known cell, if no two of them have the same; else 0.
std::size_t distinct_rows(const RawColumn& column, const Coding& coding) {
  if (2 * std::size_t{coding.levels()} <= column.sheet.row_count) return 0;
  std::size_t known = 0;
  for (Row row = 0; row < column.sheet.row_count; ++row) {
    known +=
        static_cast<std::size_t>(coding.codes[column.spellings().rows()[row]] < coding.levels());
  }
  return known == coding.levels() ? known : 0;
}

/// Whether each row holds its own record's number, counted from 0 or from 1.
bool counts_records(const RawColumn& column, const Coding& coding) {
  const double first = coding.numbers.front() - column.sheet.record_of(0);
  if ((first != 0 && first != 1) || coding.levels() != column.sheet.row_count) return false;
  for (Row row = 0; row < column.sheet.row_count; ++row) {
    if (coding.numbers[coding.codes[row]] != first + column.sheet.record_of(row)) return false;
  }
  return true;
}

}  // namespace

std::optional<std::string> identifier_kind(const RawColumn& column, const Coding& coding) {
  const std::size_t rows = column.sheet.row_count;
  const Header& header = column.sheet.header;
  const bool is_open = column.role() == Role::text ||
                       (column.role() == Role::unstated && header.format == Format::csv);
  if (!is_open || rows < 3 || coding.attribute.type == Type::date) return std::nullopt;
  // pandas calls an index that it has read back `Unnamed: 0`.
  const bool is_index =
      (column.index == 0 && header.is_first_unnamed) || column.name().starts_with("Unnamed: 0");
  const std::size_t distinct = distinct_rows(column, coding);
  if (distinct == 0 && !is_index) return std::nullopt;
  const bool is_named = is_index || is_named_like_id(column.name());
  if (coding.attribute.type == Type::nominal) {
    if (distinct <= (is_named ? 0 : 20)) return std::nullopt;
    return "has a different text in every row (--nominal keeps it)";
  }
  if (rows >= (column.index == 0 ? 5 : 20) && counts_records(column, coding)) {
    return "counts the rows (--numeric keeps it)";
  }
  // An index repeats where tables were joined end to end, or sampled.
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (!is_index && !(is_named && std::ranges::all_of(coding.numbers, is_whole)))
    return std::nullopt;
  return "identifies the rows (--numeric keeps it)";
}

}  // namespace aq
