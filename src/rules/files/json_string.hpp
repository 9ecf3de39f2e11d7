#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace aq {

/// The text that a JSON string stands for, or nothing if `literal` is not one.
std::optional<std::string> json_string_value(std::string_view literal);

}  // namespace aq
