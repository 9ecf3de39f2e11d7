#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "aq/table/schema.hpp"

namespace aq {

/// The codes that a rule file's reader has given to names, in order of first appearance.
class NameCodes {
 public:
  std::optional<Code> find(const std::string& name) const {
    const auto found = codes_.find(name);
    return found == codes_.end() ? std::nullopt : std::optional(found->second);
  }

  /// False if the name already has a code.
  bool add(const std::string& name) { return codes_.try_emplace(name, codes_.size()).second; }

  /// The code of one of `attribute`'s values, which is added to it if new.
  Code intern(const std::string& value, Attribute& attribute) {
    if (add(value)) attribute.values.push_back(value);
    return codes_[value];
  }

 private:
  std::unordered_map<std::string, Code> codes_;
};

}  // namespace aq
