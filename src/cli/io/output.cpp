#include "cli/io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "aq/core/error.hpp"
#include "cli/io/console.hpp"
#include "cli/io/destination.hpp"

namespace aq::cli {
namespace {

constexpr std::size_t buffer_size = 1U << 16U;

/// The drafts to delete if a signal ends the program; no command has more outputs than this.
std::array<std::atomic<const char*>, 8> drafts;

std::atomic<bool> is_overwriting;
std::atomic<int> held_signal;

void delete_drafts_and_die(int signal) {
  if (is_overwriting) {
    held_signal = signal;
    return;
  }
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_draft(const char* old_path, const char* new_path) {
  for (auto& draft : drafts) {
    const char* expected = old_path;
    if (draft.compare_exchange_strong(expected, new_path)) return;
  }
}

void guard_draft(const char* path) {
  replace_draft(nullptr, path);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(signal, delete_drafts_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

/// With standard error closed, a new file would take its number and get the notes.
int above_standard_streams(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const int moved = fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

/// Holds back the signals that end the program, while a file is half overwritten.
class Undisturbed {
 public:
  Undisturbed() { is_overwriting = true; }
  ~Undisturbed() {
    is_overwriting = false;
    if (const int signal = held_signal.exchange(0)) std::raise(signal);
  }
  Undisturbed(const Undisturbed&) = delete;
  Undisturbed& operator=(const Undisturbed&) = delete;
};

}  // namespace

Output::Output(const std::string& path) : name_(path == "-" ? "standard output" : cited(path)) {
  std::signal(SIGXFSZ, SIG_IGN);  // Past a size limit, fail like a full disk.
  const Destination destination = destination_of(path);
  if (destination.descriptor) {
    // Opening it anew would lose its place in the file, and its appending.
    descriptor_ = fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (descriptor_ < 0) fail();
    return;
  }
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (path.empty() || (exists && !S_ISREG(old.st_mode))) {
    descriptor_ = above_standard_streams(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (descriptor_ < 0) fail();
    return;
  }
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT) fail();
  destination_ = destination.file;
  if (open_draft(destination.file.parent_path(), exists)) {
    must_overwrite_ = exists && (old.st_nlink > 1 || !copy_access(destination_, descriptor_));
    return;
  }
  // A file may be writable in a folder that is not.
  std::error_code no_folder;
  must_overwrite_ = exists && (errno == EACCES || errno == EROFS);
  if (!must_overwrite_ || !open_draft(std::filesystem::temp_directory_path(no_folder), true))
    fail();
}

bool Output::open_draft(const std::string& folder, bool is_private) {
  // Unlike mkstemp, this lets the umask or the folder's default list decide a new file's access.
  draft_ = aq::format("{}/.aq-{:08x}", folder, std::random_device()());
  descriptor_ = above_standard_streams(
      open(draft_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666));
  if (descriptor_ >= 0) guard_draft(draft_.c_str());
  return descriptor_ >= 0;
}

Output::~Output() {
  close(descriptor_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  replace_draft(draft_.c_str(), nullptr);
}

void Output::write(std::string_view text) {
  if (buffer_.size() + text.size() >= buffer_size) flush();
  if (text.size() >= buffer_size) return send(descriptor_, text);
  buffer_ += text;
}

void Output::commit() {
  flush();
  if (draft_.empty()) return;
  if (must_overwrite_) return overwrite();
  if (fsync(descriptor_) != 0) fail();
  if (std::rename(draft_.c_str(), destination_.c_str()) != 0) {
    // As where the file is a mount of its own, which containers are given.
    if (errno == EBUSY) return overwrite();
    fail();
  }
  replace_draft(draft_.c_str(), nullptr);
  draft_.clear();
}

void Output::overwrite() const {
  const int file = open(destination_.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) fail();
  const std::unique_ptr<const int, void (*)(const int*)> closer(
      &file, [](const int* own) { close(*own); });
  // Room is taken first, so that a full disk leaves the old content.
  const off_t size = lseek(descriptor_, 0, SEEK_END);
  if (size > 0 && fallocate(file, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP) fail();
  const Undisturbed undisturbed;
  std::string block(buffer_size, '\0');
  for (off_t done = 0; done < size;) {
    const ssize_t length = pread(descriptor_, block.data(), block.size(), done);
    if (length <= 0) fail();
    send(file, std::string_view(block).substr(0, length));
    done += length;
  }
  if (ftruncate(file, size) != 0 || fsync(file) != 0) fail();
}

void Output::flush() {
  send(descriptor_, buffer_);
  buffer_.clear();
}

void Output::send(int descriptor, std::string_view text) const {
  if (draft_.empty()) clear_progress();
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t written = ::write(descriptor, rest.data(), rest.size());
    if (written < 0 && errno == EPIPE) delete_drafts_and_die(SIGPIPE);
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) rest.remove_prefix(written);
  }
}

void Output::fail() const {
  const char* const reason = std::strerror(errno);
  throw IoError(aq::format("cannot write {}: {}", name_, reason));
}

void define_output(Options& options, std::string& path) {
  path = "-";
  options.value("-o,--output", "FILE", path, "Write to FILE, replacing it only once all went well")
      .defaults_to("standard output")
      .output();
}

}  // namespace aq::cli
