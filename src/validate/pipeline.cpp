#include "aq/validate/pipeline.hpp"

#include <algorithm>

#include "aq/classify/bayes.hpp"
#include "aq/classify/centroid.hpp"
#include "aq/classify/neighbours.hpp"
#include "aq/classify/representatives.hpp"
#include "aq/classify/rule_classifier.hpp"
#include "aq/prepare/cluster_editing.hpp"
#include "aq/prepare/wilson.hpp"
#include "aq/table/classes.hpp"

namespace aq {
namespace {

/// Turns a classifier of subclasses into one of their classes.
class Recomposed final : public Classifier {
 public:
  Recomposed(std::unique_ptr<Classifier> of_subclasses, std::vector<Code> class_of)
      : of_subclasses_(std::move(of_subclasses)), class_of_(std::move(class_of)) {}

  std::vector<Prediction> classify(const Cases& cases) const override {
    std::vector<Prediction> predictions = of_subclasses_->classify(cases);
    for (Prediction& prediction : predictions) prediction.decision = class_of_[prediction.decision];
    return predictions;
  }
  ModelSize size() const override { return of_subclasses_->size(); }

 private:
  std::unique_ptr<Classifier> of_subclasses_;
  std::vector<Code> class_of_;
};

/// Options name classes, which a rule learner no longer sees: each subclass takes its class's cost
/// and its class's weight in the balance.
InduceOptions for_subclasses(InduceOptions options, const Table& table, RowSpan rows,
                             const Decomposition& parts) {
  options.target.reset();
  if (options.costs.empty() && !options.balance) return options;
  std::vector<double> costs(table.class_count(), 1);
  for (const auto& [name, cost] : options.costs) {
    costs[class_named(table.schema().decision, name, "--cost")] = cost;
  }
  const std::vector<std::size_t> sizes = table.class_sizes(rows);
  const auto largest = static_cast<double>(std::ranges::max(sizes));
  options.costs.clear();
  for (std::size_t subclass = 0; subclass < parts.class_of.size(); ++subclass) {
    const Code whole = parts.class_of[subclass];
    if (sizes[whole] == 0) continue;
    const double weight = options.balance ? largest / static_cast<double>(sizes[whole]) : 1;
    options.costs.emplace_back(parts.table.schema().decision.values[subclass],
                               weight * costs[whole]);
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
      return decompose_and_learn(
          table_, wilson_edit(table_, training_, distance_, pipeline_.edit_neighbours, monitor_));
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

Table scored_table(const Table& table, const Pipeline& pipeline) {
  return pipeline.rules.target ? against_rest(table, *pipeline.rules.target) : table;
}

std::unique_ptr<Classifier> fit_pipeline(const Table& table, RowSpan rows, const Pipeline& pipeline,
                                         const Monitor& monitor) {
  return Fitting(table, rows, pipeline, monitor).run();
}

}  // namespace aq
