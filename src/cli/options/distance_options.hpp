#pragma once

#include <optional>
#include <string>

#include "aq/distance/metric.hpp"
#include "aq/distance/weights_file.hpp"
#include "aq/prepare/weights.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

/// `--distance`, `--scale` and `--weights`.
class DistanceArguments {
 public:
  void define(Options& options);

  /// The file is read once, however many tables ask.
  DistanceOptions resolve(const Schema& schema, const Monitor& monitor = {});

 private:
  Norm norm_ = Norm::manhattan;
  Scaling scaling_ = Scaling::range;
  std::optional<std::string> path_;
  std::optional<WeightsFile> file_;
};

Choices<WeightSearch> weight_searches();

/// `--evaluator` and the searches' parameters. The caller adds the option that chooses the search,
/// and `--seed`, `--beta` and `--clusters`, which other steps share.
void define_weight_learning(Options& options, WeightOptions& learning);

}  // namespace aq::cli
