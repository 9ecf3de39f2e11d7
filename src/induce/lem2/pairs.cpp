#include "induce/lem2/pairs.hpp"

#include <algorithm>
#include <numeric>

namespace aq {
namespace {

/// The training cases with each code. `first_seen` is told the codes as the rows first show them.
template <class Visit>
std::vector<Row> count_cells(const TrainingSet& cases, const Column& column, Visit&& first_seen) {
  std::vector<Row> counts(column.levels() + missing_kinds);
  column.with_codes([&](const auto* cells) {
    for (const Row row : cases.table_rows()) {
      if (counts[cells[row]]++ == 0) first_seen(cells[row]);
    }
  });
  return counts;
}

/// Calls `visit` with a case of each concept, and the concept's number of attribute-concept cells.
template <class Visit>
void for_concept_cells(const TrainingSet& cases, const AttributeBlocks& blocks, Visit&& visit) {
  if (!blocks.has_wild_cells()) return;
  for (const TrainingSet::Concept& run : cases.concepts()) {
    Row cells = 0;
    for (Row position = run.first; position < run.last; ++position) {
      cells += blocks.code(position) == blocks.code_of(Missing::concept_value) ? 1 : 0;
    }
    if (cells > 0) visit(run.first, cells);
  }
}

}  // namespace

Ladder::Ladder(const TrainingSet& cases, std::uint32_t attribute, Relation relation,
               std::span<const Row> counts)
    : blocks_(&cases.attribute(attribute)),
      side_{attribute, relation},
      cuts_(blocks_->value_count() - 1),
      rungs_(counts.size(), top() + 1),
      sizes_(top() + 2) {
  Row index = 0;
  for (Code code = 0; blocks_->is_known(code); ++code) {
    if (counts[code] == 0) continue;
    if (index > 0) cuts_[index - 1] = std::midpoint(cuts_[index - 1], code);
    if (index < top()) cuts_[index] = code;
    rungs_[code] = relation == Relation::at_most ? index : top() - index;
    sizes_[rungs_[code]] = counts[code];
    ++index;
  }
  rungs_[blocks_->code_of(Missing::any)] = 0;
  rungs_[blocks_->code_of(Missing::concept_value)] = by_concept;
  sizes_[0] += counts[blocks_->code_of(Missing::any)];
  for_concept_cells(cases, *blocks_,
                    [this](Row position, Row cells) { sizes_[concept_rung(position)] += cells; });
  std::partial_sum(sizes_.begin(), sizes_.end(), sizes_.begin());
}

Row Ladder::concept_rung(Row position) const {
  const std::span<const Code> values = blocks_->concept_values(position);
  return values.empty() ? top() + 1 : std::min(rungs_[values.front()], rungs_[values.back()]);
}

Pair Ladder::pair(Row rung) const {
  const Row above = side_.relation == Relation::at_least ? 1 : 0;
  const Row cut = above == 1 ? top() - 1 - rung : rung;
  return {{side_.attribute, side_.relation, cuts_[cut] + above}, sizes_[rung], 2 * cut + above};
}

Pairs::Pairs(const TrainingSet& cases) : cases_(cases) {
  for (std::uint32_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
    if (cases.attribute(attribute).is_ordered()) {
      add_cuts(attribute);
    } else {
      add_values(attribute);
    }
  }
  const auto precedes = [](const Pair& a, const Pair& b) { return a.precedes(b); };
  std::ranges::sort(common_, precedes);
  std::ranges::sort(rare_, precedes);
  find_bitsets();
  list_rare_members();
}

void Pairs::add_values(std::uint32_t attribute) {
  const AttributeBlocks& blocks = cases_.attribute(attribute);
  std::vector<Code> codes;
  codes.reserve(blocks.value_count() + missing_kinds);
  std::vector<Row> sizes =
      count_cells(cases_, blocks.column(), [&codes](Code code) { codes.push_back(code); });
  for_concept_cells(cases_, blocks, [&](Row position, Row cells) {
    for (const Code value : blocks.concept_values(position)) sizes[value] += cells;
  });
  const std::size_t rare_before = rare_.size();
  for (Row place = 0; place < codes.size(); ++place) {
    const Code code = codes[place];
    const Row size = sizes[code] + sizes[blocks.code_of(Missing::any)];
    if (blocks.is_known(code)) {
      (blocks.shares_bin(code) && !blocks.has_wild_cells() ? rare_ : common_)
          .push_back({{attribute, Relation::equal, code}, size, place});
    } else if (blocks.missing_kind(code) == Missing::plain) {
      common_.push_back({{attribute, Relation::missing}, size, place});
    }
  }
  if (rare_.size() > rare_before) {
    rare_columns_.push_back({attribute, std::vector<Row>(sizes.size(), RareColumn::common)});
  }
}

void Pairs::add_cuts(std::uint32_t attribute) {
  const AttributeBlocks& blocks = cases_.attribute(attribute);
  const std::vector<Row> counts = count_cells(cases_, blocks.column(), [](Code) {});
  has_gapped_cells_ = has_gapped_cells_ || blocks.has_gapped_cells();
  if (blocks.value_count() > 1) {
    ladders_.emplace_back(cases_, attribute, Relation::at_most, counts);
    ladders_.emplace_back(cases_, attribute, Relation::at_least, counts);
  } else if (blocks.value_count() == 1) {
    // A single value has no cut, but may be all that tells a case from one without it.
    RowSet known = cases_.all();
    cases_.narrow(known, {attribute, Relation::known});
    common_.push_back({{attribute, Relation::known}, static_cast<Row>(known.count())});
  }
  if (const Row size = counts[blocks.code_of(Missing::plain)]; size > 0) {
    common_.push_back({{attribute, Relation::missing}, size, ~Row{0}});
  }
}

void Pairs::find_bitsets() {
  bitsets_.reserve(common_.size());
  for (const Pair& pair : common_) {
    const Selector& selector = pair.selector;
    const AttributeBlocks& blocks = cases_.attribute(selector.attribute);
    if (const Block block = blocks.block(selector); block.is_exact() && block.flip == 0) {
      bitsets_.push_back(block.words);
    } else if (selector.relation == Relation::equal && blocks.shares_bin(selector.code)) {
      bitsets_.push_back(nullptr);
    } else {
      cases_.narrow(own_blocks_.emplace_back(cases_.all()), selector);
      bitsets_.push_back(own_blocks_.back().words().data());
    }
  }
}

void Pairs::list_rare_members() {
  std::vector<std::size_t> ends;
  std::size_t total = 0;
  for (const Pair& pair : rare_) {
    const Selector& selector = pair.selector;
    std::ranges::lower_bound(rare_columns_, selector.attribute, {}, &RareColumn::attribute)
        ->indices[selector.code] = static_cast<Row>(ends.size());
    ends.push_back(total);
    total += pair.size;
  }
  rare_members_.resize(total);
  for (std::size_t i = 0; i < rare_.size(); ++i) {
    rare_[i].members = RowSpan(rare_members_).subspan(ends[i], rare_[i].size);
  }
  for (const RareColumn& column : rare_columns_) {
    for (Row position = 0; position < cases_.size(); ++position) {
      const Row index = column.indices[cases_.attribute(column.attribute).code(position)];
      if (index != RareColumn::common) rare_members_[ends[index]++] = position;
    }
  }
}

void Pairs::narrow(const SparseRows& source, const Pair& pair, SparseRows& result) const {
  if (pair.members.empty()) {
    const Block block = cases_.attribute(pair.selector.attribute).block(pair.selector);
    return cases_.narrow(source, pair.selector, block, result);
  }
  result.clear();
  for (auto member = pair.members.begin(); member != pair.members.end();) {
    const std::size_t index = *member / word_bits;
    Word bits = 0;
    for (; member != pair.members.end() && *member / word_bits == index; ++member) {
      if (source.contains(*member)) bits |= bit_of(*member);
    }
    result.append(bits, index);
  }
}

}  // namespace aq
