#include "validate/refits.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>
#include <vector>

#include "aq/rules/threshold.hpp"
#include "aq/table/splits.hpp"

namespace aq {
namespace {

/// A model whose estimates are revised case by case. The confidence follows the revision.
class Revised final : public Classifier {
 public:
  using Revision = std::function<void(std::span<double> probabilities, Code& decision)>;

  Revised(std::unique_ptr<Classifier> model, Revision revise)
      : model_(std::move(model)), revise_(std::move(revise)) {}

  std::vector<Prediction> classify(const Cases& cases) const override {
    return estimate(cases).predictions;
  }

  Estimates estimate(const Cases& cases) const override {
    Estimates estimates = model_->estimate(cases);
    for (std::size_t row = 0; row < cases.size(); ++row) {
      Prediction& prediction = estimates.predictions[row];
      revise_(estimates.of(row), prediction.decision);
      prediction.confidence = estimates.of(row)[prediction.decision];
    }
    return estimates;
  }

  ModelSize size() const override { return model_->size(); }

 private:
  std::unique_ptr<Classifier> model_;
  Revision revise_;
};

/// The part that the classes' `shares` have in the mixture under which `rows` are likeliest. The
/// log-likelihood is concave, so bisecting its slope finds it.
double likeliest_mixture(const Table& table, RowSpan rows, const Estimates& estimates,
                         std::span<const double> shares) {
  double mixture = 0.5;
  for (int halvings = 2; halvings <= 14; ++halvings) {
    double slope = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Code actual = table.class_of(rows[i]);
      const double own = estimates.of(i)[actual];
      slope += (shares[actual] - own) / std::lerp(own, shares[actual], mixture);
    }
    mixture += std::ldexp(slope > 0 ? 1 : -1, -halvings);
  }
  return mixture;
}

}  // namespace

std::unique_ptr<Classifier> fit_for_recall(const Table& table, RowSpan rows, Code positive,
                                           double recall, const FitModel& fit,
                                           const Monitor& monitor) {
  const auto scores = [&](const Classifier& model, RowSpan tested) {
    const Estimates estimates = model.estimate(Cases(table, tested));
    std::vector<double> column(tested.size());
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = estimates.of(i)[positive];
    return column;
  };
  std::unique_ptr<Classifier> model = fit(rows, monitor);
  const double threshold = threshold_for_recall(
      table, rows, positive, recall,
      [&](RowSpan train, RowSpan test) { return scores(*fit(train, monitor.silenced()), test); },
      [&](RowSpan fitted) { return scores(*model, fitted); });
  return std::make_unique<Revised>(std::move(model), [=, order = first_rows(table.class_count())](
                                                         auto probabilities, Code& decision) {
    decision = class_at_threshold(probabilities, positive, threshold, order);
  });
}

std::unique_ptr<Classifier> fit_tempered(const Table& table, RowSpan rows, std::size_t least_rows,
                                         const FitModel& fit, const Monitor& monitor) {
  constexpr double most_tested = 2000;
  constexpr std::size_t least_tested = 20;
  const auto count = static_cast<double>(rows.size());
  std::unique_ptr<Classifier> model = fit(rows, monitor);
  Random random(1);
  const Split split = hold_out(table, rows, std::min(1.0 / 3, most_tested / count), random);
  if (split.test.size() < least_tested || split.train.size() < least_rows) return model;

  std::vector<double> shares;
  for (const std::size_t size : table.class_sizes(rows))
    shares.push_back(static_cast<double>(size) / count);
  const Estimates trials = fit(split.train, monitor.silenced())->estimate(Cases(table, split.test));
  const double mixture = likeliest_mixture(table, split.test, trials, shares);
  return std::make_unique<Revised>(std::move(model), [=](auto probabilities, Code&) {
    for (auto [probability, share] : std::views::zip(probabilities, shares)) {
      probability = std::lerp(probability, share, mixture);
    }
  });
}

}  // namespace aq
