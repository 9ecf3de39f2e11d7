#pragma once

#include <span>
#include <vector>

#include "induce/weighted/ensemble/boosting.hpp"

namespace aq::weighted {

/// Turns each concept's score into slope x score + its offset.
struct Temperature {
  double slope = 1;
  std::vector<double> offsets;
};

/// The slope that the held-out cases make likeliest; few of them leave it near 1. The offsets keep
/// each concept's mean probability as it was.
Temperature fit_temperature(std::span<const HeldOut* const> parts, std::size_t concepts);

}  // namespace aq::weighted
