#pragma once

#include <cstddef>
#include <vector>

#include "aq/table/cases.hpp"

namespace aq {

struct Prediction {
  Code decision = 0;
  /// An estimate of the probability that `decision` is right.
  double confidence = 0;
};

/// Rules and their conditions, or the rows or centroids that a distance-based model keeps.
struct ModelSize {
  std::size_t rules = 0;
  std::size_t conditions = 0;
  std::size_t prototypes = 0;
};

/// A fitted model. Cases and predicted classes are coded by the schema that it was made for, which
/// is the training table's unless stated. It may be used from several threads at once.
class Classifier {
 public:
  virtual ~Classifier() = default;

  virtual std::vector<Prediction> classify(const Cases& cases) const = 0;
  virtual ModelSize size() const = 0;
};

}  // namespace aq
