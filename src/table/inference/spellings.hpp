#pragma once

#include <cstddef>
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

  Code size() const { return dictionary_.size(); }
  std::size_t bytes() const { return dictionary_.bytes(); }
  /// Its cell_text, so two spellings may have the same text.
  std::string_view text(Code spelling) const;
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

  /// The rows that have each spelling.
  std::vector<Row> counts() const;
  Row first_row_with(Code spelling) const;

 private:
  Dictionary dictionary_;
  CodeList rows_;
  bool is_listing_ = false;
};

}  // namespace aq
