#include "aq/validate/importance.hpp"

#include <algorithm>
#include <functional>

#include "aq/classify/rule_classifier.hpp"

namespace aq {
namespace {

constexpr std::size_t most_shuffled = 100;
constexpr std::size_t sample_cells = 1U << 21U;
constexpr std::size_t least_sample = 256;
constexpr std::size_t largest_sample = 4096;

double accuracy(const Classifier& classifier, CaseSample& sample) {
  const std::vector<Prediction> predictions = classifier.classify(sample.cases());
  double right = 0;
  for (std::size_t row = 0; row < predictions.size(); ++row) {
    if (predictions[row].decision == sample.classes()[row]) ++right;
  }
  return right / static_cast<double>(predictions.size());
}

/// Leaves the sample as it was.
double accuracy_when_shuffled(const Classifier& classifier, CaseSample& sample,
                              std::size_t attribute) {
  std::span<Cell> column(&sample.cases().at(attribute, 0), sample.cases().size());
  const std::vector<Cell> original(column.begin(), column.end());
  Random(1).shuffle(column);
  const double result = accuracy(classifier, sample);
  std::ranges::copy(original, column.begin());
  return result;
}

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
  std::ranges::stable_sort(attributes, std::greater{},
                           [&](const Importance& one) { return strengths[one.attribute]; });
  return attributes;
}

}  // namespace

CaseSample::CaseSample(std::size_t attributes)
    : capacity_(std::clamp(sample_cells / std::max<std::size_t>(attributes, 1), least_sample,
                           largest_sample)),
      cases_(attributes, capacity_) {}

void CaseSample::offer(const Cases& cases, std::size_t row, Code actual) {
  ++offered_;
  const std::size_t place = offered_ <= capacity_ ? offered_ - 1 : random_.next() % offered_;
  if (place >= capacity_) return;
  copy(cases, row, place);
  classes_.resize(std::min(offered_, capacity_));
  classes_[place] = actual;
}

void CaseSample::fill_up() {
  const std::size_t distinct = classes_.size();
  const std::size_t size = capacity_ / distinct * distinct;
  for (std::size_t place = distinct; place < size; ++place) {
    copy(cases_, place - distinct, place);
    classes_.push_back(classes_[place - distinct]);
  }
  cases_.resize(size);
}

void CaseSample::copy(const Cases& cases, std::size_t row, std::size_t place) {
  for (std::size_t attribute = 0; attribute < cases_.attribute_count(); ++attribute) {
    cases_.at(attribute, place) = cases.at(attribute, row);
  }
}

std::vector<Importance> attribute_importance(const RuleClassifier& classifier, CaseSample& sample,
                                             const Monitor& monitor) {
  sample.fill_up();
  const double intact = accuracy(classifier, sample);
  std::vector<Importance> attributes = by_strength(classifier.voters().front().rules());
  const std::size_t shuffled = std::min(attributes.size(), most_shuffled);
  for (std::size_t i = 0; i < shuffled; ++i) {
    monitor.progress("weighing attributes", i, shuffled);
    attributes[i].accuracy_lost =
        intact - accuracy_when_shuffled(classifier, sample, attributes[i].attribute);
  }
  std::ranges::stable_sort(attributes, std::greater{}, &Importance::accuracy_lost);
  return attributes;
}

}  // namespace aq
