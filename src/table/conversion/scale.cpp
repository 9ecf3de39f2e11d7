#include "table/conversion/scale.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "aq/core/format.hpp"

namespace aq {
namespace {

/// Whether a hundred times `bare` is near enough to the largest percentage: up to twice that or,
/// as far as 100%, ten times.
bool may_be_fraction(double bare, double percent) {
  return bare <= std::max(percent / 50, std::min(1.0, percent / 10));
}

}  // namespace

double bare_size(std::vector<double> numbers) {
  std::erase(numbers, 0.0);
  std::ranges::sort(numbers);
  return scale_of(numbers, false).bare;
}

Scale scale_of(std::span<const double> ascending, bool is_percent) {
  constexpr double largest_stated = 1e15;
  if (ascending.empty()) return {};
  const std::size_t tail = is_percent ? 0 : (ascending.size() - 1) / 10;
  const double size = std::max(-ascending[tail], ascending[ascending.size() - 1 - tail]);
  return is_percent ? Scale{.percent = std::min(size, largest_stated)} : Scale{.bare = size};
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
