#include "induce/star/conjunction.hpp"

#include <algorithm>

namespace aq {
namespace {

// A key has the product's positives in its upper half. Below them, a product that adds no attribute
// comes first, and then the one with the earliest selector.
constexpr std::uint32_t adds_no_attribute = 1U << 31U;
constexpr std::uint32_t last_selector = adds_no_attribute - 1;

std::uint64_t rank_of(std::uint64_t positives, std::size_t attributes) {
  return positives << 32U | ~static_cast<std::uint32_t>(attributes);
}

}  // namespace

void Conjunction::start(std::span<const StarMember> star, std::span<const Selector> partial,
                        std::span<const Word* const> blocks, Word negative) {
  star_ = star;
  partial_ = partial;
  blocks_ = blocks;
  negative_ = negative;
  next_member_ = 0;
  used_keys_ = 0;
  offers_.clear();
  counts_.resize(partial.size());
}

inline bool Conjunction::is_better(const Ranked& a, const Ranked& b) const {
  if (a.rank != b.rank) return a.rank > b.rank;
  const auto columns = [this](Product product) {
    const Complex& complex = star_[product.member].body->complex;
    if (product.selector == Product::unchanged) return Columns{complex};
    return Columns{complex, partial_[product.selector].attribute};
  };
  const std::strong_ordering order = columns(a.product) <=> columns(b.product);
  return std::is_eq(order) ? a.product.member < b.product.member : std::is_lt(order);
}

std::optional<Product> Conjunction::take_best() {
  while (next_member_ < star_.size()) {
    const StarMember& member = star_[next_member_];
    const Ranked own = {rank_of(member.positives, member.body->complex.attribute_count()),
                        {next_member_}};
    if (!offers_.empty() && is_better(offers_.front(), own)) break;
    ++next_member_;
    if ((member.negatives & negative_) == 0) return own.product;
    multiply(own.product.member);
  }
  if (offers_.empty()) return std::nullopt;
  std::ranges::pop_heap(offers_, [this](const auto& a, const auto& b) { return is_better(b, a); });
  const Ranked best = offers_.back();
  offers_.pop_back();
  offer_next(best.product.member, best.keys);
  return best.product;
}

void Conjunction::multiply(std::uint32_t member) {
  const auto& [complex, positives] = *star_[member].body;
  positives.count_common(blocks_, counts_.data());
  const std::size_t first = used_keys_;
  used_keys_ += partial_.size();
  if (keys_.size() < used_keys_) keys_.resize(used_keys_);
  for (std::uint32_t i = 0; i < partial_.size(); ++i) {
    keys_[first + i] = std::uint64_t{counts_[i]} << 32U |
                       (complex.tests(partial_[i].attribute) ? adds_no_attribute : 0) |
                       (last_selector - i);
  }
  offer_next(member, first);
}

void Conjunction::offer_next(std::uint32_t member, std::size_t keys) {
  std::uint64_t key = 0;
  for (std::size_t i = 0; i < partial_.size(); ++i) key = std::max(key, keys_[keys + i]);
  if (key == 0) return;
  const auto selector = static_cast<std::uint32_t>(last_selector - (key & last_selector));
  keys_[keys + selector] = 0;
  const std::size_t attributes =
      star_[member].body->complex.attribute_count() + ((key & adds_no_attribute) == 0 ? 1 : 0);
  offers_.push_back({rank_of(key >> 32U, attributes), {member, selector}, keys});
  std::ranges::push_heap(offers_, [this](const auto& a, const auto& b) { return is_better(b, a); });
}

}  // namespace aq
