#include "aq/validate/validation.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

#include "aq/classify/bayes.hpp"
#include "aq/classify/centroid.hpp"
#include "aq/classify/neighbours.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/validate/held_out.hpp"
#include "validate/group_errors.hpp"

namespace aq {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The results to fill in, with their places in the plan.
std::vector<FoldResult> list_folds(const Table& table, const Plan& plan) {
  std::vector<FoldResult> results;
  for (std::size_t repeat = 0; repeat < plan.partitions.size(); ++repeat) {
    const std::string split = split_id(table, plan.partitions[repeat]);
    const std::vector<Fold> folds = tested_folds(plan.partitions[repeat]);
    if (plan.only_fold && !std::ranges::binary_search(folds, *plan.only_fold)) {
      throw OptionError(
          "--only-fold",
          aq::format("{} is not among this table's {} ({} to {}): set them with --folds",
                     *plan.only_fold, counted(folds.size(), "fold"), folds.front(), folds.back()));
    }
    for (const Fold fold : folds) {
      if (fold != plan.only_fold.value_or(fold)) continue;
      results.push_back({split, folds.size(), repeat + 1, fold});
    }
  }
  return results;
}

class FoldLoop {
 public:
  FoldLoop(const Table& table, const Plan& plan, const Pipeline& pipeline, const Monitor& monitor,
           Validation& result)
      : table_(table),
        plan_(plan),
        pipeline_(pipeline),
        monitor_(monitor),
        result_(result),
        group_errors_(result.folds.size()),
        warnings_(result.folds.size()),
        steps_(result.folds.size()) {}

  void run() {
    if (takes_one_pass()) return leave_one_out_in_one_pass();
    parallel_for(result_.folds.size(), [this](std::size_t index) { run_fold(index); });
    relay_warnings();
    for (std::size_t i = 0; i < result_.folds.size(); ++i) {
      result_.folds[i].design_effect =
          group_errors_[i].design_effect(result_.scorecard.error_rate());
    }
  }

 private:
  static constexpr std::size_t steps_in_fold = 1'000'000;

  void run_fold(std::size_t index) {
    FoldResult& fold = result_.folds[index];
    const Monitor monitor = monitor_for(index);
    const Split split = fold_split(table_, plan_.partitions[fold.repeat - 1], fold.fold);
    const auto start = Clock::now();
    const std::unique_ptr<Classifier> model = fit_pipeline(table_, split.train, pipeline_, monitor);
    fold.fit_seconds = seconds_since(start);
    fold.size = model->size();
    fold.train_rows = total_weight(table_.row_weights(), split.train);
    const bool has_groups = !table_.groups().empty();
    TestedRows tested;
    record(index, score_rows(*model, table_, split.test, result_.scorecard.positive(), monitor,
                             has_groups || plan_.keeps_predictions ? &tested.estimates : nullptr));
    if (has_groups) group_errors_[index] = {table_, split.test, tested.estimates.predictions};
    keep(index, split.test, std::move(tested));
  }

  /// Where each row is a fold, only rules need a fit for each. The pass of k-NN can take a row out
  /// of a range, but not out of a deviation; none can take it out of a preparation or a threshold.
  bool takes_one_pass() const {
    const bool has_pass =
        pipeline_.learner != Learner::rules &&
        (pipeline_.learner != Learner::knn || pipeline_.distance.scaling == Scaling::range);
    return has_pass && !pipeline_.has_preparation() && !pipeline_.rules.recall &&
           plan_.partitions.size() == 1 && result_.folds.size() == table_.row_count() &&
           table_.times().empty();
  }

  /// For each of `rows`, the estimate of the others' model, and how many prototypes that has.
  std::pair<Estimates, std::vector<std::size_t>> estimate_by_the_others(RowSpan rows) const {
    if (pipeline_.learner == Learner::knn) {
      return {knn_leave_one_out_estimates(table_, rows, pipeline_.distance, pipeline_.neighbours,
                                          monitor_),
              std::vector(rows.size(), rows.size() - 1)};
    }
    if (pipeline_.learner == Learner::centroid) {
      const ClusterOptions& options = pipeline_.clustering;
      CentroidTrials trials = centroid_leave_one_out(table_, rows, pipeline_.distance,
                                                     options.clusters, options.seed, monitor_);
      return {std::move(trials.estimates), std::move(trials.centroids)};
    }
    const std::vector<std::size_t> sizes = table_.class_sizes(rows);
    std::vector<std::size_t> densities(rows.size(), sizes.size() - std::ranges::count(sizes, 0));
    for (const Row row : rows) densities[row] -= sizes[table_.class_of(row)] == 1 ? 1 : 0;
    return {bayes_leave_one_out_estimates(table_, rows), std::move(densities)};
  }

