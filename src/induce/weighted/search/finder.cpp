#include "induce/weighted/search/finder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "induce/cases/term_cases.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// Less than this is rounding, and would let a search go round in circles.
constexpr float least_improvement = 0.01F;
constexpr std::size_t most_revisions = 4;

/// A range becomes a term for each end, so that each must pay for itself.
void append_ends(Conjunction& terms, const Term& term) {
  terms.push_back(term);
  if (term.low == 0 || term.high == Term::unbounded) return;
  terms.back().high = Term::unbounded;
  terms.emplace_back(term).low = 0;
}

}  // namespace

float RulePrices::of(const TrainingSet& cases, std::span<const Term> rule) const {
  if (rule.empty()) return 0;
  float price = interaction * static_cast<float>(tested_attributes(rule) - 1);
  for (const Term& term : rule) {
    price += terms.end +
             terms.of_list(term.values.size(), cases.attribute(term.attribute).value_count());
  }
  return price;
}

void RuleFinder::look_at(const ErrorSample& sample, const RulePrices& prices) {
  sample_ = &sample;
  prices_ = prices;
  prices_.terms.choice *= std::max(sample.dispersion, 1.0F);
  contrast_ = {pull_of(sample, sample.rows), sample.unit, settings::search_smoothing};
  has_root_ = false;
}

void RuleFinder::narrow_sample(std::span<const Term> terms) {
  rows_ = sample_->rows;
  for (const Term& term : terms) narrow(bins_.cases(), rows_, term);
}

const Histogram& RuleFinder::histogram_of(std::span<const Term> terms) {
  if (terms.empty()) {
    if (!std::exchange(has_root_, true)) bins_.count(*sample_, bins_.cases().all(), root_);
    return root_;
  }
  narrow_sample(terms);
  bins_.count(*sample_, rows_, histogram_);
  return histogram_;
}

/// The best term to add to those of the histogram, and the profit of them all.
RuleFinder::Step RuleFinder::best_step(const Histogram& histogram, std::span<const Term> terms,
                                       Trend sign) {
  cuts_.aim(contrast_, sign, prices_.terms);
  const bool is_full = tested_attributes(terms) >= limits_.conditions;
  Step best{.profit = 0};
  for (const Bins::Axis& axis : bins_.axes()) {
    const bool is_new = !terms.empty() && !tests(terms, axis.attribute);
    if (is_new && is_full) continue;
    const float price = is_new ? prices_.interaction : 0;
    const float to_beat = best.cut.axis != nullptr ? best.profit + price : 0;
    const Cut cut = cuts_.best(histogram, axis, limits_.trends[axis.attribute], to_beat);
    if (cut.axis != nullptr) best = {cut, cut.profit - price};
  }
  if (best.cut.axis == nullptr) return {.profit = -std::numeric_limits<float>::infinity()};
  best.profit -= prices_.terms.end + prices_.of(bins_.cases(), terms);
  return best;
}

void RuleFinder::take(const Histogram& histogram, const Step& step, Candidate& rule) {
  append_ends(rule.terms, cuts_.term(histogram, step.cut));
  rule.profit = step.profit;
}

void RuleFinder::extend(Candidate& rule) {
  while (rule.terms.size() < settings::most_terms) {
    const Histogram& histogram = histogram_of(rule.terms);
    const Step step = best_step(histogram, rule.terms, rule.sign);
    if (step.profit < rule.profit + least_improvement) return;
    take(histogram, step, rule);
  }
}

/// Drops or replaces each term but the last `settled`, if that is better. Returns whether any was.
bool RuleFinder::revise(Candidate& rule, std::size_t settled) {
  bool has_changed = false;
  for (std::size_t left = rule.terms.size(); left > 0; --left) {
    // Terms take turns at the back.
    std::ranges::rotate(rule.terms, rule.terms.begin() + 1);
    if (left <= settled && !has_changed) continue;
    const std::span others = std::span(rule.terms).first(rule.terms.size() - 1);
    const Histogram& histogram = histogram_of(others);
    const Step step = best_step(histogram, others, rule.sign);
    const float without = others.empty() ? -std::numeric_limits<float>::infinity()
                                         : contrast_.gain(histogram.total, rule.sign) -
                                               prices_.of(bins_.cases(), others);
    if (without < rule.profit && step.profit < rule.profit + least_improvement) continue;
    has_changed = true;
    rule.terms.pop_back();
    rule.profit = without;
    if (step.profit > without) take(histogram, step, rule);
  }
  return has_changed;
}

void RuleFinder::grow(Trend sign, std::size_t attempt, std::vector<Candidate>& found) {
  cuts_.aim(contrast_, sign, prices_.terms);
  const Histogram& root = histogram_of({});
  std::vector<Cut> starts;
  starts.reserve(bins_.axes().size());
  for (const Bins::Axis& axis : bins_.axes()) {
    const Cut cut = cuts_.best(root, axis, limits_.trends[axis.attribute], 0);
    if (cut.axis != nullptr) starts.push_back(cut);
  }
  const std::size_t skipped = attempt * limits_.width;
  const std::size_t end = std::min(starts.size(), skipped + limits_.width);
  std::ranges::partial_sort(starts, starts.begin() + end, std::greater{}, [](const Cut& cut) {
    return std::pair(cut.profit, cut.axis->attribute * -1L);
  });
  for (std::size_t i = skipped; i < end; ++i) {
    Candidate rule{.sign = sign};
    take(root, {starts[i], starts[i].profit - prices_.terms.end}, rule);
    extend(rule);
    for (std::size_t turn = 0; turn < most_revisions && rule.terms.size() > 1 && revise(rule, 1);
         ++turn)
      extend(rule);
    found.push_back(std::move(rule));
  }
}

