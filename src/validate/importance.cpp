#include "aq/validate/importance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/order.hpp"
#include "aq/validate/scorecard.hpp"

namespace aq {
namespace {

constexpr std::size_t most_shuffled = 100;
constexpr std::size_t sample_cells = 1U << 21U;
constexpr std::size_t least_sample = 256;
constexpr std::size_t largest_sample = 4096;
constexpr std::size_t most_extra_rows = 1024;

std::size_t sample_capacity(std::size_t attributes) {
  return std::clamp(sample_cells / std::max<std::size_t>(attributes, 1), least_sample,
                    largest_sample);
}

void copy_case(const Cases& from, std::size_t row, Cases& to, std::size_t place) {
  for (std::size_t attribute = 0; attribute < to.attribute_count(); ++attribute) {
    to.at(attribute, place) = from.at(attribute, row);
  }
}

/// The rows that a figure is measured on, as they are and with one attribute's cells replaced.
class ShuffleTrial {
 public:
  ShuffleTrial(const RuleClassifier& classifier, Figure figure, const CaseSample& sample,
               const CaseSample& rare)
      : classifier_(classifier), figure_(figure), donors_(sample.cases()) {
    const std::size_t size = sample.classes().size();
    // Whole copies of a small table let one shuffle do the work of many.
    const std::size_t copied = sample_capacity(donors_.attribute_count()) / size * size;
    const std::size_t extra = figure == Figure::auc && sample.is_partial()
                                  ? std::min(rare.classes().size(), most_extra_rows)
                                  : 0;
    RowList donors(copied + extra);
    for (std::size_t i = 0; i < donors.size(); ++i) donors[i] = i % size;
    Random(1).shuffle(donors);
    // Copies of a row that drew the same donor are classified once. Extra rows follow the sample's.
    std::map<std::pair<Row, Row>, double> draws;
    for (std::size_t i = 0; i < donors.size(); ++i) {
      ++draws[{i < copied ? i % size : size + i - copied, donors[i]}];
    }
    cases_ = Cases(donors_.attribute_count(), draws.size());
    for (const auto& [draw, copies] : draws) {
      const auto [row, donor] = draw;
      const CaseSample& from = row < size ? sample : rare;
      const std::size_t place = row < size ? row : (row - size) * rare.classes().size() / extra;
      copy_case(from.cases(), place, cases_, classes_.size());
      classes_.push_back(from.classes()[place]);
      donor_rows_.push_back(donor);
      copies_.push_back(copies);
    }
    intact_ = loss();
  }

  double loss_when_shuffled(std::size_t attribute) {
    const std::span<Cell> column(&cases_.at(attribute, 0), cases_.size());
    const std::vector<Cell> original(column.begin(), column.end());
    std::ranges::transform(donor_rows_, column.begin(),
                           [&](Row row) { return donors_.at(attribute, row); });
    const double shuffled = loss();
    std::ranges::copy(original, column.begin());
    return shuffled - intact_;
  }

 private:
  double loss() const {
    const RuleSet& rules = classifier_.voters().front().rules();
    const Estimates estimates = classifier_.estimate(cases_);
    Scorecard scores(estimates.classes, positive_class(rules));
    for (std::size_t row = 0; row < classes_.size(); ++row) {
      while (classes_[row] >= scores.classes().size()) scores.add_class();
      scores.add(classes_[row], estimates.predictions[row], estimates.of(row), copies_[row]);
    }
    scores.settle();
    const double value = scores.figure(figure_).value_or(0);
    return name_of(figure_).is_loss ? value : -value;
  }

  const RuleClassifier& classifier_;
  const Figure figure_;
  const Cases& donors_;
  Cases cases_;
  std::vector<Code> classes_;
  /// For each of `cases_`, the donor of its shuffled cells, and how many rows it stands for.
  RowList donor_rows_;
  std::vector<double> copies_;
  double intact_ = 0;
};

/// The attributes that the rules test, by the summed strength of those rules.
std::vector<Importance> by_strength(const RuleSet& rules) {
  std::vector<Importance> attributes(rules.schema.attributes.size());
  std::vector<std::size_t> strengths(attributes.size());
  for (const Rule& rule : rules.rules) {
    for (const Condition& condition : rule.conditions) {
      attributes[condition.attribute].attribute = condition.attribute;
      ++attributes[condition.attribute].rules;
      strengths[condition.attribute] += rule.coverage.right;
    }
  }
  std::erase_if(attributes, [](const Importance& one) { return one.rules == 0; });
  sort_descending(attributes, [&](const Importance& one) { return strengths[one.attribute]; });
  return attributes;
}

}  // namespace

CaseSample::CaseSample(std::size_t attributes)
    : capacity_(sample_capacity(attributes)), cases_(attributes, capacity_) {}

void CaseSample::offer(const Cases& cases, std::size_t row, Code actual) {
  ++offered_;
  const std::size_t place = offered_ <= capacity_ ? offered_ - 1 : random_.next() % offered_;
  if (place >= capacity_) return;
  copy_case(cases, row, cases_, place);
  classes_.resize(std::min(offered_, capacity_));
  classes_[place] = actual;
}

std::vector<Importance> attribute_importance(const RuleClassifier& classifier, Figure figure,
                                             const CaseSample& sample, const CaseSample& rare,
                                             const Monitor& monitor) {
  ShuffleTrial trial(classifier, figure, sample, rare);
  std::vector<Importance> attributes = by_strength(classifier.voters().front().rules());
  const std::size_t shuffled = std::min(attributes.size(), most_shuffled);
  for (std::size_t i = 0; i < shuffled; ++i) {
    monitor.progress("weighing attributes", i, shuffled);
    attributes[i].loss = trial.loss_when_shuffled(attributes[i].attribute);
  }
  sort_descending(attributes, [](const Importance& one) { return one.loss.value_or(-HUGE_VAL); });
  return attributes;
}

}  // namespace aq
