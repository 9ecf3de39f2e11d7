#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aq/validate/pipeline.hpp"
#include "cli/options/distance_options.hpp"
#include "cli/options/induce_options.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

/// The options of the learner and of the steps before it, for `aq validate` and `aq predict`.
class PipelineArguments {
 public:
  void define(Options& options);
  /// For a command that reports no figures, where only a model can make use of `--positive`.
  void check_for_predicting() const;

  /// The schema gives `--weights` its meaning.
  Pipeline resolve(const Schema& schema, const Monitor& monitor);

  /// The learner and the options given for it: "knn --neighbours 3".
  std::string label() const;
  std::uint64_t seed() const { return seed_; }

 private:
  void define_learner(Options& options);
  void define_preparation(Options& options);
  void define_clustering(Options& options);

  bool learns_weights() const { return !learn_weights_->given.empty(); }
  bool decomposes() const { return !decompose_->given.empty(); }
  bool measures_distance() const;
  bool searches_clusters() const;

  Pipeline pipeline_;
  std::uint64_t seed_ = 1;
  InduceArguments rules_;
  DistanceArguments distance_;
  WeightOptions weighting_;
  DecomposeOptions decomposition_;
  const Option* learn_weights_ = nullptr;
  const Option* decompose_ = nullptr;
  /// All the options but `--seed`, with `--learner` first.
  std::vector<const Option*> in_label_;
};

}  // namespace aq::cli
