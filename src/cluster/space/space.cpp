#include "cluster/space/space.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <utility>

#include "aq/core/parallel.hpp"
#include "cluster/labels.hpp"
#include "cluster/sample.hpp"
#include "distance/search/twins.hpp"

namespace aq {
namespace {

std::vector<std::size_t> count_classes(std::span<const Code> classes) {
  std::vector<std::size_t> sizes(std::ranges::max(classes) + 1);
  for (const Code code : classes) ++sizes[code];
  return sizes;
}

}  // namespace

Space::Space(const Metric& metric, const Points& points, std::span<const Code> classes, double beta,
             std::size_t most_candidates, std::uint64_t seed)
    : metric_(metric),
      points_(points),
      classes_(classes),
      class_sizes_(count_classes(classes)),
      fitness_{points.size(), class_sizes_.size() - std::ranges::count(class_sizes_, 0U), beta} {
  for (const RowList& members : group_by_class(first_rows(size()), classes)) {
    by_class_.insert(by_class_.end(), members.begin(), members.end());
  }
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
  parallel_for_runs(n, 64, n > 500, [&](std::size_t first, std::size_t end) {
    metric_.distances(points_, first, end - first, points_,
                      {&matrix_[first * n], (end - first) * n});
    for (std::size_t i = first; i < end; ++i) matrix_[i * n + i] = self_distance;
  });
}

void Space::list_neighbours() {
  if (matrix_.empty()) return;
  const std::size_t length = std::min(listed_neighbours, size());
  neighbours_ = {length, std::vector<Neighbour>(size() * length)};
  const auto list = [&](std::size_t point) {
    std::vector<Neighbour> all(size());
    for (Row other = 0; other < size(); ++other) all[other] = {stored(point)[other], other};
    std::ranges::partial_sort_copy(all, std::span(neighbours_.all).subspan(point * length, length),
                                   nearer);
  };
  parallel_for(size(), list, size() > 500);
}

void Space::make_slabs(std::size_t remembered) {
  const bool is_stored = !matrix_.empty();
  const RowList members = is_stored ? first_rows(size()) : candidates_;
  // An even number of equal slabs, so that two threads finish together. A stored row is read
  // fastest in long stretches.
  const std::size_t widest = is_stored ? 1280 : 640;
  const std::size_t pairs = (members.size() + 2 * widest - 1) / (2 * widest);
  const std::size_t count = is_stored && size() <= widest ? 1 : 2 * pairs;
  const std::size_t width = (members.size() + count - 1) / count;
  for (RowSpan rest = members; !rest.empty();) {
    const RowSpan part = rest.first(std::min(width, rest.size()));
    slabs_.emplace_back(*this, RowList(part.begin(), part.end()));
    rest = rest.subspan(part.size());
  }
  if (is_stored) return;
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

bool Space::is_candidate(Row point) const { return std::ranges::binary_search(candidates_, point); }

bool Space::offers_medoid(RowSpan members) const {
  return !sampled_ || std::ranges::any_of(members, std::bind_front(&Space::is_candidate, this));
}

Row Space::medoid(const RowList& members) const {
  RowList tried;
  if (sampled_) std::ranges::set_intersection(members, candidates_, std::back_inserter(tried));
  if (tried.empty()) {
    for (const Row member : members) tried.push_back(first_twin(member));
    std::ranges::sort(tried);
    tried.erase(std::unique(tried.begin(), tried.end()), tried.end());
  }

  constexpr std::size_t widest = 256;
  // Narrower runs are slower, but few rows must still make work for several threads.
  const std::size_t width = std::clamp<std::size_t>(tried.size() / 256 * 32, 64, widest);
  std::vector<std::pair<double, std::uint32_t>> totals(tried.size());
  const auto add_up = [&](std::size_t first, std::size_t end) {
    const RowSpan part = RowSpan(tried).subspan(first, end - first);
    std::array<double, widest> sums{};
    Targets(*this, {part.begin(), part.end()})
        .visit(members, [&](std::size_t, const float* distances) {
          for_lanes(part.size(), [&](std::size_t i) { sums[i] += distances[i]; });
        });
    for (std::size_t i = 0; i < part.size(); ++i) totals[first + i] = {sums[i], tie_order(part[i])};
  };
  parallel_for_runs(tried.size(), width, tried.size() * members.size() > 100'000, add_up);
  return tried[std::ranges::min_element(totals) - totals.begin()];
}

DistancesFrom::DistancesFrom(const Space& space, Row point)
    : point_(point), distances_(space.stored(point)) {
  if (distances_ != nullptr) return;
  computed_ = distance_buffer(space.size());
  distances_ = computed_.data();
  // Reading across a slab misses the cache at every point: it pays only on a wide table.
  for (const Targets& slab : space.slabs()) {
    const float* const column = slab.remembered(point);
    if (column == nullptr || space.metric().terms().size() < 64) continue;
    for (Row i = 0; i < space.size(); ++i) computed_[i] = column[i * slab.members().size()];
    return;
  }
  space.metric().distances(space.points(), point, space.points(), {computed_.data(), space.size()});
  computed_[point] = self_distance;
}

}  // namespace aq
