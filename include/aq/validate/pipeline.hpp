#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "aq/classify/classifier.hpp"
#include "aq/induce/induce.hpp"
#include "aq/prepare/decompose.hpp"
#include "aq/prepare/weights.hpp"

namespace aq {

/// `rules` is AQ or LEM2, as InduceOptions says.
enum class Learner : std::uint8_t { rules, knn, centroid, bayes };

enum class Editing : std::uint8_t { wilson, cluster };

/// The steps from training rows to a classifier, in the order in which they run.
struct Pipeline {
  /// For every step that measures distance. Learnt weights start from its weights.
  DistanceOptions distance;
  std::optional<WeightOptions> weighting;

  std::optional<Editing> editing;
  std::size_t edit_neighbours = 1;
  std::optional<DecomposeOptions> decomposition;
  /// For editing and decomposition. Its seed and number of clusters serve the centroid learner too.
  ClusterOptions clustering;

  Learner learner = Learner::rules;
  /// Its target, positive class and recall hold for every learner.
  InduceOptions rules;
  std::size_t neighbours = 1;

  bool has_preparation() const { return weighting || editing || decomposition; }
};

/// Whether such rules can be learnt after decomposition, which leaves no one positive class.
bool suits_subclasses(const InduceOptions& rules);

/// The table with the classes that the pipeline predicts: with a target, that class and the rest.
Table scored_table(const Table& table, const Pipeline& pipeline);

/// Fits every step on `rows` of a scored_table alone. The classifier takes and predicts its codes.
std::unique_ptr<Classifier> fit_pipeline(const Table& table, RowSpan rows, const Pipeline& pipeline,
                                         const Monitor& monitor = {});

}  // namespace aq
