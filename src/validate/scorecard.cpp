#include "aq/validate/scorecard.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <ranges>

#include "aq/core/order.hpp"
#include "aq/rules/coverage.hpp"

namespace aq {

std::optional<std::pair<double, double>> interval_of(double part, double whole, double redundancy) {
  return rate(part, whole).transform([&](double share) {
    return wilson_interval(share, whole / redundancy);
  });
}

void Scorecard::add(Code actual, const Prediction& prediction,
                    std::span<const double> probabilities, double weight) {
  // A confidence that is 0.7 but for rounding belongs to the bin that starts there.
  const auto tenths = static_cast<std::size_t>(10 * prediction.confidence + 5e-9);
  ConfidenceBin& bin = bins_[std::min(tenths, bins_.size() - 1)];
  tested_ += weight;
  bin.rows += weight;
  bin.confidence_sum += weight * prediction.confidence;
  classes_[actual].actual += weight;
  classes_[prediction.decision].predicted += weight;
  if (prediction.decision == actual) {
    classes_[actual].right += weight;
    bin.right += weight;
  } else {
    errors_ += weight;
    mistakes_[{actual, prediction.decision}] += weight;
  }
  if (!probabilities.empty()) add_probabilities(actual, probabilities, weight);
}

void Scorecard::add_probabilities(Code actual, std::span<const double> probabilities,
                                  double weight) {
  // As in scikit-learn, a certain mistake costs 36 and not infinity.
  constexpr double least = std::numeric_limits<double>::epsilon();
  count_probabilities(classes_.size());
  const bool ranks_all = rankings_.size() != 2 || !positive_;
  for (Code code = 0; code < classes_.size(); ++code) {
    const double probability = code < probabilities.size() ? probabilities[code] : 0;
    const double miss = (code == actual ? 1 : 0) - probability;
    squared_errors_ += weight * miss * miss;
    if (code == actual) log_losses_ -= weight * std::log(std::clamp(probability, least, 1 - least));
    if (code < rankings_.size() && (ranks_all || code == positive_)) {
      rankings_[code].add(probability, code == actual, weight);
    }
  }
}

void Scorecard::count_probabilities(std::size_t more) {
  probabilities_ += more;
  if (rankings_.size() > 2 && probabilities_ > most_ranked) rankings_.clear();
}

void Scorecard::merge(const Scorecard& other) {
  tested_ += other.tested_;
  errors_ += other.errors_;
  for (auto [own, more] : std::views::zip(classes_, other.classes_)) {
    own = {own.actual + more.actual, own.predicted + more.predicted, own.right + more.right};
  }
  for (const auto& [cell, rows] : other.mistakes_) mistakes_[cell] += rows;
  for (auto [own, more] : std::views::zip(bins_, other.bins_)) {
    own = {own.rows + more.rows, own.right + more.right, own.confidence_sum + more.confidence_sum};
  }
  log_losses_ += other.log_losses_;
  squared_errors_ += other.squared_errors_;
  count_probabilities(other.probabilities_);
  for (auto [own, more] : std::views::zip(rankings_, other.rankings_)) own.merge(more);
}

void Scorecard::settle() {
  for (ClassRanking& ranking : rankings_) ranking.settle();
}

const ClassRanking& Scorecard::ranking() const {
  static const ClassRanking none;
  return positive_ && *positive_ < rankings_.size() ? rankings_[*positive_] : none;
}

double Scorecard::count(Code actual, Code predicted) const {
  if (actual == predicted) return classes_[actual].right;
  const auto found = mistakes_.find({actual, predicted});
  return found == mistakes_.end() ? 0 : found->second;
}

std::vector<Confusion> Scorecard::confusions() const {
  std::vector<Confusion> cells;
  cells.reserve(mistakes_.size());
  for (const auto& [pair, rows] : mistakes_) cells.push_back({pair.first, pair.second, rows});
  sort_descending(cells, &Confusion::rows);
  return cells;
}

std::optional<Code> Scorecard::sole_prediction() const {
  const auto occurs = [](double rows) { return rows > 0; };
  if (std::ranges::count_if(classes_, occurs, &ClassScore::predicted) != 1 ||
      std::ranges::count_if(classes_, occurs, &ClassScore::actual) < 2) {
    return std::nullopt;
  }
  return std::ranges::find_if(classes_, occurs, &ClassScore::predicted) - classes_.begin();
}

Rate Scorecard::figure(Figure figure) const {
  const double estimated = probabilities_ > 0 ? tested_ : 0;
  switch (figure) {
    case Figure::error_rate: return error_rate();
    case Figure::auc: return mean_over_rankings(&ClassRanking::auc);
    case Figure::average_precision: return mean_over_rankings(&ClassRanking::average_precision);
    case Figure::log_loss: return rate(log_losses_, estimated);
    case Figure::brier:
      return rate(squared_errors_, estimated * static_cast<double>(classes_.size()));
    case Figure::balanced_accuracy: return balanced_accuracy();
    case Figure::calibration_error: return calibration_error();
    case Figure::recall: return positive_ ? classes_[*positive_].recall() : Rate();
    case Figure::precision: return positive_ ? classes_[*positive_].precision() : Rate();
  }
  std::unreachable();
}

Figures Scorecard::figures() const {
  Figures all;
  for (const FigureName& name : figure_names) all[name.figure] = figure(name.figure);
  return all;
}

Rate Scorecard::mean_over_rankings(Rate (ClassRanking::*measure)() const) const {
  double sum = 0;
  double defined = 0;
  for (const ClassRanking& ranking : rankings_) {
    const Rate value = (ranking.*measure)();
    sum += value.value_or(0);
    defined += value ? 1 : 0;
  }
  return rate(sum, defined);
}

Code Scorecard::majority_class() const {
  return std::ranges::max_element(classes_, {}, &ClassScore::actual) - classes_.begin();
}

double Scorecard::majority_error_rate() const {
  return std::max(0.0, tested_ - classes_[majority_class()].actual) / tested_;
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
  double gaps = 0;
  for (const ConfidenceBin& bin : bins_) gaps += std::abs(bin.right - bin.confidence_sum);
  return gaps / tested_;
}

}  // namespace aq
