#include "rules/files/json_string.hpp"

#include <nlohmann/json.hpp>

namespace aq {

std::optional<std::string> json_string_value(std::string_view literal) {
  const auto value = nlohmann::ordered_json::parse(literal, nullptr, false);
  if (!value.is_string()) return std::nullopt;
  return value.get<std::string>();
}

}  // namespace aq
