#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "aq/cluster/clustering.hpp"
#include "aq/table/read_options.hpp"
#include "calls.hpp"
#include "cli/options/distance_options.hpp"
#include "cli/options/learning_options.hpp"

// The estimators' parameters, which the command line's own definitions parse and check.

namespace aq::python {

/// By flag, without its dashes: what would follow each use of it on the command line.
using Given = std::map<std::string, std::vector<std::string>>;

class Parameters {
 public:
  ReadOptions read;
  Call call;

  Parameters() = default;
  Parameters(const Parameters&) = delete;
  Parameters& operator=(const Parameters&) = delete;

  void apply(const Given& given);
  const cli::Options& options() const { return options_; }

 protected:
  ~Parameters() = default;

  /// scikit-learn's name for the seed. Meta-estimators set it on whatever they are given, so it is
  /// no error where nothing is random.
  void define_random_state(std::uint64_t& seed);
  void define_common();

  cli::Options options_;
};

class InduceParameters final : public Parameters {
 public:
  cli::LearningArguments learning;

  InduceParameters();
};

class ClusterParameters final : public Parameters {
 public:
  ClusterOptions clustering;
  cli::DistanceArguments distance;

  ClusterParameters();
};

class WilsonParameters final : public Parameters {
 public:
  std::size_t neighbours = 1;
  cli::DistanceArguments distance;

  WilsonParameters();
};

void bind_parameters(nb::module_& module);

}  // namespace aq::python
