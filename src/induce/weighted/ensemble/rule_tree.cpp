#include "induce/weighted/ensemble/rule_tree.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <ranges>
#include <utility>

#include "induce/cases/term_cases.hpp"
#include "induce/weighted/loss/fitting.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {

RuleTree::RuleTree(const Problem& problem)
    : problem_(problem), memories_(problem.cases.concepts().size()) {
  nodes_.emplace_back().rows = problem.cases.all();
}

RuleTree::Node& RuleTree::add_node(std::size_t parent, const Term& term) {
  if (used_ == nodes_.size()) nodes_.emplace_back();
  Node& node = nodes_[used_++];
  const Node& above = nodes_[parent];
  node.parent = parent;
  node.attributes = above.attributes;
  if (!std::ranges::contains(node.attributes, term.attribute))
    node.attributes.push_back(term.attribute);
  const Trend sign = problem_.limits.required_sign(term);
  node.sign = above.sign != Trend::free ? above.sign : sign;
  node.is_barred = sign * above.sign == Trend::falling;
  node.term = term;
  node.rows = above.rows;
  node.children = 0;
  return node;
}

/// The cut's own cases, the known ones on either side of them, and the missing ones.
void RuleTree::add_children(std::size_t index, const Cut& cut, const Term& term) {
  const TrainingSet& cases = problem_.cases;
  Node& node = nodes_[index];
  node.first_child = used_;
  node.is_parted = cut.axis->is_plain;
  const auto add = [&](const Term& own) {
    Node& child = add_node(index, own);
    narrow(cases, child.rows, child.term);
  };
  add(term);
  Term last = opposite(term);
  if (cut.kind == Cut::Kind::missing) {
    last = {term.attribute, cut.axis->is_ordered ? Term::Kind::range : Term::Kind::none_of};
  } else {
    if (term.low > 0 && term.high != Term::unbounded) {
      add({term.attribute, Term::Kind::range, term.high + 1});
    } else if (!cut.axis->is_ordered && cut.axis->codes.size() == 2) {
      last = {term.attribute, Term::Kind::one_of};
      last.values.push_back(cut.axis->codes[1 - cut.place]);
    }
    if (cut.axis->has_missing && node.is_parted) add({term.attribute, Term::Kind::missing});
  }
  if (node.is_parted) {
    Node& rest = add_node(index, last);
    for (std::size_t i = node.first_child; i + 1 < used_; ++i) rest.rows -= nodes_[i].rows;
  } else {
    add(last);
  }
  node.children = used_ - node.first_child;

  Node* largest = &nodes_[node.first_child];
  for (std::size_t i = node.first_child; i < used_; ++i) {
    nodes_[i].size = nodes_[i].rows.count();
    if (problem_.limits.strength > 1) {
      nodes_[i].is_barred |=
          !problem_.limits.is_strong(count_cases(cases, nodes_[i].rows, odds_->focused()));
    }
    if (nodes_[i].size > largest->size) largest = &nodes_[i];
  }
  largest->moments = node.is_parted ? node.moments : odds_->moments(largest->rows);
  for (std::size_t i = node.first_child; i < used_; ++i) {
    Node& child = nodes_[i];
    if (&child == largest) continue;
    child.moments = child.size > 0 ? odds_->moments(child.rows) : Moments{};
    if (node.is_parted) largest->moments = largest->moments - child.moments;
  }
}

/// The deviance that the node's children gain on all its cases.
double RuleTree::gain(const Node& node) const {
  const double value = newton_step(node.moments, ridge_);
  double sum = 0;
  for (std::size_t i = node.first_child; i < node.first_child + node.children; ++i) {
    const Moments own = nodes_[i].moments;
    const double left = own.gradient - value * own.curvature;
    sum += left * left / (std::max(own.curvature, 0.0) + ridge_);
  }
  return sum;
}

void RuleTree::propose(Node& node, Random& random) {
  node.cuts.clear();
  // No splits can gain more than parting the errors by their signs would.
  const Pull total = node.histogram.total;
  const Contrast contrast = {total, sample_.unit, 2 * ridge_};
  if (contrast.gain({total.up, 0}, Trend::free) <
      settings::least_prospect * (node.attributes.empty() ? 0 : prices_.end))
    return;
  cuts_.aim(contrast, Trend::free, prices_);
  const bool is_full = node.attributes.size() >= problem_.limits.conditions;
  const std::vector<Bins::Axis>& axes = problem_.bins.axes();
  const double share =
      std::max(settings::column_share, settings::least_columns / static_cast<double>(axes.size()));
  for (const Bins::Axis& axis : axes) {
    if (random.unit() >= share) continue;
    if (is_full && !std::ranges::contains(node.attributes, axis.attribute)) continue;
    const bool has_room = node.cuts.size() < problem_.limits.width;
    Cut cut = cuts_.best(node.histogram, axis, problem_.limits.trends[axis.attribute],
                         has_room ? 0 : node.cuts.front().profit);
    if (cut.axis == nullptr) continue;
    if (!has_room) node.cuts.erase(node.cuts.begin());
    node.cuts.insert(std::ranges::lower_bound(node.cuts, cut.profit, {}, &Cut::profit), cut);
  }
}

