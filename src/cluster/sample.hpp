#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "aq/core/random.hpp"
#include "aq/core/rows.hpp"
#include "aq/table/schema.hpp"

namespace aq {

/// At most `count` of `rows`, each as likely as any other, in their order.
RowList plain_sample(RowSpan rows, std::size_t count, std::uint64_t seed);

/// `count` of `points`, ascending, with the classes in proportion and none left out needlessly.
RowList stratified_sample(RowList points, std::span<const Code> classes, std::size_t count,
                          Random& random);

}  // namespace aq
