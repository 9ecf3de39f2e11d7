#pragma once

#include <string>
#include <string_view>

#include "aq/prepare/weights.hpp"

namespace aq {

/// A self-contained HTML page.
std::string weights_page(const Schema& schema, std::string_view table_name, Evaluator evaluator,
                         const LearntWeights& learnt);

}  // namespace aq
