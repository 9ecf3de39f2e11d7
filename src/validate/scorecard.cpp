#include "aq/validate/scorecard.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace aq {
namespace {

constexpr std::uint64_t certainty = 1'000'000'000;

}  // namespace

Rate rate(std::size_t part, std::size_t whole) {
  if (whole == 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

double ConfidenceBin::mean_confidence() const { return *rate(confidence_sum, rows) / certainty; }

void Scorecard::add(Code actual, const Prediction& prediction) {
  const std::uint64_t confidence = std::llround(prediction.confidence * certainty);
  ConfidenceBin& bin = bins_[std::min(confidence * bins_.size() / certainty, bins_.size() - 1)];
  ++tested_;
  ++bin.rows;
  bin.confidence_sum += confidence;
  ++classes_[actual].actual;
  ++classes_[prediction.decision].predicted;
  if (prediction.decision == actual) {
    ++classes_[actual].right;
    ++bin.right;
  } else {
    ++errors_;
    ++mistakes_[{actual, prediction.decision}];
  }
}

std::size_t Scorecard::count(Code actual, Code predicted) const {
  if (actual == predicted) return classes_[actual].right;
  const auto found = mistakes_.find({actual, predicted});
  return found == mistakes_.end() ? 0 : found->second;
}

std::vector<Confusion> Scorecard::confusions() const {
  std::vector<Confusion> cells;
  cells.reserve(mistakes_.size());
  for (const auto& [pair, rows] : mistakes_) cells.push_back({pair.first, pair.second, rows});
  std::ranges::stable_sort(cells, std::greater{}, &Confusion::rows);
  return cells;
}

double Scorecard::error_rate() const { return rate(errors_, tested_).value(); }

Code Scorecard::majority_class() const {
  return std::ranges::max_element(classes_, {}, &ClassScore::actual) - classes_.begin();
}

double Scorecard::majority_error_rate() const {
  return rate(tested_ - classes_[majority_class()].actual, tested_).value();
}

double Scorecard::balanced_accuracy() const {
  double recalls = 0;
  double occurring = 0;
  for (const ClassScore& score : classes_) {
    recalls += score.recall().value_or(0);
    occurring += score.actual > 0 ? 1 : 0;
  }
  return recalls / occurring;
}

double Scorecard::calibration_error() const {
  std::uint64_t gaps = 0;
  for (const ConfidenceBin& bin : bins_) {
    const std::uint64_t right = bin.right * certainty;
    gaps += std::max(right, bin.confidence_sum) - std::min(right, bin.confidence_sum);
  }
  return rate(gaps, tested_).value() / certainty;
}

}  // namespace aq
