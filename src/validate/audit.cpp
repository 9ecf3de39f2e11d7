#include "aq/validate/audit.hpp"

#include <unordered_map>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"

namespace aq {
namespace {

class Auditor {
 public:
  Auditor(const RuleSet& rules, const CaseReader& reader, const AuditOptions& options)
      : rules_(rules),
        reader_(reader),
        options_(options),
        classifier_(rules, rules.schema),
        sample_(rules.schema.attributes.size()),
        audit_{rules.schema.decision.values, Scorecard(rules.schema.decision.values.size())} {
    audit_.rules.resize(rules.rules.size());
  }

  void add_batch() {
    const Cases& cases = reader_.cases();
    const Verdicts verdicts = classifier_.judge(cases, 0, cases.size());
    classes_.assign(cases.size(), Cell::unseen);
    for (std::size_t row = 0; row < cases.size(); ++row) {
      if (reader_.actual()[row].is_missing()) continue;
      classes_[row] = class_of(row);
      audit_.scorecard.add(classes_[row], verdicts.predictions[row]);
      ++audit_.matches[static_cast<std::size_t>(verdicts.matches[row])];
      sample_.offer(cases, row, classes_[row]);
    }
    Matcher::Block block(classifier_.voters().front().matcher());
    for (std::size_t first = 0; first < cases.size(); first += RowBits::capacity) {
      block.load(cases, first);
      for (std::size_t rule = 0; rule < rules_.rules.size(); ++rule) {
        block.matching(rule).for_each([&](std::size_t row) { count_match(rule, first + row); });
      }
    }
  }

  Audit finish(const Monitor& monitor) {
    if (audit_.scorecard.tested() == 0) {
      throw DataError("no row has a decision, so there is nothing to check the rules against");
    }
    audit_.attributes = attribute_importance(classifier_, sample_, monitor);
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

  void count_match(std::size_t index, std::size_t row) {
    if (classes_[row] == Cell::unseen) return;
    const Rule& rule = rules_.rules[index];
    RuleAudit& audit = audit_.rules[index];
    const bool right = classes_[row] == rule.decision;
    ++audit.coverage.matched;
    if (right) ++audit.coverage.right;
    std::vector<ExampleRow>& examples = right ? audit.right : audit.wrong;
    if (examples.size() < options_.examples) examples.push_back(example(rule, row));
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
    return std::string(reader_.text(row, *reader_.decision_column()));
  }

  const RuleSet& rules_;
  const CaseReader& reader_;
  const AuditOptions& options_;
  const RuleClassifier classifier_;
  CaseSample sample_;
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
