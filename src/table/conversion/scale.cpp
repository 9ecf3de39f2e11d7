#include "table/conversion/scale.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "aq/core/format.hpp"

namespace aq {
namespace {

bool may_be_fraction(double bare, double percent) { return bare <= largest_fraction(percent); }

double size_without_tails(std::span<const double> ascending, std::size_t tail) {
  return std::max(-ascending[tail], ascending[ascending.size() - 1 - tail]);
}

double ninth_decile(std::span<const double> ascending) {
  return ascending.empty() ? 0 : size_without_tails(ascending, (ascending.size() - 1) / 10);
}

}  // namespace

double bare_size(std::vector<double> numbers) {
  std::erase(numbers, 0.0);
  std::ranges::sort(numbers);
  return ninth_decile(numbers);
}

Scale settle_scale(std::span<double> ascending, Type type, bool is_percent) {
  constexpr double largest_stated = 1e15;
  Scale scale;
  if (ascending.empty()) return scale;
  const std::span finite(std::ranges::lower_bound(ascending, scale.below),
                         std::ranges::upper_bound(ascending, scale.above));
  const double low = finite.empty() ? 0 : finite.front();
  const double high = finite.empty() ? 0 : finite.back();
  // A tenth of the range leaves distances much as they were; whole numbers stay whole.
  double margin = std::max(high / 10 - low / 10, std::abs(high) * 1e-9);
  if (margin == 0) margin = 1;
  if (type == Type::date || (low == std::floor(low) && high == std::floor(high))) {
    margin = std::ceil(margin);
  }
  scale.below = std::max(low - margin, scale.below);
  scale.above = std::min(high + margin, scale.above);
  for (double* end : {&ascending.front(), &ascending.back()}) *end = made_finite(*end, scale);
  if (type == Type::date || finite.empty()) return scale;
  if (is_percent) scale.percent = std::min(size_without_tails(finite, 0), largest_stated);
  if (!is_percent) scale.bare = ninth_decile(finite);
  return scale;
}

std::optional<std::string> ScaleCheck::problem(std::span<const Cell> cells, bool is_percent) {
  if ((is_percent ? trained_.bare : trained_.percent) == 0) return std::nullopt;
  std::vector<double> sizes;
  for (const Cell cell : cells) {
    if (cell.is_number() && cell.number() != 0) sizes.push_back(std::abs(cell.number()));
  }
  if (sizes.empty()) return std::nullopt;
  if (!is_percent) {
    const double percent = std::exchange(trained_, {}).percent;
    const double bare = bare_size(std::move(sizes));
    if (!may_be_fraction(bare, percent)) return std::nullopt;
    return aq::format(
        "training had per cent signs, up to {}%, but here are numbers such as {} that may be "
        "fractions: write the column with the signs (0.12 as 12% if they are)",
        percent, bare);
  }
  // A few small percentages do not show that their column stays small, and any batch may refute it.
  constexpr std::size_t enough = 20;
  percent_count_ += sizes.size();
  const double percent = std::max(std::ranges::max(sizes), percent_count_ < enough ? 50.0 : 0.0);
  if (!may_be_fraction(trained_.bare, percent)) return std::nullopt;
  return aq::format(
      "it has per cent signs, but training had none, and numbers such as {} that may be "
      "fractions: write it as in training, without the signs (12% as 0.12 if they were, else 12)",
      std::exchange(trained_, {}).bare);
}

}  // namespace aq
