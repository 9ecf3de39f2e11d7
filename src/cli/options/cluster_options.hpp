#pragma once

#include "aq/cluster/clustering.hpp"
#include "aq/prepare/decompose.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

/// `--algorithm` and each search's own parameters.
void define_search_options(Options& options, ClusterOptions& clustering);

/// These two also serve weight learning and the centroid learner, so the caller says when they
/// apply.
Option& define_beta(Options& options, double& beta);
Option& define_cluster_count(Options& options, std::optional<std::size_t>& clusters);

/// All of the above, for a command in which nothing else uses them. It leaves out `--seed`.
void define_cluster_options(Options& options, ClusterOptions& clustering);

Choices<Decompose> decompose_methods();

/// The parameters of both methods, without the option that chooses one.
void define_decompose_options(Options& options, DecomposeOptions& decomposition);

}  // namespace aq::cli
