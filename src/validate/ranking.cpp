#include "aq/validate/ranking.hpp"

#include <algorithm>
#include <array>

namespace aq {

void ClassRanking::add(double probability, bool is_positive, double weight) {
  constexpr std::size_t least_unsettled = 1024;
  steps_.push_back({probability, is_positive ? weight : 0, is_positive ? 0 : weight});
  if (steps_.size() > 2 * settled_ + least_unsettled) settle();
}

void ClassRanking::merge(const ClassRanking& other) {
  if (steps_.empty()) settled_ = other.settled_;
  steps_.append_range(other.steps_);
  if (steps_.size() > 2 * settled_) settle();
}

void ClassRanking::settle() {
  const auto is_above = [](const Step& a, const Step& b) { return a.probability > b.probability; };
  const auto unsettled = steps_.begin() + static_cast<std::ptrdiff_t>(settled_);
  std::stable_sort(unsettled, steps_.end(), is_above);
  std::inplace_merge(steps_.begin(), unsettled, steps_.end(), is_above);
  settled_ = 0;
  for (const Step step : steps_) {
    if (settled_ > 0 && steps_[settled_ - 1].probability == step.probability) {
      steps_[settled_ - 1].positives += step.positives;
      steps_[settled_ - 1].negatives += step.negatives;
    } else {
      steps_[settled_++] = step;
    }
  }
  steps_.resize(settled_);
}

/// Calls `visit(point, previous)` for each threshold, from the highest.
template <class Visit>
void ClassRanking::for_each_point(Visit visit) const {
  double positives = 0;
  double negatives = 0;
  for (const Step& step : steps_) {
    positives += step.positives;
    negatives += step.negatives;
  }
  if (positives == 0 || negatives == 0) return;
  double found = 0;
  double mistaken = 0;
  OperatingPoint previous;
  for (const Step& step : steps_) {
    found += step.positives;
    mistaken += step.negatives;
    const double flagged = (found + mistaken) / (positives + negatives);
    const OperatingPoint point{.threshold = step.probability,
                               .flagged = flagged,
                               .recall = found / positives,
                               .false_positive_rate = mistaken / negatives,
                               .precision = found / (found + mistaken),
                               .lift = found / positives / flagged};
    visit(point, previous);
    previous = point;
  }
}

Rate ClassRanking::auc() const {
  Rate area;
  for_each_point([&](const OperatingPoint& point, const OperatingPoint& previous) {
    const double width = point.false_positive_rate - previous.false_positive_rate;
    area = area.value_or(0) + width * (point.recall + previous.recall) / 2;
  });
  return area;
}

Rate ClassRanking::average_precision() const {
  Rate sum;
  for_each_point([&](const OperatingPoint& point, const OperatingPoint& previous) {
    sum = sum.value_or(0) + (point.recall - previous.recall) * point.precision;
  });
  return sum;
}

std::vector<OperatingPoint> ClassRanking::curve() const {
  constexpr double least_step = 1.0 / 300;
  std::vector<OperatingPoint> points;
  for_each_point([&](const OperatingPoint& point, const OperatingPoint&) {
    if (points.empty() || point.threshold == steps_.back().probability ||
        point.flagged - points.back().flagged >= least_step ||
        point.recall - points.back().recall >= least_step) {
      points.push_back(point);
    }
  });
  return points;
}

std::vector<OperatingPoint> ClassRanking::short_table() const {
  static constexpr std::array shares = {0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75};
  std::vector<OperatingPoint> points;
  for_each_point([&](const OperatingPoint& point, const OperatingPoint& previous) {
    const auto* const next = std::ranges::upper_bound(shares, previous.flagged);
    if (next != shares.end() && point.flagged >= *next) points.push_back(point);
  });
  return points;
}

}  // namespace aq