/// Takes the proposed cut that gains most on all the cases.
void RuleTree::split(std::size_t index) {
  Node& node = nodes_[index];
  const std::size_t first = used_;
  const Cut* best = nullptr;
  for (const Cut& cut : node.cuts) {
    used_ = first;
    add_children(index, cut, cuts_.term(node.histogram, cut));
    // A list's price rose with the sample's noise, which all the cases do not have.
    const double extra =
        (cut.gain - cut.profit) * (cut.axis->is_ordered ? 1 : dispersion_ / sample_.dispersion);
    const double profit =
        gain(node) -
        (index == 0 ? 0 : std::max(prices_.end, alone_[cut.axis - problem_.bins.axes().data()])) -
        extra;
    if (best != nullptr && profit <= node.profit) continue;
    node.profit = profit;
    best = &cut;
  }
  if (best == &node.cuts.back()) return;
  used_ = first;
  add_children(index, *best, cuts_.term(node.histogram, *best));
}

/// Undoes each split that, with those below it, does not pay. Returns how many are left.
std::size_t RuleTree::prune() {
  for (std::size_t i = used_; i-- > 0;) {
    Node& node = nodes_[i];
    if (node.children == 0) continue;
    if (node.profit <= 0) {
      node.children = 0;
    } else if (i > 0) {
      nodes_[node.parent].profit += node.profit;
    }
  }
  std::size_t splits = nodes_[0].children > 0 ? 1 : 0;
  for (std::size_t i = 1; i < used_; ++i) {
    Node& node = nodes_[i];
    if (nodes_[node.parent].children == 0) node.children = node.size = 0;
    splits += node.children > 0 ? 1 : 0;
  }
  return splits;
}

void RuleTree::count_children(Node& node) {
  auto children = nodes_ | std::views::drop(node.first_child) | std::views::take(node.children);
  Node& largest = *std::ranges::max_element(children, {}, &Node::size);
  std::swap(largest.histogram, node.histogram);
  for (Node& child : children) {
    if (&child == &largest && node.is_parted) continue;
    problem_.bins.count(sample_, child.rows, child.histogram);
    if (node.is_parted) largest.histogram.subtract(child.histogram);
  }
}

/// Each node moves from its parent's value towards its own. Then the largest child hands its weight
/// up, where its siblings can make up for that, and so needs no rule.
void RuleTree::weigh() {
  nodes_[0].value = nodes_[0].weight = newton_step(nodes_[0].moments, ridge_);
  for (std::size_t i = 1; i < used_; ++i) {
    Node& node = nodes_[i];
    node.weight = 0;
    if (node.size == 0) continue;
    const double above = nodes_[node.parent].value;
    const Moments left = {node.moments.gradient - above * node.moments.curvature,
                          std::max(node.moments.curvature, 0.0)};
    node.weight = std::clamp<double>(newton_step(left, ridge_), -settings::longest_step,
                                     settings::longest_step);
    if (node.is_barred || !has_sign(node.weight, node.sign)) node.weight = 0;
    node.value = above + node.weight;
  }
  for (std::size_t i = used_; i-- > 0;) {
    Node& node = nodes_[i];
    if (node.children == 0 || !node.is_parted) continue;
    auto children = nodes_ | std::views::drop(node.first_child) | std::views::take(node.children);
    if (std::ranges::any_of(children,
                            [](const Node& c) { return c.sign != Trend::free || c.is_barred; }))
      continue;
    const double handed = std::ranges::max_element(children, {}, &Node::size)->weight;
    for (Node& child : children) child.weight = child.size > 0 ? child.weight - handed : 0;
    node.weight += handed;
  }
}