  void leave_one_out_in_one_pass() {
    const RowList rows = table_.all_rows();
    const auto start = Clock::now();
    const auto [estimates, prototypes] = estimate_by_the_others(rows);
    const double seconds = seconds_since(start) / static_cast<double>(rows.size());
    const double weight = total_weight(table_.row_weights(), rows);
    for (const Row& row : rows) {
      const auto fold = std::ranges::lower_bound(result_.folds, plan_.partitions.front()[row], {},
                                                 &FoldResult::fold);
      const std::size_t index = fold - result_.folds.begin();
      fold->train_rows = weight - weight_of(table_.row_weights(), row);
      fold->size.prototypes = prototypes[row];
      fold->fit_seconds = seconds;
      TestedRows own{.estimates = Estimates(1, table_.class_count())};
      own.estimates.predictions[0] = estimates.predictions[row];
      std::ranges::copy(estimates.of(row), own.estimates.probabilities.begin());
      Scorecard scores(table_.class_count(), result_.scorecard.positive());
      add_estimates(scores, table_, {&row, 1}, own.estimates);
      record(index, std::move(scores));
      keep(index, {&row, 1}, std::move(own));
    }
  }

  void keep(std::size_t index, RowSpan rows, TestedRows tested) {
    if (!plan_.keeps_predictions) return;
    for (const Row row : rows) {
      tested.numbers.push_back(table_.row_number(row));
      tested.actual.push_back(table_.class_of(row));
    }
    result_.predictions[index] = std::move(tested);
  }

  /// Folds are pooled in their own order, so that the sums do not depend on the threads.
  void record(std::size_t index, Scorecard scores) {
    FoldResult& fold = result_.folds[index];
    fold.test_rows = scores.tested();
    fold.errors = scores.errors();
    fold.figures = scores.figures();
    const std::scoped_lock lock(mutex_);
    waiting_.emplace(index, std::move(scores));
    while (const auto next = waiting_.extract(pooled_)) {
      result_.scorecard.merge(next.mapped());
      ++pooled_;
    }
  }

  Monitor monitor_for(std::size_t index) {
    Monitor inner = monitor_.silenced();
    if (index == 0 && pipeline_.has_preparation()) {
      inner.on_note = [this](std::string_view text) {
        monitor_.note(aq::format("in fold {}: {}", result_.folds[0].fold, text));
      };
    }
    inner.on_warning = [this, index](std::string_view text) {
      const std::scoped_lock lock(mutex_);
      warnings_[index].emplace_back(text);
    };
    inner.on_progress = monitor_.on_progress;
    if (inner.on_progress && result_.folds.size() > 1) {
      inner.on_progress = [this, index](std::string_view, std::size_t done, std::size_t total) {
        advance(index, total == 0 ? 0 : steps_in_fold * done / total);
      };
    }
    return inner;
  }

  /// A fold counts as far done as the furthest of its stages, so that one long fit shows too.
  void advance(std::size_t index, std::size_t steps) {
    std::unique_lock lock(mutex_);
    if (steps > steps_[index]) all_steps_ += steps - std::exchange(steps_[index], steps);
    const std::size_t done = all_steps_;
    lock.unlock();
    monitor_.progress("validating", done, steps_in_fold * steps_.size());
  }

  void relay_warnings() const {
    const auto any = [](const std::vector<std::string>& texts) { return !texts.empty(); };
    const auto first = std::ranges::find_if(warnings_, any);
    if (first == warnings_.end()) return;
    for (const std::string& text : *first) {
      monitor_.warn(aq::format("in fold {} ({} of {} fits gave warnings): {}",
                               result_.folds[first - warnings_.begin()].fold,
                               std::ranges::count_if(warnings_, any), warnings_.size(), text));
    }
  }

  const Table& table_;
  const Plan& plan_;
  const Pipeline& pipeline_;
  const Monitor& monitor_;
  Validation& result_;
  std::vector<GroupErrors> group_errors_;

  std::mutex mutex_;
  std::vector<std::vector<std::string>> warnings_;
  std::vector<std::size_t> steps_;
  std::size_t all_steps_ = 0;
  std::map<std::size_t, Scorecard> waiting_;
  std::size_t pooled_ = 0;
};

}  // namespace

Validation validate(const Table& table, const Plan& plan, const Pipeline& pipeline,
                    const Monitor& monitor) {
  check_groups(table, plan, monitor);
  const Table scored = scored_table(table, pipeline);
  const std::optional<Code> positive = class_of_interest(scored, scored.all_rows(), pipeline.rules);
  const Design& design = table.design();
  Validation result{.rows = table.row_count(),
                    .attributes = table.attribute_count(),
                    .decision = scored.schema().decision,
                    .protocol = plan.protocol,
                    .chosen_by_size = plan.chosen_by_size,
                    .folds = list_folds(scored, plan),
                    .scorecard = Scorecard(scored.class_count(), positive),
                    .group = plan.is_grouped ? design.group_name : "",
                    .time = design.time_name,
                    .row_weights = design.weights_name};
  if (plan.keeps_predictions) result.predictions.resize(result.folds.size());

  // Of two classes that are nearly as common, each training part might take another for the rarer.
  Pipeline fixed = pipeline;
  const InduceOptions& rules = pipeline.rules;
  if (positive && (rules.recall || !rules.increasing.empty() || !rules.decreasing.empty())) {
    fixed.rules.positive = result.decision.values[*positive];
  }
  FoldLoop(scored, plan, fixed, monitor, result).run();
  result.scorecard.settle();
  result.curve = result.scorecard.ranking().curve();
  result.thresholds = result.scorecard.ranking().short_table();
  return result;
}

}  // namespace aq
