#include "induce/cases/training_set.hpp"

#include <algorithm>
#include <functional>

#include "aq/core/parallel.hpp"

namespace aq {

TrainingSet::TrainingSet(const Table& table, RowSpan rows, std::size_t most_bins)
    : table_(table),
      table_rows_(rows),
      rows_(rows.size()),
      all_(rows.size(), 0, static_cast<Row>(rows.size())),
      concept_index_(table.class_count(), table.class_count()),
      attributes_(table.attribute_count()) {
  order_by_concept();
  for (const Concept& run : concepts_) members_.emplace_back(size(), run.first, run.last);
  parallel_for(
      attribute_count(),
      [&](std::size_t index) { attributes_[index] = {table, index, rows_, most_bins}; },
      is_large());
}

void TrainingSet::order_by_concept() {
  const std::vector<std::size_t> sizes = table_.class_sizes(table_rows_);
  RowList places(table_.class_count());
  for (const Row row : table_rows_) {
    const Code decision = table_.class_of(row);
    if (concept_index_[decision] == table_.class_count()) {
      concept_index_[decision] = concepts_.size();
      const Row first = places[decision] = concepts_.empty() ? 0 : concepts_.back().last;
      concepts_.push_back({decision, first, static_cast<Row>(first + sizes[decision])});
    }
    rows_[places[decision]++] = row;
  }
}

bool TrainingSet::has_wild_cells() const {
  return std::ranges::any_of(attributes_, &AttributeBlocks::has_wild_cells);
}

void TrainingSet::put_most_varied_first(RowList& attributes) const {
  std::ranges::sort(attributes, std::greater{},
                    [this](Row attribute) { return attributes_[attribute].value_count(); });
}

std::vector<Code> TrainingSet::describe(Row position) const {
  std::vector<Code> codes;
  codes.reserve(attribute_count());
  for (const AttributeBlocks& blocks : attributes_) codes.push_back(blocks.code(position));
  return codes;
}

void TrainingSet::narrow(const SparseRows& source, const Selector& selector, const Block& block,
                         SparseRows& result) const {
  if (block.is_exact()) return result.assign_common(source, block.words, block.flip);
  const auto filter = [&, &blocks = attributes_[selector.attribute]](Word bits, std::size_t index) {
    return blocks.filter(selector, block, bits, index);
  };
  const std::span<const SparseRows::Chunk> chunks = source.chunks();
  if (source.count() < cases_for_threads) return result.assign_filtered(source, filter);
  std::vector<Word> kept(chunks.size());
  parallel_pass(chunks.size(), chunks.size() / 8 + 1, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) kept[i] = filter(chunks[i].bits, chunks[i].index);
  });
  result.assign_filtered(source,
                         [next = kept.begin()](Word, std::size_t) mutable { return *next++; });
}

void TrainingSet::narrow(SparseRows& cases, const Selector& selector) const {
  narrow(cases, selector, attributes_[selector.attribute].block(selector), cases);
}

void TrainingSet::narrow(RowSet& cases, const Selector& selector) const {
  const AttributeBlocks& blocks = attributes_[selector.attribute];
  const Block block = blocks.block(selector);
  if (block.is_exact()) return cases.keep(block.words, block.flip);
  const std::span<Word> words = cases.words();
  parallel_pass(words.size(), words_a_run, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      if (words[i] != 0) words[i] = blocks.filter(selector, block, words[i], i);
    }
  });
}

}  // namespace aq
