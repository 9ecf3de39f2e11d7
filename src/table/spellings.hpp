#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "aq/core/rows.hpp"
#include "table/dictionary.hpp"
#include "table/records.hpp"

namespace aq {

/// A column as typed: its spellings in order of first appearance, and which of them each row has.
/// Types are inferred, and text is converted, once for each spelling rather than for each cell.
/// In a column of very many numbers the later cells each count as a new spelling, since looking
/// them up would cost more than it saves.
class Spellings {
 public:
  /// The rows that are looked up at a time.
  static constexpr std::size_t tile_rows = 256;

  Code size() const { return dictionary_.size(); }
  std::size_t bytes() const { return dictionary_.bytes(); }
  std::size_t row_count() const { return indexed_rows() + listed_rows_; }
  /// Without spaces and the formula guard, so two spellings may have the same text.
  std::string_view text(Code spelling) const;
  Code at(Row row) const;

  /// Adds one column of some of the records.
  void add(const Records& records, std::size_t column, std::size_t begin, std::size_t end);
  void finish() { dictionary_.drop_index(); }

  Spellings of_rows(RowSpan rows) const;

  /// Calls `visit` with each row's spelling.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Code spelling : narrow_) visit(spelling);
    for (const Code spelling : medium_) visit(spelling);
    for (const Code spelling : wide_) visit(spelling);
    for (Code spelling = size() - listed_rows_; spelling < size(); ++spelling) visit(spelling);
  }

  /// Writes each row's entry in `codes`, which has one for each spelling.
  template <class Stored>
  void translate(std::span<const Code> codes, Stored* out) const {
    Code same = 0;
    while (same < codes.size() && codes[same] == same) ++same;
    if (same == codes.size() && narrow_.size() == row_count()) {
      std::copy(narrow_.begin(), narrow_.end(), out);
    } else {
      for_each([&out, codes](Code spelling) { *out++ = codes[spelling]; });
    }
  }

  /// The rows that have each spelling.
  std::vector<Row> counts() const;
  Row first_row_with(Code spelling) const;

 private:
  using Tile = std::array<Code, tile_rows>;
  std::size_t indexed_rows() const { return narrow_.size() + medium_.size() + wide_.size(); }
  void store(const Tile& spellings, std::size_t count);
  bool are_many_numbers() const;

  Dictionary dictionary_;
  /// Successive runs of rows, each as narrow as the spellings seen by then allow.
  std::vector<std::uint8_t> narrow_;
  std::vector<std::uint16_t> medium_;
  std::vector<std::uint32_t> wide_;
  Code listed_rows_ = 0;
};

}  // namespace aq
