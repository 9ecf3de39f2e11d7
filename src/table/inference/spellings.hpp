#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "aq/core/rows.hpp"
#include "aq/table/code_list.hpp"
#include "table/records/dictionary.hpp"

namespace aq {

/// A column as typed: its spellings in order of first appearance, and which of them each row has.
/// Types are inferred, and text is converted, once for each spelling rather than for each cell.
class Spellings {
 public:
  /// The most rows that are added at a time.
  static constexpr std::size_t tile_rows = std::tuple_size_v<CodeList::Tile>;

  Spellings() = default;
  /// A column from memory, whose spellings are the bytes of numbers or dates. NaN is missing.
  Spellings(std::span<const double> quantities, Type type);

  /// The type of such a column. Its text() is written out at the first call, so that must not come
  /// from two threads at once.
  std::optional<Type> held_type() const { return held_type_; }
  double quantity(Code spelling) const {
    double value = 0;
    std::memcpy(&value, dictionary_[spelling].data(), sizeof value);
    return value;
  }

  Code size() const { return dictionary_.size(); }
  std::size_t bytes() const { return dictionary_.bytes(); }
  /// Its cell_text, so two spellings may have the same text.
  std::string_view text(Code spelling) const;
  std::string_view untrimmed(Code spelling) const { return dictionary_[spelling]; }
  /// Each row's spelling.
  const CodeList& rows() const { return rows_; }
  CodeList take_rows() { return std::move(rows_); }

  /// In a column of very many numbers or dates the later cells each count as a new spelling, since
  /// looking them up would cost more than it saves.
  bool is_listing() const { return is_listing_; }

  void reserve(std::size_t rows) { rows_.reserve(rows); }
  /// `found` is room to work in.
  void add(CellList::Slice cells, std::size_t count, CodeList::Tile& found);
  void finish() { dictionary_.drop_index(); }

  Spellings of_rows(RowSpan rows) const;
  /// The column whose rows have the spellings `text_of(code_of(row))`, for codes below `bound`.
  template <class CodeOf, class TextOf>
  static Spellings of_codes(std::size_t rows, std::size_t bound, CodeOf code_of, TextOf text_of) {
    constexpr Code unused = ~Code{0};
    std::vector<Code> renumbered(bound, unused);
    Spellings column;
    column.reserve(rows);
    CodeList::Tile found{};
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t code = code_of(row);
      if (renumbered[code] == unused) renumbered[code] = column.dictionary_.append(text_of(code));
      found[row % tile_rows] = renumbered[code];
      if ((row + 1) % tile_rows == 0 || row + 1 == rows) {
        column.rows_.append(found, row % tile_rows + 1, column.size());
      }
    }
    return column;
  }

  /// The rows that have each spelling.
  std::vector<Row> counts() const;
  Row first_row_with(Code spelling) const;

 private:
  Dictionary dictionary_;
  CodeList rows_;
  bool is_listing_ = false;
  std::optional<Type> held_type_;
  mutable CellList written_;
};

}  // namespace aq
