#include "aq/validate/pipeline.hpp"

#include <algorithm>
#include <ranges>

#include "aq/classify/bayes.hpp"
#include "aq/classify/centroid.hpp"
#include "aq/classify/neighbours.hpp"
#include "aq/classify/representatives.hpp"
#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/induce/costs.hpp"
#include "aq/prepare/cluster_editing.hpp"
#include "aq/prepare/wilson.hpp"
#include "aq/table/classes.hpp"
#include "validate/refits.hpp"

namespace aq {
namespace {

/// Turns a classifier of subclasses into one of their classes.
class Recomposed final : public Classifier {
 public:
  Recomposed(std::unique_ptr<Classifier> of_subclasses, std::vector<Code> class_of)
      : of_subclasses_(std::move(of_subclasses)),
        class_of_(std::move(class_of)),
        classes_(std::ranges::max(class_of_) + 1) {}

  std::vector<Prediction> classify(const Cases& cases) const override {
    return estimate(cases).predictions;
  }

  Estimates estimate(const Cases& cases) const override {
    const Estimates parts = of_subclasses_->estimate(cases);
    Estimates wholes(cases.size(), classes_);
    for (std::size_t row = 0; row < cases.size(); ++row) {
      const std::span<double> probabilities = wholes.of(row);
      for (const auto [whole, part] : std::views::zip(class_of_, parts.of(row))) {
        probabilities[whole] = std::min(1.0, probabilities[whole] + part);
      }
      const Code decision = class_of_[parts.predictions[row].decision];
      wholes.predictions[row] = {decision, probabilities[decision]};
    }
    return wholes;
  }

  ModelSize size() const override { return of_subclasses_->size(); }

 private:
  std::unique_ptr<Classifier> of_subclasses_;
  std::vector<Code> class_of_;
  std::size_t classes_;
};

/// Options name classes, which a rule learner no longer sees: each subclass takes its class's cost
/// and its class's weight in the balance.
InduceOptions for_subclasses(InduceOptions options, const Table& table, RowSpan rows,
                             const Decomposition& parts) {
  options.target.reset();
  options.positive.reset();
  const std::vector<double> costs = class_costs(table, rows, options);
  options.costs.clear();
  for (std::size_t subclass = 0; !costs.empty() && subclass < parts.class_of.size(); ++subclass) {
    options.costs.emplace_back(parts.table.schema().decision.values[subclass],
                               costs[parts.class_of[subclass]]);
  }
  options.balance = false;
  return options;
}

class Fitting {
 public:
  Fitting(const Table& table, RowSpan rows, const Pipeline& pipeline, const Monitor& monitor)
      : table_(table),
        training_(rows),
        pipeline_(pipeline),
        monitor_(monitor),
        distance_(pipeline.distance) {}

  std::unique_ptr<Classifier> run() {
    if (pipeline_.weighting) {
      distance_.weights =
          learn_weights(table_, training_, distance_, *pipeline_.weighting, monitor_).weights;
    }
    if (pipeline_.editing == Editing::wilson) {
      const auto fit = [this](RowSpan part, const Monitor& own) {
        Fitting fitting(table_, part, pipeline_, own);
        fitting.distance_ = distance_;
        return fitting.decompose_and_learn(
            table_, wilson_edit(table_, part, distance_, pipeline_.edit_neighbours, own));
      };
      const std::size_t least_rows = std::max(pipeline_.edit_neighbours + 1, pipeline_.neighbours);
      return fit_tempered(table_, training_, least_rows, fit, monitor_);
    }
    if (pipeline_.editing == Editing::cluster) {
      if (pipeline_.learner == Learner::knn && pipeline_.neighbours == 1 &&
          !pipeline_.decomposition) {
        return fit_representatives(
            table_, training_, distance_,
            cluster_rows(table_, training_, distance_, pipeline_.clustering, monitor_));
      }
      const Representatives kept =
          edit_by_clusters(table_, training_, distance_, pipeline_.clustering, monitor_);
      return decompose_and_learn(kept.table, kept.rows);
    }
    return decompose_and_learn(table_, training_);
  }

 private:
  std::unique_ptr<Classifier> decompose_and_learn(const Table& table, RowSpan rows) const {
    if (!pipeline_.decomposition) return learn(table, rows, pipeline_.rules);
    Decomposition parts =
        decompose(table, rows, distance_, *pipeline_.decomposition, pipeline_.clustering, monitor_);
    if (pipeline_.learner == Learner::bayes) return fit_bayes(parts.table, rows, parts.class_of);
    auto model = learn(parts.table, rows, for_subclasses(pipeline_.rules, table, rows, parts));
    return std::make_unique<Recomposed>(std::move(model), std::move(parts.class_of));
  }

  std::unique_ptr<Classifier> learn(const Table& table, RowSpan rows,
                                    const InduceOptions& rule_options) const {
    switch (pipeline_.learner) {
      case Learner::knn:
        // The scaling stays that of the whole training part, however few rows editing has left.
        return fit_edited_knn(table, training_, rows, distance_, pipeline_.neighbours, monitor_);
      case Learner::centroid:
        return fit_centroid(table, rows, distance_, pipeline_.clustering.clusters,
                            pipeline_.clustering.seed, monitor_);
      case Learner::bayes: return fit_bayes(table, rows);
      default:
        return std::make_unique<RuleClassifier>(induce_rules(table, rows, rule_options, monitor_),
                                                table.schema());
    }
  }

  const Table& table_;
  RowSpan training_;
  const Pipeline& pipeline_;
  const Monitor& monitor_;
  DistanceOptions distance_;
};

}  // namespace

bool suits_subclasses(const InduceOptions& rules) {
  return rules.mode != Mode::scorecard && rules.increasing.empty() && rules.decreasing.empty();
}

Table scored_table(const Table& table, const Pipeline& pipeline) {
  return pipeline.rules.target ? against_rest(table, *pipeline.rules.target) : table;
}

std::unique_ptr<Classifier> fit_pipeline(const Table& table, RowSpan rows, const Pipeline& pipeline,
                                         const Monitor& monitor) {
  const InduceOptions& rules = pipeline.rules;
  if (pipeline.decomposition && !suits_subclasses(rules)) {
    throw OptionError("--decompose",
                      "leaves no one positive class, which --mode scorecard, --increasing and "
                      "--decreasing need");
  }
  // A rule set holds its own threshold, but it would choose one on rows that were prepared with it.
  if (!rules.recall || (pipeline.learner == Learner::rules && !pipeline.has_preparation())) {
    return Fitting(table, rows, pipeline, monitor).run();
  }
  const std::optional<Code> positive = class_of_interest(table, rows, rules);
  if (!positive)
    throw OptionError("--recall", "needs --positive or --target, unless there are two classes");
  Pipeline plain = pipeline;
  plain.rules.recall.reset();
  const auto fit = [&](RowSpan part, const Monitor& own) {
    return Fitting(table, part, plain, own).run();
  };
  return fit_for_recall(table, rows, *positive, *rules.recall, fit, monitor);
}

}  // namespace aq
