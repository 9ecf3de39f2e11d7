#pragma once

#include <cstddef>
#include <vector>

#include "aq/core/row_set.hpp"
#include "aq/table/table.hpp"
#include "induce/cases/blocks.hpp"

namespace aq {

/// A pass over the cases is shared among threads in runs of this many words.
inline constexpr std::size_t words_a_run = 256;
/// Looking up the cells of fewer cases is not worth sharing.
inline constexpr std::size_t cases_for_threads = 4000;

/// The training rows as the learners see them: cases, numbered so that each concept is one run in
/// table order, with the blocks of every attribute. All row sets in induce/ hold these numbers.
class TrainingSet {
 public:
  /// The cases of one class. Concepts are in order of first appearance among the training rows.
  struct Concept {
    Code decision;
    Row first;
    Row last;

    std::size_t size() const { return last - first; }
  };

  /// `rows` must not be empty. They and `table` must outlive this.
  TrainingSet(const Table& table, RowSpan rows, std::size_t most_bins = 32);
  TrainingSet(const TrainingSet&) = delete;
  TrainingSet& operator=(const TrainingSet&) = delete;

  const Table& table() const { return table_; }
  std::size_t size() const { return rows_.size(); }
  Row table_row(Row position) const { return rows_[position]; }
  /// The table row of each case.
  RowSpan case_rows() const { return rows_; }
  /// In table order.
  RowSpan table_rows() const { return table_rows_; }
  const RowSet& all() const { return all_; }
  /// Whether threads would repay their start.
  bool is_large() const { return size() * attribute_count() >= 20'000; }

  const std::vector<Concept>& concepts() const { return concepts_; }
  std::size_t concept_of(Row position) const { return concept_of_row(rows_[position]); }
  /// For one of table_rows().
  std::size_t concept_of_row(Row row) const { return concept_index_[table_.class_of(row)]; }
  const RowSet& members(std::size_t index) const { return members_[index]; }

  std::size_t attribute_count() const { return attributes_.size(); }
  const AttributeBlocks& attribute(std::size_t index) const { return attributes_[index]; }
  /// Whether some attribute has them.
  bool has_wild_cells() const;
  /// Orders attributes so that splitting the cases by them leaves few together soonest.
  void put_most_varied_first(RowList& attributes) const;
  /// The codes of a case's cells.
  std::vector<Code> describe(Row position) const;

  /// Sets `result`, which may be `source`, to the cases of `source` that satisfy the selector.
  void narrow(const SparseRows& source, const Selector& selector, const Block& block,
              SparseRows& result) const;
  void narrow(SparseRows& cases, const Selector& selector) const;
  void narrow(RowSet& cases, const Selector& selector) const;

 private:
  void order_by_concept();

  const Table& table_;
  RowSpan table_rows_;
  RowList rows_;
  RowSet all_;
  std::vector<Concept> concepts_;
  std::vector<RowSet> members_;
  std::vector<std::size_t> concept_index_;
  std::vector<AttributeBlocks> attributes_;
};

}  // namespace aq
