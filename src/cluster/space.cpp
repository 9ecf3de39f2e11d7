#include "cluster/space.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <utility>

#include "aq/core/dispatch.hpp"
#include "aq/core/parallel.hpp"
#include "aq/distance/neighbours.hpp"
#include "distance/twins.hpp"

namespace aq {
namespace {

/// Metric::distances is fastest with this many sources at once.
constexpr std::size_t batch = 16;

/// Uninitialised but for the padding.
std::unique_ptr<float[]> distance_buffer(std::size_t count) {
  auto buffer = std::make_unique_for_overwrite<float[]>(count + lane_count);
  std::fill_n(&buffer[count], lane_count, 0.0F);
  return buffer;
}

std::vector<std::size_t> count_classes(std::span<const Code> classes) {
  std::vector<std::size_t> sizes(std::ranges::max(classes) + 1);
  for (const Code code : classes) ++sizes[code];
  return sizes;
}

AQ_DISPATCHED void find_within(const float* distances, const float* radii, std::size_t count,
                               RowList& found) {
  constexpr std::size_t run = lane_count;
  for (std::size_t first = 0; first < count; first += run) {
    unsigned hits = 0;
    static constexpr unsigned bits[run] = {1,   2,   4,    8,    16,   32,   64,    128,
                                           256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (std::size_t i = 0; i < run; ++i) {
      hits |= bits[i] & -static_cast<unsigned>(distances[first + i] <= radii[first + i]);
    }
    for (; hits != 0; hits &= hits - 1) found.push_back(first + std::countr_zero(hits));
  }
  while (!found.empty() && found.back() >= count) found.pop_back();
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
  constexpr std::size_t band = 4 * batch;
  const auto fill = [&](std::size_t index) {
    const std::size_t first = index * band;
    const std::size_t count = std::min(band, n - first);
    metric_.distances(points_, first, count, points_, {&matrix_[first * n], count * n});
    for (std::size_t i = first; i < first + count; ++i) matrix_[i * n + i] = self_distance;
  };
  parallel_for((n + band - 1) / band, fill, n > 500);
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
  space.metric().distances(space.points(), point, space.points(), {computed_.get(), space.size()});
  computed_[point] = self_distance;
  distances_ = computed_.get();
}

Targets::Targets(const Space& space, RowList members)
    : space_(&space), members_(std::move(members)) {
  if (space.stored(0) == nullptr && !is_whole()) selected_ = space.points().select(members_);
}

void Targets::visit(RowSpan sources, const Visitor& visitor) const {
  if (space_->stored(0) != nullptr) return visit_stored(sources, visitor);
  visit_computed(sources, visitor);
}

void Targets::visit_stored(RowSpan sources, const Visitor& visitor) const {
  const auto gathered = distance_buffer(is_whole() ? 0 : members_.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const float* distances = space_->stored(sources[i]);
    if (!is_whole()) {
      std::ranges::transform(members_, gathered.get(), [=](Row point) { return distances[point]; });
      distances = gathered.get();
    }
    visitor(i, distances);
  }
}

void Targets::visit_computed(RowSpan sources, const Visitor& visitor) const {
  const std::size_t width = members_.size();
  const std::size_t most = std::min(batch, sources.size());
  const auto distances = distance_buffer(most * width);
  for (std::size_t first = 0; first < sources.size(); first += batch) {
    const RowSpan part = sources.subspan(first, std::min(batch, sources.size() - first));
    space_->metric().distances(space_->points().select(part), 0, part.size(),
                               is_whole() ? space_->points() : selected_,
                               {distances.get(), part.size() * width});
    for (std::size_t i = 0; i < part.size(); ++i) {
      float* const run = &distances[i * width];
      const auto self = std::ranges::lower_bound(members_, part[i]);
      if (self != members_.end() && *self == part[i]) run[self - members_.begin()] = self_distance;
      visitor(first + i, run);
    }
  }
}

RowList points_within(const float* distances, const float* radii, std::size_t count) {
  RowList found;
  found.reserve(64);
  find_within(distances, radii, count, found);
  return found;
}

}  // namespace aq
