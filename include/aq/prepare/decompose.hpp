#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "aq/cluster/clustering.hpp"

namespace aq {

enum class Decompose : std::uint8_t {
  cluster,    ///< A subclass for each cluster of a supervised clustering.
  per_class,  ///< k-means within each class, then merging as far as it helps naive Bayes.
};

struct DecomposeOptions {
  Decompose method = Decompose::per_class;
  /// Per class: the most subclasses that a class starts with.
  std::size_t subclasses = 10;
  /// Per class: whether to merge.
  bool merge = true;
  /// The rows of a smaller subclass join the nearest ones of their class.
  std::size_t min_rows = 5;
};

struct Decomposition {
  /// The same attributes, with subclasses named `CLASS_1`, `CLASS_2`, ..., largest first. A row
  /// that was not decomposed is in its class's first subclass.
  Table table;
  /// The original class of each subclass. Every row's subclass maps back to its own class.
  std::vector<Code> class_of;
};

/// Splits the classes of `rows`. The per-class method takes only the seed from `clustering`.
Decomposition decompose(const Table& table, RowSpan rows, const DistanceOptions& distance = {},
                        const DecomposeOptions& options = {}, const ClusterOptions& clustering = {},
                        const Monitor& monitor = {});

}  // namespace aq
