#include "aq/classify/scoring.hpp"

#include <utility>

#include "aq/core/parallel.hpp"
#include "aq/table/classes.hpp"

namespace aq {
namespace {

/// With fewer conditions, classifying a batch takes little longer than starting a thread.
constexpr std::size_t conditions_worth_threads = 500;

/// A model, as the stream of rows needs it.
struct Judge {
  std::function<Verdicts(std::size_t first, std::size_t last)> verdicts;
  AnswerKey key;
  DriftWatch drift;
  /// The rows of one call; 0 for a whole batch.
  std::size_t run = 0;
  bool in_parallel = false;
};

/// Rules from LERS know only the classes that they name, so there another class is a plain error,
/// unless no row's class is known.
bool unknown_is_wrong(const CaseReader& reader, std::size_t known_rows) {
  return !reader.schema().lists_all_values && known_rows > 0;
}

ErrorCount count_errors(std::span<const Cell> actual, std::span<const Prediction> predictions,
                        const AnswerKey& key) {
  ErrorCount errors;
  for (std::size_t row = 0; row < actual.size(); ++row) {
    if (actual[row].is_missing()) continue;
    const Code right = key(actual[row].value());
    ++(right == Cell::unseen ? errors.unknown : errors.rows);
    errors.wrong +=
        static_cast<std::size_t>(right != Cell::unseen && predictions[row].decision != right);
  }
  return errors;
}

DriftWatch drift_watch_for(const RuleClassifier& classifier, const Schema& coding) {
  DriftWatch drift;
  for (const Voter& voter : classifier.voters()) {
    drift.watch(voter.rules().usual, voter.rules().training_rows(), coding);
  }
  return drift;
}

ErrorCount stream_verdicts(CaseReader& reader, Judge judge, const VerdictSink& sink,
                           const Monitor& monitor) {
  ErrorCount total;
  // Freed all at once, a batch's texts would go back to the system, and be faulted in again.
  std::vector<std::pair<std::string, ErrorCount>> parts;
  while (reader.next()) {
    monitor.check_stop();
    judge.drift.add(reader.cases());
    const std::size_t rows = reader.cases().size();
    const std::size_t run = judge.run == 0 ? rows : judge.run;
    parts.resize((rows + run - 1) / run);
    parallel_for_runs(rows, run, judge.in_parallel, [&](std::size_t first, std::size_t last) {
      const Verdicts verdicts = judge.verdicts(first, last);
      auto& [text, errors] = parts[first / run];
      text = sink.render(first, verdicts);
      if (reader.actual().empty()) return;
      errors = count_errors(reader.actual().subspan(first, last - first), verdicts.predictions,
                            judge.key);
    });
    for (const auto& [text, errors] : parts) {
      sink.write(text);
      total.wrong += errors.wrong;
      total.rows += errors.rows;
      total.unknown += errors.unknown;
    }
  }
  for (const std::string& warning : judge.drift.warnings()) monitor.warn(warning);
  if (!unknown_is_wrong(reader, total.rows)) return total;
  return {total.wrong + total.unknown, total.rows + total.unknown};
}

}  // namespace

ErrorCount score_rows(CaseReader& reader, const RuleClassifier& classifier, Grounds wanted,
                      const VerdictSink& sink, const Monitor& monitor) {
  Judge judge{
      .verdicts =
          [&](std::size_t first, std::size_t last) {
            return classifier.judge(reader.cases(), first, last, wanted);
          },
      .key = classifier.answer_key(),
      .drift = drift_watch_for(classifier, reader.schema()),
      .run = 4 * RowBits::capacity,
      .in_parallel = sink.is_slow || classifier.size().conditions >= conditions_worth_threads};
  return stream_verdicts(reader, std::move(judge), sink, monitor);
}

ErrorCount score_rows(CaseReader& reader, const Classifier& classifier, const Attribute& decision,
                      bool with_probabilities, DriftWatch drift, const VerdictSink& sink,
                      const Monitor& monitor) {
  const auto verdicts = [&](std::size_t, std::size_t) {
    if (with_probabilities) return Verdicts{classifier.estimate(reader.cases())};
    Verdicts bare;
    bare.predictions = classifier.classify(reader.cases());
    return bare;
  };
  const Attribute& actual = reader.schema().decision;
  const AnswerKey key(
      decision, decision.values == actual.values ? std::nullopt : rest_class(decision), actual);
  return stream_verdicts(reader, {verdicts, key, std::move(drift)}, sink, monitor);
}

RuleCheck check_rules(const RuleClassifier& classifier, CaseReader& reader,
                      const Monitor& monitor) {
  RuleCheck check{std::vector<MatchCounts>(classifier.decision().values.size())};
  DriftWatch drift = drift_watch_for(classifier, reader.schema());
  while (reader.next()) {
    monitor.check_stop();
    drift.add(reader.cases());
    const std::span<const Cell> actual = reader.actual();
    const Verdicts verdicts = classifier.judge(reader.cases(), 0, actual.size(), {.rules = false});
    for (std::size_t row = 0; row < actual.size(); ++row) {
      if (actual[row].is_missing()) {
        ++check.without_decision;
        continue;
      }
      const Code truth = classifier.scored_as(actual[row].value());
      const auto match = std::to_underlying(verdicts.matches[row]);
      if (truth == Cell::unseen) {
        ++check.unknown_classes.wrong[match];
        continue;
      }
      for (MatchCounts* counts : {&check.by_class[truth], &check.all}) {
        ++(verdicts.predictions[row].decision == truth ? counts->right : counts->wrong)[match];
      }
    }
  }
  for (const std::string& warning : drift.warnings()) monitor.warn(warning);
  check.counts_unknown = unknown_is_wrong(reader, check.all.cases());
  if (check.counts_unknown) {
    std::ranges::transform(check.all.wrong, check.unknown_classes.wrong, check.all.wrong.begin(),
                           std::plus{});
  }
  return check;
}

}  // namespace aq
