#include "induce/weighted/search/change_points.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <utility>

#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// Counts by code and concept are made if they are few, or a few for each case.
constexpr std::size_t few_counts = 1U << 18U;
constexpr std::size_t counts_a_case = 8;

/// For each code, the cases of each concept that have a lower one.
class CumulativeCounts {
 public:
  CumulativeCounts(const TrainingSet& cases, const Column& column)
      : concepts_(cases.concepts().size()),
        counts_((column.levels() + missing_kinds + 1) * concepts_) {
    column.with_codes([&](const auto* cells) {
      for (std::size_t index = 0; index < concepts_; ++index) {
        const TrainingSet::Concept run = cases.concepts()[index];
        Row* const counts = counts_.data() + concepts_ + index;
        for (Row position = run.first; position < run.last; ++position)
          ++counts[cells[cases.table_row(position)] * concepts_];
      }
    });
    for (std::size_t i = concepts_; i < counts_.size(); ++i) counts_[i] += counts_[i - concepts_];
  }

  /// The code that best parts those from `first` up to `last`, if its chi-squared is beyond chance.
  /// It is one that some case has. Otherwise `first`.
  Code change_point(Code first, Code last) const {
    const Row* const start = below(first);
    boost::container::small_vector<std::pair<std::size_t, float>, 8> present;
    float size = 0;
    float squares = 0;
    for (std::size_t index = 0; index < concepts_; ++index) {
      const auto count = static_cast<float>(below(last)[index] - start[index]);
      if (count > 0) present.emplace_back(index, count);
      size += count;
      squares += count * count;
    }
    const float bar =
        settings::change_point_evidence + 2 * std::log(static_cast<float>(last - first));
    if (present.size() < 2 || size <= bar) return first;

    // The fall in Gini impurity, which for two concepts is chi-squared times the impurity.
    float best = bar * (1 - squares / (size * size)) / size;
    Code point = first;
    for (Code code = first + 1; code < last; ++code) {
      float left = 0;
      for (const auto [index, count] : present)
        left += static_cast<float>(below(code)[index] - start[index]);
      float spread = 0;
      for (const auto [index, count] : present) {
        const float excess =
            static_cast<float>(below(code)[index] - start[index]) - count * left / size;
        spread += excess * excess;
      }
      // One or two cases of a rare concept make a large chi-squared, and mean nothing.
      if (spread < settings::change_point_evidence || spread < best * left * (size - left))
        continue;
      best = spread / (left * (size - left));
      point = code;
    }
    return point;
  }

 private:
  const Row* below(Code code) const { return counts_.data() + code * concepts_; }

  std::size_t concepts_;
  std::vector<Row> counts_;
};

}  // namespace

std::vector<Code> bin_edges(const TrainingSet& cases, std::size_t attribute) {
  const AttributeBlocks& blocks = cases.attribute(attribute);
  const Code levels = blocks.column().levels();
  std::vector<Code> edges;
  for (std::size_t bin = 1; bin <= blocks.bin_count(); ++bin)
    edges.push_back(blocks.first_code(bin));
  if (blocks.value_count() == edges.size() ||
      cases.size() < settings::change_point_evidence * static_cast<double>(edges.size()) ||
      blocks.value_count() * cases.concepts().size() > few_counts + counts_a_case * cases.size()) {
    return edges;
  }

  const CumulativeCounts counts(cases, blocks.column());
  std::vector<std::pair<Code, Code>> runs;
  runs.reserve(edges.size());
  for (std::size_t i = 0; i < edges.size(); ++i)
    runs.emplace_back(edges[i], i + 1 < edges.size() ? edges[i + 1] : levels);
  while (!runs.empty()) {
    const auto [first, last] = runs.back();
    runs.pop_back();
    Code point = counts.change_point(first, last);
    if (point == first) continue;
    while (!blocks.occurs(point)) ++point;
    edges.push_back(point);
    runs.emplace_back(first, point);
    runs.emplace_back(point, last);
  }
  std::ranges::sort(edges);
  return edges;
}

}  // namespace aq::weighted
