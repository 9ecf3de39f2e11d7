#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace aq::cli {

/// Where a path for output leads, through all its links.
struct Destination {
  /// One of the program's own: for `-`, /dev/stdout, /dev/fd/3 and the like.
  std::optional<int> descriptor;
  /// Otherwise, the file by a name without links. It need not exist.
  std::filesystem::path file;

  bool operator==(const Destination&) const = default;
};

Destination destination_of(const std::string& path);

/// Gives an open file the owner, group, permissions and extended attributes of `original`, and so
/// its access control list. False if any of them could not be given.
bool copy_access(const std::filesystem::path& original, int descriptor);

}  // namespace aq::cli
