#include "table/spellings.hpp"

#include <algorithm>
#include <array>

#include "table/numbers.hpp"
#include "table/words.hpp"

namespace aq {

std::string_view Spellings::text(Code spelling) const { return cell_text(dictionary_[spelling]); }

Code Spellings::at(Row row) const {
  if (row < narrow_.size()) return narrow_[row];
  row -= narrow_.size();
  if (row < medium_.size()) return medium_[row];
  row -= medium_.size();
  return row < wide_.size() ? wide_[row] : size() - listed_rows_ + (row - wide_.size());
}

void Spellings::add(const Records& records, std::size_t column, std::size_t begin,
                    std::size_t end) {
  Tile found{};
  while (begin < end && listed_rows_ == 0 && !are_many_numbers()) {
    const std::size_t count = std::min(found.size(), end - begin);
    dictionary_.code_cells(records.column(column, begin), std::span(found).first(count));
    store(found, count);
    begin += count;
  }
  if (begin == end) return;
  if (listed_rows_ == 0) dictionary_.drop_index();
  listed_rows_ += end - begin;
  for (; begin < end; ++begin) dictionary_.append(records.cell(begin, column));
}

void Spellings::store(const Tile& spellings, std::size_t count) {
  // Narrowing a whole tile, whatever the count, is a loop that compilers vectorise.
  const auto append_to = [&]<class Stored>(std::vector<Stored>& stored) {
    std::array<Stored, tile_rows> narrowed;
    for (std::size_t i = 0; i < tile_rows; ++i) narrowed[i] = static_cast<Stored>(spellings[i]);
    stored.insert(stored.end(), narrowed.data(), narrowed.data() + count);
  };
  if (size() <= 0x100) {
    append_to(narrow_);
  } else if (size() <= 0x10000) {
    append_to(medium_);
  } else {
    append_to(wide_);
  }
}

bool Spellings::are_many_numbers() const {
  constexpr Code many = 1U << 14U;
  const auto is_number = [this](Code spelling) {
    return read_amount(text(spelling), '.') || read_amount(text(spelling), ',');
  };
  return size() > many && is_number(size() - 1) && is_number(size() / 2);
}

Spellings Spellings::of_rows(RowSpan rows) const {
  constexpr Code unused = ~Code{0};
  std::vector<Code> renumbered(size(), unused);
  Spellings kept;
  Tile found{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Code spelling = at(rows[i]);
    if (renumbered[spelling] == unused) {
      renumbered[spelling] = kept.size();
      kept.dictionary_.append(dictionary_[spelling]);
    }
    found[i % tile_rows] = renumbered[spelling];
    if ((i + 1) % tile_rows == 0 || i + 1 == rows.size()) kept.store(found, i % tile_rows + 1);
  }
  return kept;
}

std::vector<Row> Spellings::counts() const {
  std::vector<Row> counts(size());
  for_each([&counts](Code spelling) { ++counts[spelling]; });
  return counts;
}

Row Spellings::first_row_with(Code spelling) const {
  Row row = spelling;  // No spelling comes earlier than its number.
  while (at(row) != spelling) ++row;
  return row;
}

}  // namespace aq
