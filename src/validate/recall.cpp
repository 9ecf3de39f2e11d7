#include "validate/recall.hpp"

#include <utility>
#include <vector>

#include "aq/rules/threshold.hpp"

namespace aq {
namespace {

class Thresholded final : public Classifier {
 public:
  Thresholded(std::unique_ptr<Classifier> model, Code positive, double threshold)
      : model_(std::move(model)), positive_(positive), threshold_(threshold) {}

  std::vector<Prediction> classify(const Cases& cases) const override {
    return estimate(cases).predictions;
  }

  Estimates estimate(const Cases& cases) const override {
    Estimates estimates = model_->estimate(cases);
    const std::vector<Code> order = first_rows(estimates.classes);
    for (std::size_t row = 0; row < cases.size(); ++row) {
      const Code decision = class_at_threshold(estimates.of(row), positive_, threshold_, order);
      estimates.predictions[row] = {decision, estimates.of(row)[decision]};
    }
    return estimates;
  }

  ModelSize size() const override { return model_->size(); }

 private:
  std::unique_ptr<Classifier> model_;
  Code positive_;
  double threshold_;
};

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
  return std::make_unique<Thresholded>(std::move(model), positive, threshold);
}

}  // namespace aq
