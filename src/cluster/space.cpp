#include "cluster/space.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "aq/core/parallel.hpp"
#include "aq/distance/neighbours.hpp"
#include "distance/twins.hpp"

namespace aq {
namespace {

std::vector<std::size_t> count_classes(std::span<const Code> classes) {
  std::vector<std::size_t> sizes(std::ranges::max(classes) + 1);
  for (const Code code : classes) ++sizes[code];
  return sizes;
}

}  // namespace

RowList stratified_sample(RowList points, std::span<const Code> classes, std::size_t count,
                          Random& random) {
  std::vector<double> sizes(std::ranges::max(classes) + 1);
  for (const Row point : points) ++sizes[classes[point]];
  random.shuffle(points);

  // A point's turn comes when the share of its class that is already drawn is the lowest.
  std::vector<double> drawn(sizes.size());
  std::vector<std::pair<double, std::size_t>> turns;
  turns.reserve(points.size());
  for (const Row point : points) {
    turns.emplace_back(drawn[classes[point]]++ / sizes[classes[point]], turns.size());
  }
  RowList sample(std::min(count, points.size()));
  std::ranges::nth_element(turns, turns.begin() + std::ssize(sample));
  for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = points[turns[i].second];
  std::ranges::sort(sample);
  return sample;
}

Space::Space(const Metric& metric, const Points& points, std::span<const Code> classes, double beta,
             std::size_t most_candidates, std::uint64_t seed)
    : metric_(metric),
      points_(points),
      classes_(classes),
      class_sizes_(count_classes(classes)),
      fitness_{points.size(), class_sizes_.size() - std::ranges::count(class_sizes_, 0U), beta} {
  const Twins twins(metric, points);
  for (Row point = 0; point < size(); ++point) {
    first_twins_.push_back(twins.members(twins.group_of(point)).front());
    if (first_twins_.back() == point) candidates_.push_back(point);
  }
  sampled_ = candidates_.size() > most_candidates;
  if (!sampled_) return;
  Random random(seed, ~std::uint64_t{0});
  candidates_ = stratified_sample(std::move(candidates_), classes, most_candidates, random);
}

void Space::store_distances() {
  const std::size_t n = size();
  if (sampled_ || n > most_stored) return;
  matrix_ = distance_buffer(n * n);
  constexpr std::size_t band = 64;
  const auto fill = [&](std::size_t index) {
    const std::size_t first = index * band;
    const std::size_t count = std::min(band, n - first);
    metric_.distances(points_, first, count, points_, {&matrix_[first * n], count * n});
    for (std::size_t i = first; i < first + count; ++i) matrix_[i * n + i] = self_distance;
  };
  parallel_for((n + band - 1) / band, fill, n > 500);
}

void Space::make_slabs(std::size_t remembered) {
  if (matrix_) {
    slabs_.emplace_back(*this, first_rows(size()));
    return;
  }
  // An even number of equal slabs, so that two threads finish together.
  constexpr std::size_t widest = 640;
  const std::size_t count = 2 * ((candidates_.size() + 2 * widest - 1) / (2 * widest));
  const std::size_t width = (candidates_.size() + count - 1) / count;
  for (RowSpan rest = candidates_; !rest.empty();) {
    const RowSpan part = rest.first(std::min(width, rest.size()));
    slabs_.emplace_back(*this, RowList(part.begin(), part.end()));
    rest = rest.subspan(part.size());
  }
  const bool all_fit = candidates_.size() <= remembered / size();
  parallel_for(all_fit ? slabs_.size() : remembered / size() / width,
               [this](std::size_t i) { slabs_[i].remember(); });
}

RowList Space::draw_candidates(std::size_t count, Random& random) const {
  RowList drawn = candidates_;
  count = std::min(count, drawn.size());
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(drawn[i], drawn[i + random.below(drawn.size() - i)]);
  }
  drawn.resize(count);
  return drawn;
}

Row Space::medoid(const RowList& members) const {
  RowList tried;
  if (sampled_) std::ranges::set_intersection(members, candidates_, std::back_inserter(tried));
  if (tried.empty()) {
    for (const Row member : members) tried.push_back(first_twin(member));
    std::ranges::sort(tried);
    tried.erase(std::unique(tried.begin(), tried.end()), tried.end());
  }

  constexpr std::size_t share = 256;
  std::vector<std::pair<double, std::uint32_t>> totals(tried.size());
  const auto add_up = [&](std::size_t index) {
    const RowSpan part = RowSpan(tried).subspan(index * share);
    const Targets targets(*this, {part.begin(), part.begin() + std::min(share, part.size())});
    const std::size_t count = targets.members().size();
    std::array<double, share> sums{};
    targets.visit(members, [&](std::size_t, const float* distances) {
      for_lanes(count, [&](std::size_t i) { sums[i] += distances[i]; });
    });
    for (std::size_t i = 0; i < count; ++i)
      totals[index * share + i] = {sums[i], tie_order(part[i])};
  };
  parallel_for((tried.size() + share - 1) / share, add_up);
  return tried[std::ranges::min_element(totals) - totals.begin()];
}

DistancesFrom::DistancesFrom(const Space& space, Row point)
    : point_(point), distances_(space.stored(point)) {
  if (distances_ != nullptr) return;
  computed_ = distance_buffer(space.size());
  distances_ = computed_.get();
  // Reading across a slab misses the cache at every point: it pays only on a wide table.
  for (const Targets& slab : space.slabs()) {
    const float* const column = slab.remembered(point);
    if (column == nullptr || space.metric().terms().size() < 64) continue;
    for (Row i = 0; i < space.size(); ++i) computed_[i] = column[i * slab.members().size()];
    return;
  }
  space.metric().distances(space.points(), point, space.points(), {computed_.get(), space.size()});
  computed_[point] = self_distance;
}

}  // namespace aq
