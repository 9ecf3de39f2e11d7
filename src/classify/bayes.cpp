#include "aq/classify/bayes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/order.hpp"
#include "classify/density.hpp"
#include "cluster/labels.hpp"

namespace aq {
namespace {

/// A sum of exponentials that cannot overflow.
class LogSum {
 public:
  void add(double logarithm) {
    // Below this, a term is lost in the rounding.
    constexpr double negligible = -37;
    const double gap = -std::abs(logarithm - largest_);
    const double smaller = gap < negligible ? 0 : std::exp(gap);
    scaled_ = logarithm > largest_ ? scaled_ * smaller + 1 : scaled_ + smaller;
    largest_ = std::max(largest_, logarithm);
  }
  double logarithm() const { return scaled_ == 1 ? largest_ : largest_ + std::log(scaled_); }
  /// The share of the sum that a term of this size is.
  double share(double logarithm) const { return std::exp(logarithm - largest_) / scaled_; }

 private:
  double largest_ = -std::numeric_limits<double>::infinity();
  double scaled_ = 0;
};

class Bayes final : public Classifier {
 public:
  Bayes(const Table& table, RowSpan rows, std::span<const Code> class_of);

  std::vector<Prediction> classify(const Cases& cases) const override {
    return judge(cases, 0).predictions;
  }
  Estimates estimate(const Cases& cases) const override { return judge(cases, classes_); }
  ModelSize size() const override {
    std::size_t densities = 0;
    for (const Concept& model : concepts_) densities += model.subclasses.size();
    return {.prototypes = densities};
  }

 private:
  struct Concept {
    Code code = 0;
    double rows = 0;
    std::vector<Density> subclasses;
  };

  /// Without probabilities for no `classes`.
  Estimates judge(const Cases& cases, std::size_t classes) const;

  std::size_t classes_;
  /// In the order that settles ties.
  std::vector<Concept> concepts_;
};

Bayes::Bayes(const Table& table, RowSpan rows, std::span<const Code> class_of)
    : classes_(class_of.empty() ? table.class_count() : std::ranges::max(class_of) + 1) {
  if (rows.empty()) throw DataError("there are no rows to learn from");
  const Domains domains(table, rows);
  for (const RowList& members : group_by_class(rows, table.classes())) {
    const Code subclass = table.class_of(members.front());
    const Code code = class_of.empty() ? subclass : class_of[subclass];
    auto model = std::ranges::find(concepts_, code, &Concept::code);
    if (model == concepts_.end()) model = concepts_.insert(model, {code, 0, {}});
    const SufficientStatistics statistics(domains, table, members);
    model->rows += statistics.rows;
    model->subclasses.emplace_back(domains, statistics);
  }
  sort_descending(concepts_, &Concept::rows);
}

Estimates Bayes::judge(const Cases& cases, std::size_t classes) const {
  const std::size_t count = cases.size();
  Estimates estimates(count, classes);
  std::vector<Prediction>& predictions = estimates.predictions;
  std::vector<double> best(count, -std::numeric_limits<double>::infinity());
  std::vector<LogSum> evidence(count);
  std::vector<double> scores(count);
  for (const Concept& model : concepts_) {
    std::vector<LogSum> joint(count);
    for (const Density& density : model.subclasses) {
      density.score(cases, scores);
      for (std::size_t i = 0; i < count; ++i) joint[i].add(scores[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const double score = joint[i].logarithm();
      evidence[i].add(score);
      if (classes > 0) estimates.of(i)[model.code] = score;
      if (score <= best[i]) continue;
      best[i] = score;
      predictions[i].decision = model.code;
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    predictions[i].confidence = evidence[i].share(best[i]);
    if (classes == 0) continue;
    const std::span<double> own = estimates.of(i);
    for (const Concept& model : concepts_) own[model.code] = evidence[i].share(own[model.code]);
  }
  return estimates;
}

}  // namespace

std::unique_ptr<Classifier> fit_bayes(const Table& table, RowSpan rows,
                                      std::span<const Code> class_of) {
  return std::make_unique<Bayes>(table, rows, class_of);
}

}  // namespace aq
