#include "table/inference/spellings.hpp"

#include "table/text/words.hpp"

namespace aq {

std::string_view Spellings::text(Code spelling) const { return cell_text(dictionary_[spelling]); }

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
  is_listing_ = is_quantity(text(size() - 1)) && is_quantity(text(size() / 2));
  if (is_listing_) dictionary_.drop_index();
}

Spellings Spellings::of_rows(RowSpan rows) const {
  constexpr Code unused = ~Code{0};
  std::vector<Code> renumbered(size(), unused);
  Spellings kept;
  kept.reserve(rows.size());
  CodeList::Tile found{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Code spelling = rows_[rows[i]];
    Code& number = renumbered[spelling];
    if (number == unused) number = kept.dictionary_.append(dictionary_[spelling]);
    found[i % tile_rows] = number;
    if ((i + 1) % tile_rows == 0 || i + 1 == rows.size()) {
      kept.rows_.append(found, i % tile_rows + 1, kept.size());
    }
  }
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