/// Draws the sample, and scales the prices and the ridge to how noisy the errors are.
void RuleTree::prepare(Random& random) {
  const Odds::Errors& errors = odds_->measure();
  Memory& memory = memories_[odds_->focused()];
  if (memory.first_deviance == 0) memory.first_deviance = errors.deviance;
  const auto unexplained = static_cast<float>(std::clamp(
      errors.deviance / (memory.first_deviance + 1e-9), settings::least_unexplained, 1.0));
  dispersion_ = static_cast<float>(std::clamp(errors.squared / (errors.moments.curvature + 1e-9),
                                              settings::least_unexplained, 1.0));
  ridge_ = settings::tree_ridge * dispersion_;
  const auto size = static_cast<double>(problem_.cases.size());
  const double sureness = std::max(std::pow(size / settings::rate_cases, 0.25),
                                   1 + settings::clean_rate * std::pow(1.0 - unexplained, 4));
  rate_ = std::min(settings::rate * sureness, settings::most_rate);
  const double share = settings::tree_share * std::min(1.0, std::pow(settings::tree_cases / size,
                                                                     settings::tree_thinning));
  sample_.draw(*odds_, share * size, 1, random);
  prices_ = {
      settings::least_split_price + settings::split_price * dispersion_ * std::sqrt(unexplained), 0,
      settings::list_price * sample_.dispersion};
}

/// What each attribute would gain on its own, and the cuts of those that plainly would.
void RuleTree::find_main_effects() {
  const Histogram& histogram = nodes_[0].histogram;
  cuts_.aim({histogram.total, sample_.unit, 2 * ridge_}, Trend::free, prices_);
  alone_.clear();
  main_effects_.clear();
  const float chance = settings::main_evidence * sample_.dispersion;
  for (const Bins::Axis& axis : problem_.bins.axes()) {
    const Cut cut = cuts_.best(histogram, axis, problem_.limits.trends[axis.attribute], chance);
    alone_.push_back(cut.profit);
    if (cut.axis == nullptr) continue;
    const Term term = cuts_.term(histogram, cut);
    main_effects_.emplace_back(cut, term);
  }
}

/// Splits the most promising node, again and again, whether that pays or not.
void RuleTree::grow(std::size_t most_splits, Random& random) {
  used_ = 1;
  Node& root = nodes_[0];
  root.children = 0;
  root.moments = odds_->errors().moments;
  problem_.bins.count(sample_, root.rows, root.histogram);

  find_main_effects();

  std::priority_queue<std::pair<float, std::size_t>> open;
  const auto offer = [&](std::size_t index) {
    propose(nodes_[index], random);
    if (!nodes_[index].cuts.empty()) open.emplace(nodes_[index].cuts.back().profit, index);
  };
  offer(0);
  for (std::size_t splits = 1; !open.empty(); ++splits) {
    const std::size_t index = open.top().second;
    open.pop();
    split(index);
    if (splits >= most_splits) return;
    Node& node = nodes_[index];
    count_children(node);
    for (std::size_t i = node.first_child; i < node.first_child + node.children; ++i) {
      if (nodes_[i].size > 1 && !nodes_[i].is_barred) offer(i);
    }
  }
}

void RuleTree::boost(Odds& odds, Random& random, std::vector<Branch>& branches) {
  odds_ = &odds;
  prepare(random);
  float& paying = memories_[odds.focused()].paying_splits;
  grow(static_cast<std::size_t>(
           std::min(std::ceil(settings::exploration * paying) + 1, settings::most_splits)),
       random);
  paying += (static_cast<float>(prune()) - paying) / 5;
  apply(branches);
  // One at a time, since an attribute may have lost its effect to one before it.
  for (const auto& [cut, term] : main_effects_) {
    used_ = 1;
    nodes_[0].moments = odds.measure().moments;
    add_children(0, cut, term);
    if (gain(nodes_[0]) > std::max(prices_.end, cut.profit / 2)) apply(branches);
  }
}

/// Makes rules of the nodes that have weights, and moves the odds by them.
void RuleTree::apply(std::vector<Branch>& branches) {
  Odds& odds = *odds_;
  weigh();
  odds.shift_base(rate_ * nodes_[0].weight);
  for (std::size_t i = 1; i < used_; ++i) {
    Node& node = nodes_[i];
    if (node.weight == 0 && node.children == 0) continue;
    node.branch = static_cast<std::uint32_t>(branches.size());
    Branch& branch = branches.emplace_back(nodes_[node.parent].branch,
                                           static_cast<std::uint32_t>(odds.focused()), node.term);
    if (node.weight == 0) continue;
    branch.coverage = {node.rows.count_common(problem_.cases.members(odds.focused())), node.size};
    branch.weight = rate_ * node.weight;
    odds.shift(node.rows, branch.weight);
  }
}

}  // namespace aq::weighted
