#include "induce/exact/cover.hpp"

#include <algorithm>
#include <span>

#include "aq/core/order.hpp"

namespace aq {

void drop_needless_clauses(const TrainingSet& cases, std::vector<Clause>& clauses, RowSpan order,
                           std::size_t spare) {
  // A stack of each clause's words, less the cases that later clauses match.
  std::vector<Word> not_matched_later;
  RowSet matched(cases.size());
  const std::span<Word> words = matched.words();
  for (std::size_t i = order.size(); i-- > 0;) {
    for (const auto [bits, index] : clauses[order[i]].matched.chunks()) {
      not_matched_later.push_back(bits & ~words[index]);
      words[index] |= bits;
    }
  }
  std::ranges::fill(words, 0);
  SparseRows alone;
  std::size_t top = not_matched_later.size();
  for (std::size_t i = 0; i < order.size(); ++i) {
    SparseRows& own = clauses[order[i]].matched;
    std::size_t next = top -= own.chunks().size();
    alone.assign_filtered(
        own, [&](Word, std::size_t index) { return not_matched_later[next++] & ~words[index]; });
    if (alone.count() <= (i + 1 < order.size() ? spare : 0)) own.clear();
    own.add_to(matched);
  }
  std::erase_if(clauses, [](const Clause& clause) { return clause.matched.empty(); });
}

void truncate_cover(const TrainingSet& cases, std::vector<Clause>& cover, std::size_t spare) {
  RowList order = first_rows(cover.size());
  sort_descending(order, [&cover](Row index) { return cover[index].matched.count(); });
  std::ranges::reverse(order);
  drop_needless_clauses(cases, cover, order, spare);
}

}  // namespace aq
