#include "aq/validate/audit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <unordered_map>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/risk.hpp"
#include "aq/table/text.hpp"

namespace aq {
namespace {

constexpr std::size_t most_effects = 12;

std::size_t rows_in(const RowBits& rows) {
  std::size_t count = 0;
  for (const std::uint64_t word : rows.words) count += std::popcount(word);
  return count;
}

class Auditor {
 public:
  Auditor(const RuleSet& rules, const CaseReader& reader, const AuditOptions& options)
      : rules_(rules),
        reader_(reader),
        options_(options),
        classifier_(rules, rules.schema),
        is_scorecard_(is_risk_model(rules) && !risk_table(rules).empty()),
        positive_(rules.schema.decision.values.size() == 2 ? positive_class(rules) : std::nullopt),
        sample_(rules.schema.attributes.size()),
        rarer_(positive_.transform(
            [&](Code) -> Code { return rules.class_sizes[0] < rules.class_sizes[1] ? 0 : 1; })),
        rare_sample_(positive_ ? rules.schema.attributes.size() : 0),
        audit_{rules.schema.decision.values,
               Scorecard(rules.schema.decision.values.size(), positive_)} {
    audit_.rules.resize(rules.rules.size());
  }

  void add_batch() {
    const Cases& cases = reader_.cases();
    const Voter& voter = classifier_.voters().front();
    classes_.assign(cases.size(), Cell::unseen);
    const auto score = [&](std::size_t row, const Tally& tally) {
      if (reader_.actual()[row].is_missing()) return;
      classes_[row] = class_of(row);
      audit_.scorecard.add(classes_[row], {tally.decision, tally.probabilities[tally.decision]},
                           tally.probabilities);
      ++audit_.matches[static_cast<std::size_t>(tally.match)];
      if (is_scorecard_) count_total(tally, classes_[row]);
      sample_.offer(cases, row, classes_[row]);
      if (classes_[row] == rarer_) rare_sample_.offer(cases, row, classes_[row]);
    };
    voter.tally(cases, 0, cases.size(), score, is_scorecard_);
    Matcher::Block block(voter.matcher());
    for (std::size_t first = 0; first < cases.size(); first += RowBits::capacity) {
      count_matches(block, first, block.load(cases, first));
    }
  }

  Audit finish(const Monitor& monitor) {
    if (audit_.scorecard.tested() == 0) {
      throw DataError("no row has a decision, so there is nothing to check the rules against");
    }
    audit_.scorecard.settle();
    sample_.close();
    if (positive_ && audit_.scorecard.figure(Figure::auc)) audit_.importance_by = Figure::auc;
    audit_.attributes =
        attribute_importance(classifier_, audit_.importance_by, sample_, rare_sample_, monitor);
    if (rules_.voting.scheme == Scheme::odds) {
      std::vector<std::size_t> shown;
      for (const Importance& one : audit_.attributes | std::views::take(most_effects)) {
        shown.push_back(one.attribute);
      }
      audit_.effects = additive_effects(rules_, sample_.cases(), shown);
    }
    return std::move(audit_);
  }

 private:
  Code class_of(std::size_t row) {
    const Code known = classifier_.scored_as(reader_.actual()[row].value());
    if (known != Cell::unseen) return known;
    const std::string name = actual_text(row);
    const bool keeps_case = rules_.schema.notation.letter_case == LetterCase::keep;
    const auto [entry, is_new] =
        new_classes_.emplace(keeps_case ? cased_key(name) : value_key(name), audit_.classes.size());
    if (is_new) {
      audit_.classes.push_back(name);
      audit_.scorecard.add_class();
    }
    return entry->second;
  }

  void count_total(const Tally& tally, Code actual) {
    double total = 0;
    for (const Ballot& ballot : tally.fired) total += points_of(rules_, rules_.rules[ballot.rule]);
    Coverage& rows = audit_.totals[std::lround(total)];
    ++rows.matched;
    if (actual == positive_) ++rows.right;
  }

  /// The block holds `size` rows of the batch from `first` on.
  void count_matches(const Matcher::Block& block, std::size_t first, std::size_t size) {
    RowBits decided;
    std::vector<RowBits> by_class(audit_.classes.size());
    for (std::size_t row = 0; row < size; ++row) {
      if (classes_[first + row] == Cell::unseen) continue;
      decided.insert(row);
      by_class[classes_[first + row]].insert(row);
    }
    for (std::size_t i = 0; i < rules_.rules.size(); ++i) {
      const Rule& rule = rules_.rules[i];
      RuleAudit& audit = audit_.rules[i];
      const RowBits matched = block.matching(i) & decided;
      const RowBits right = matched & by_class[rule.decision];
      audit.coverage.matched += rows_in(matched);
      audit.coverage.right += rows_in(right);
      const auto keep = [&](const RowBits& rows, std::vector<ExampleRow>& examples) {
        if (examples.size() == options_.examples) return;
        rows.for_each([&](std::size_t row) {
          if (examples.size() < options_.examples) examples.push_back(example(rule, first + row));
        });
      };
      keep(right, audit.right);
      keep(matched - right, audit.wrong);
    }
  }

  ExampleRow example(const Rule& rule, std::size_t row) const {
    ExampleRow example{.actual = actual_text(row)};
    example.id = options_.id_column ? std::string(reader_.text(row, *options_.id_column))
                                    : std::to_string(reader_.rows_before() + row + 1);
    for (const Condition& condition : rule.conditions) {
      example.cells.emplace_back(reader_.text(row, reader_.column_of(condition.attribute).value()));
    }
    return example;
  }

  std::string actual_text(std::size_t row) const {
    return std::string(reader_.text(row, reader_.decision_column().value()));
  }

  const RuleSet& rules_;
  const CaseReader& reader_;
  const AuditOptions& options_;
  const RuleClassifier classifier_;
  const bool is_scorecard_;
  /// Only with two classes.
  const std::optional<Code> positive_;
  CaseSample sample_;
  /// Of two classes, the one with fewer training rows, and a sample of it alone.
  const std::optional<Code> rarer_;
  CaseSample rare_sample_;
  Audit audit_;
  /// The classes that the rules lack, by a key that their spellings share.
  std::unordered_map<std::string, Code> new_classes_;
  /// By row of the batch; Cell::unseen for a row without a decision.
  std::vector<Code> classes_;
};

}  // namespace

Audit audit_rules(const RuleSet& rules, CaseReader& reader, const AuditOptions& options,
                  const Monitor& monitor) {
  if (!reader.decision_column()) {
    throw DataError(
        aq::format("the table has no column {} to check the rules against: name its decision with "
                   "--decision, or use lers-classify on rows without one",
                   cited(rules.schema.decision.name)));
  }
  Auditor auditor(rules, reader, options);
  while (reader.next()) auditor.add_batch();
  return auditor.finish(monitor);
}

bool is_training_table(const RuleSet& rules, const Audit& audit) {
  std::size_t same_counts = 0;
  for (std::size_t i = 0; i < rules.rules.size(); ++i) {
    if (rules.rules[i].coverage == audit.rules[i].coverage) ++same_counts;
  }
  if (same_counts > 0 && same_counts == rules.rules.size()) return true;
  std::vector<std::size_t> class_sizes;
  for (const ClassScore& score : audit.scorecard.classes()) class_sizes.push_back(score.actual);
  return class_sizes == rules.class_sizes && 2 * same_counts >= rules.rules.size();
}

}  // namespace aq
