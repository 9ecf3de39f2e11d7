#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// When two spellings are the same name or value.

namespace aq {

/// The length of the longest start of `text` that is UTF-8 without a NUL.
std::size_t valid_length(std::string_view text);

/// Without the white space round it, no-break and zero-width spaces included.
std::string_view trimmed(std::string_view text);

/// The trimmed items of a comma-separated list.
std::vector<std::string> listed(std::string_view text);

/// NFC. Invalid UTF-8 is returned as it is.
std::string composed(std::string_view text);

/// Equal for spellings of one value where case matters: NFC, single spaces, plain quotes,
/// dashes and widths, and `1` for `1.0`.
std::string cased_key(std::string_view text);

/// The same, case folded.
std::string value_key(std::string_view text);

/// Equal for spellings of one column name: the value key without spaces, `_`, `-`, `.` and `'`.
std::string name_key(std::string_view text);

/// Finds a name among `names`, which must outlive it: as spelt, else by the keys above in their
/// order, as far as the `loosest`.
class NameIndex {
 public:
  using Key = std::string (*)(std::string_view);

  explicit NameIndex(const std::vector<std::string>& names, Key loosest = name_key);

  /// Nothing if no name fits, or if several fit equally well.
  std::optional<std::size_t> find(std::string_view name) const;
  /// Whether the loosest key is the same for some of the names.
  bool has_clash() const { return has_clash_; }

 private:
  const std::vector<std::string>* names_;
  Key loosest_;
  std::unordered_multimap<std::string, std::size_t> by_key_;
  bool has_clash_ = false;
};

}  // namespace aq