Candidate RuleFinder::appraised(Conjunction terms, Trend sign) {
  Candidate rule{std::move(terms), sign};
  narrow_sample(rule.terms);
  rule.profit =
      contrast_.gain(pull_of(*sample_, rows_), sign) - prices_.of(bins_.cases(), rule.terms);
  return rule;
}

Candidate RuleFinder::specialise(Conjunction terms, Trend sign) {
  Candidate rule = appraised(std::move(terms), sign);
  extend(rule);
  return rule;
}

Candidate RuleFinder::polish(Conjunction terms, Trend sign) {
  Candidate rule = appraised(std::move(terms), sign);
  for (std::size_t turn = 0; turn < most_revisions; ++turn) {
    const bool has_changed = revise(rule, 0);
    const std::size_t size = rule.terms.size();
    if (has_changed || turn == 0) extend(rule);
    if (rule.terms.size() == size && (size == 1 || !has_changed)) break;
  }
  return rule;
}

void RuleFinder::sharpen_end(std::span<const Term> others, Term& end, Trend sign) {
  const AttributeBlocks& blocks = bins_.cases().attribute(end.attribute);
  if (end.kind != Term::Kind::range || (end.low == 0 && end.high == Term::unbounded) ||
      blocks.value_count() == blocks.bin_count()) {
    return;
  }
  const bool is_low = end.low > 0;
  const std::size_t bin = blocks.bin_of(is_low ? end.low : end.high + 1);
  const Code first = blocks.first_code(std::max<std::size_t>(bin, 2) - 1);
  const Code last =
      bin < blocks.bin_count() ? blocks.first_code(bin + 1) : blocks.column().levels();

  narrow_sample(others);
  RowSet near = rows_;
  narrow(bins_.cases(), near, {end.attribute, Term::Kind::range, first, last - 1});
  narrow(bins_.cases(), rows_, end);
  const float before = contrast_.gain(pull_of(*sample_, rows_), sign);
  Pull inside = pull_of(*sample_, rows_ -= near);
  // The near cases, from the inside of the range outwards.
  std::vector<std::pair<Code, Row>> order;
  near.for_each([&](Row position) {
    if (const Code code = blocks.code(position); blocks.is_known(code))
      order.emplace_back(code, position);
  });
  std::ranges::sort(order);
  if (is_low) std::ranges::reverse(order);

  float best = before + settings::sharpening_evidence * sample_->dispersion;
  for (std::size_t i = 0; i + 1 < order.size(); ++i) {
    inside += pull_of(*sample_, order[i].second);
    const auto [lower, upper] = std::minmax(order[i].first, order[i + 1].first);
    const float gain = lower < upper ? contrast_.gain(inside, sign) : 0;
    if (gain <= best) continue;
    best = gain;
    Code cut = std::midpoint(upper, lower);
    while (!blocks.occurs(cut)) ++cut;
    (is_low ? end.low : end.high) = is_low ? cut : cut - 1;
  }
}

void RuleFinder::sharpen(Candidate& rule) {
  for (std::size_t left = rule.terms.size(); left > 0; --left) {
    std::ranges::rotate(rule.terms, rule.terms.begin() + 1);
    sharpen_end(std::span(rule.terms).first(rule.terms.size() - 1), rule.terms.back(), rule.sign);
  }
}

void RuleFinder::descend(Conjunction& path, const RowSet& rows, bool either_sign, Candidate& best) {
  bins_.count(*sample_, rows, histogram_);
  const Histogram& histogram = histogram_;
  // So much smoothing that the cut sets most error apart, and so tends to halve the cases.
  const float error = static_cast<float>(histogram.total.up + histogram.total.down) * sample_->unit;
  cuts_.aim({histogram.total, sample_->unit, error}, Trend::free, {.choice = 1});
  Cut cut;
  for (const Bins::Axis& axis : bins_.axes()) {
    if (!axis.is_plain || limits_.trends[axis.attribute] != Trend::free) continue;
    const Cut own = cuts_.best(histogram, axis, Trend::free, cut.profit);
    if (own.axis != nullptr && own.kind != Cut::Kind::missing &&
        (!axis.is_ordered || own.kind != Cut::Kind::bin)) {
      cut = own;
    }
  }
  if (cut.axis == nullptr) return;

  const Term term = cuts_.term(histogram, cut);
  path.push_back(term);
  for (const Term& side : {term, opposite(term)}) {
    path.back() = side;
    RowSet part = rows;
    narrow(bins_.cases(), part, path.back());
    const Pull pull = pull_of(*sample_, part);
    for (const Trend sign : {Trend::rising, Trend::falling}) {
      const float gain = contrast_.gain(pull, sign);
      if (gain > best.profit && (either_sign || sign == Trend::rising)) best = {path, sign, gain};
    }
    if (path.size() == std::min(limits_.conditions, settings::probe_depth) ||
        part.count() < settings::probe_cases) {
      continue;
    }
    descend(path, part, either_sign, best);
  }
  path.pop_back();
}

Candidate RuleFinder::probe(Odds& odds, RulePrices prices, bool either_sign, ErrorSample& sample,
                            Random& random) {
  odds.measure();
  // Some cases are always left out, so that another probe takes another way.
  sample.draw(odds, settings::probe_sample, 0.9F, random);
  prices.terms.end =
      std::max(prices.terms.end, settings::probe_evidence * std::max(sample.dispersion, 1.0F));
  look_at(sample, prices);
  Candidate best{.profit = 0};
  Conjunction path;
  descend(path, sample_->rows, either_sign, best);
  if (best.terms.empty()) return {};
  return polish(std::move(best.terms), best.sign);
}

}  // namespace aq::weighted
