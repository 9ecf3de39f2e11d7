#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace aq {

using Json = nlohmann::ordered_json;

/// Indented, and in ASCII, so that no control code reaches a terminal.
inline std::string json_text(const Json& json) {
  constexpr bool ascii_only = true;
  return json.dump(2, ' ', ascii_only, Json::error_handler_t::replace) + "\n";
}

}  // namespace aq
