#include "table/inference/spellings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"
#include "table/text/words.hpp"

namespace aq {

Spellings::Spellings(std::span<const double> quantities, Type type) : held_type_(type) {
  // Each cell has a start and an end of its own, as no byte stands between the numbers.
  static constexpr auto bounds = [] {
    std::array<std::uint32_t, 2 * tile_rows> all{};
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = (i + 1) / 2 * sizeof(double) + i % 2;
    return all;
  }();
  std::array<double, tile_rows + CellList::padding / sizeof(double)> tile{};
  CodeList::Tile found{};
  reserve(quantities.size());
  for (std::size_t begin = 0; begin < quantities.size(); begin += tile_rows) {
    const std::size_t count = std::min(tile_rows, quantities.size() - begin);
    std::ranges::transform(quantities.subspan(begin, count), tile.begin(), [type](double value) {
      if (std::isnan(value)) return std::numeric_limits<double>::quiet_NaN();
      return (type == Type::date ? to_the_millisecond(value) : value) + 0.0;  // No negative zero.
    });
    add({reinterpret_cast<const char*>(tile.data()), bounds.data(), 2}, count, found);
  }
  finish();
}

std::string_view Spellings::text(Code spelling) const {
  if (!held_type_) return cell_text(dictionary_[spelling]);
  while (written_.size() < size()) {
    const double value = quantity(written_.size());
    const bool is_date = held_type_ == Type::date && std::isfinite(value);
    written_.add(std::isnan(value) ? "" : is_date ? format_date(value) : shortest_decimal(value));
  }
  return written_[spelling];
}

void Spellings::add(CellList::Slice cells, std::size_t count, CodeList::Tile& found) {
  constexpr Code many = 1U << 14U;
  const Code known = size();
  if (is_listing_) {
    for (std::size_t i = 0; i < count; ++i) found[i] = dictionary_.append(cells[i]);
  } else {
    dictionary_.code_cells(cells, std::span(found).first(count));
  }
  rows_.append(found, count, size());
  if (is_listing_ || size() <= many || size() == known) return;
  is_listing_ = held_type_ || (is_quantity(text(size() - 1)) && is_quantity(text(size() / 2)));
  if (is_listing_) dictionary_.drop_index();
}

Spellings Spellings::of_rows(RowSpan rows) const {
  Spellings kept = of_codes(
      rows.size(), size(), [&](std::size_t i) { return rows_[rows[i]]; },
      [this](Code spelling) { return dictionary_[spelling]; });
  kept.held_type_ = held_type_;
  return kept;
}

std::vector<Row> Spellings::counts() const {
  std::vector<Row> counts(size());
  for (Row row = 0; row < rows_.size(); ++row) ++counts[rows_[row]];
  return counts;
}

Row Spellings::first_row_with(Code spelling) const {
  Row row = spelling;  // No spelling comes earlier than its number.
  while (rows_[row] != spelling) ++row;
  return row;
}

}  // namespace aq
