#include "cluster/space/targets.hpp"

#include <algorithm>
#include <utility>

#include "cluster/space/space.hpp"

namespace aq {

Targets::Targets(const Space& space, RowList members)
    : space_(&space), members_(std::move(members)) {
  if (space.stored(0) == nullptr && !is_whole()) selected_ = space.points().select(members_);
}

bool Targets::is_whole() const { return members_.size() == space_->size(); }

std::optional<std::size_t> Targets::index_of(Row point) const {
  const auto found = std::ranges::lower_bound(members_, point);
  if (found == members_.end() || *found != point) return std::nullopt;
  return found - members_.begin();
}

void Targets::remember() {
  const std::size_t width = members_.size();
  auto all = distance_buffer(space_->size() * width);
  visit(first_rows(space_->size()), [&](std::size_t point, const float* distances) {
    std::copy_n(distances, width, &all[point * width]);
  });
  remembered_ = std::move(all);
}

const float* Targets::remembered(Row member) const {
  const std::optional<std::size_t> index = index_of(member);
  return !remembered_.empty() && index ? &remembered_[*index] : nullptr;
}

void Targets::visit(RowSpan sources, const Visitor& visitor) const {
  if (space_->stored(0) != nullptr) return visit_stored(sources, visitor);
  if (remembered_.empty()) return visit_computed(sources, visitor);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    visitor(i, &remembered_[sources[i] * members_.size()]);
  }
}

void Targets::visit_stored(RowSpan sources, const Visitor& visitor) const {
  const bool is_run =
      !members_.empty() && members_.back() - members_.front() + 1 == members_.size();
  auto gathered = distance_buffer(is_run ? 0 : members_.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const float* const to_all = space_->stored(sources[i]);
    if (!is_run) {
      std::ranges::transform(members_, gathered.data(), [=](Row point) { return to_all[point]; });
    }
    visitor(i, is_run ? to_all + members_.front() : gathered.data());
  }
}

void Targets::visit_computed(RowSpan sources, const Visitor& visitor) const {
  constexpr std::size_t batch = 16;  // Metric::distances is fastest with this many at once.
  const std::size_t width = members_.size();
  const std::size_t most = std::min(batch, sources.size());
  auto distances = distance_buffer(most * width);
  for (std::size_t first = 0; first < sources.size(); first += batch) {
    const RowSpan part = sources.subspan(first, std::min(batch, sources.size() - first));
    space_->metric().distances(space_->points().select(part), 0, part.size(),
                               is_whole() ? space_->points() : selected_,
                               {distances.data(), part.size() * width});
    for (std::size_t i = 0; i < part.size(); ++i) {
      float* const run = &distances[i * width];
      if (const auto self = index_of(part[i])) run[*self] = self_distance;
      visitor(first + i, run);
    }
  }
}

}  // namespace aq
