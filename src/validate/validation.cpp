#include "aq/validate/validation.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>

#include "aq/classify/bayes.hpp"
#include "aq/classify/neighbours.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"

namespace aq {
namespace {

/// Test rows are decoded this many cells at a time, but never fewer than `least_batch` rows.
constexpr std::size_t batch_cells = 1U << 18U;
constexpr std::size_t least_batch = 256;
/// Covering fewer training cells than this, all folds together, takes less than starting a thread.
constexpr std::size_t least_cells_for_threads = 20'000;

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
        rows_(table.all_rows()),
        warnings_(result.folds.size()) {}

  void run() {
    const std::size_t count = result_.folds.size();
    const bool has_one_pass =
        pipeline_.learner == Learner::knn || pipeline_.learner == Learner::bayes;
    if (has_one_pass && !pipeline_.has_preparation() && count == rows_.size() &&
        plan_.partitions.size() == 1) {
      return leave_one_out_in_one_pass();
    }
    const bool brief = !pipeline_.has_preparation() && pipeline_.rules.mode == Mode::exact &&
                       count * rows_.size() * table_.attribute_count() < least_cells_for_threads;
    const auto run_one = [this, count](std::size_t index) {
      run_fold(result_.folds[index], monitor_for(index));
      monitor_.progress("validating", ++finished_, count);
    };
    parallel_for(count, run_one, !brief);
    relay_warnings();
  }

 private:
  void run_fold(FoldResult& fold, const Monitor& monitor) {
    const Split split = split_at(rows_, plan_.partitions[fold.repeat - 1], fold.fold);
    const auto start = Clock::now();
    const std::unique_ptr<Classifier> model = fit_pipeline(table_, split.train, pipeline_, monitor);
    fold.fit_seconds = seconds_since(start);
    fold.size = model->size();
    fold.train_rows = split.train.size();
    fold.test_rows = split.test.size();

    const std::size_t batch_rows =
        std::max(least_batch, batch_cells / (table_.attribute_count() + 1));
    for (RowSpan rest = split.test; !rest.empty();) {
      const RowSpan batch = rest.first(std::min(rest.size(), batch_rows));
      rest = rest.subspan(batch.size());
      fold.errors += score(batch, model->classify(Cases(table_, batch)));
      monitor.progress("testing", fold.test_rows - rest.size(), fold.test_rows);
    }
  }

  /// Where each row is a fold, k-NN and naive Bayes need one pass and not a fit for each.
  void leave_one_out_in_one_pass() {
    const auto start = Clock::now();
    const bool is_knn = pipeline_.learner == Learner::knn;
    const std::vector<Prediction> predictions =
        is_knn
            ? knn_leave_one_out(table_, rows_, pipeline_.distance, pipeline_.neighbours, monitor_)
            : bayes_leave_one_out(table_, rows_);
    const double seconds = seconds_since(start) / static_cast<double>(rows_.size());
    score(rows_, predictions);
    const std::vector<std::size_t> sizes = table_.class_sizes(rows_);
    const std::size_t classes = sizes.size() - std::ranges::count(sizes, 0);
    for (const Row row : rows_) {
      FoldResult& fold = *std::ranges::lower_bound(result_.folds, plan_.partitions.front()[row], {},
                                                   &FoldResult::fold);
      fold.train_rows = rows_.size() - 1;
      fold.size.prototypes =
          is_knn ? fold.train_rows : classes - (sizes[table_.class_of(row)] == 1 ? 1 : 0);
      fold.test_rows = 1;
      fold.errors = predictions[row].decision == table_.class_of(row) ? 0 : 1;
      fold.fit_seconds = seconds;
    }
  }

  /// Returns the errors among `rows`.
  std::size_t score(RowSpan rows, const std::vector<Prediction>& predictions) {
    const std::scoped_lock lock(mutex_);
    Scorecard& scorecard = result_.scorecard;
    const std::size_t before = scorecard.errors();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      scorecard.add(table_.class_of(rows[i]), predictions[i]);
    }
    return scorecard.errors() - before;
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
      inner.on_progress = [this](std::string_view, std::size_t, std::size_t) {
        monitor_.progress("validating", finished_, result_.folds.size());
      };
    }
    return inner;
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
  const RowList rows_;
  std::vector<std::vector<std::string>> warnings_;
  std::atomic<std::size_t> finished_ = 0;
  std::mutex mutex_;
};

}  // namespace

Validation validate(const Table& table, const Plan& plan, const Pipeline& pipeline,
                    const Monitor& monitor) {
  const Table scored = scored_table(table, pipeline);
  Validation result{
      table.row_count(),   table.attribute_count(),  scored.schema().decision,       plan.protocol,
      plan.chosen_by_size, list_folds(scored, plan), Scorecard(scored.class_count())};
  FoldLoop(scored, plan, pipeline, monitor, result).run();
  return result;
}

}  // namespace aq
