#include "cli/io/destination.hpp"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <ranges>
#include <string_view>

namespace aq::cli {
namespace {

namespace fs = std::filesystem;

std::optional<int> descriptor_named(const fs::path& folder, const std::string& name) {
  std::error_code absent;
  if (folder != fs::canonical("/proc/self/fd", absent) &&
      folder != fs::canonical("/proc/thread-self/fd", absent)) {
    return std::nullopt;
  }
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (error != std::errc{} || end != name.data() + name.size()) return std::nullopt;
  return number;
}

bool copy_attributes(const fs::path& original, int descriptor) {
  // A new file inherits its folder's default list, which the original may not have.
  fremovexattr(descriptor, "system.posix_acl_access");
  std::string names(XATTR_LIST_MAX, '\0');
  const ssize_t length = listxattr(original.c_str(), names.data(), names.size());
  if (length <= 0) return length == 0 || errno == ENOTSUP;
  std::string value(XATTR_SIZE_MAX, '\0');
  for (const auto name : std::string_view(names.data(), length - 1) | std::views::split('\0')) {
    const ssize_t size = getxattr(original.c_str(), name.data(), value.data(), value.size());
    if (size < 0 || fsetxattr(descriptor, name.data(), value.data(), size, 0) != 0) return false;
  }
  return true;
}

}  // namespace

Destination destination_of(const std::string& path) {
  if (path == "-") return {STDOUT_FILENO};
  // Link by link, because the last may dangle, and a descriptor's leads on to the file behind it.
  constexpr int most_links = 40;
  fs::path file = path;
  for (int links = 0; links < most_links; ++links) {
    std::error_code error;
    const fs::path folder = fs::canonical(fs::absolute(file, error).parent_path(), error);
    if (error) break;
    if (const auto descriptor = descriptor_named(folder, file.filename())) return {descriptor};
    file = folder / file.filename();
    const fs::path target = fs::read_symlink(file, error);
    if (error) break;
    file = folder / target;
  }
  return {.file = file};
}

bool copy_access(const std::filesystem::path& original, int descriptor) {
  struct stat old{};
  return stat(original.c_str(), &old) == 0 && fchown(descriptor, old.st_uid, old.st_gid) == 0 &&
         copy_attributes(original, descriptor) && fchmod(descriptor, old.st_mode & 0777U) == 0;
}

}  // namespace aq::cli
