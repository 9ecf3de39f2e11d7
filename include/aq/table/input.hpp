#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace aq {

/// A stream of text, gzipped or not, from a file, standard input or memory.
class Input {
 public:
  /// `-` is standard input. Text in another `encoding` is converted to UTF-8.
  static Input of_file(const std::string& path, const std::string& encoding = {});
  /// `text` must outlive the input.
  static Input of_text(std::string_view text, const std::string& encoding = {});

  /// How messages name it.
  const std::string& name() const { return name_; }
  /// The bytes of the file that have been read, and its size; 0 where that is not known.
  std::size_t position() const { return position_; }
  std::size_t size() const { return size_; }

  /// Appends what about `bytes` more of the input come to; false if that was the last.
  bool read(std::string& text, std::size_t bytes);
  /// All the rest; a DataError past `limit` bytes.
  std::string read_all(std::size_t limit);

 private:
  Input(std::string name, std::string encoding);

  void open(std::FILE* file);
  /// Each stage draws on the one before, and appends like read().
  bool read_file(std::string& out, std::size_t bytes);
  bool unpack(std::string& out, std::size_t bytes);
  void convert(std::string& out, bool is_last);
  [[noreturn]] void fail_to_read() const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::size_t size_ = 0;
  std::size_t position_ = 0;

  std::shared_ptr<z_stream_s> unpacker_;
  std::string packed_;
  std::size_t unpacked_bytes_ = 0;

  std::string encoding_;
  std::shared_ptr<void> converter_;
  std::string unconverted_;
  std::size_t line_ = 1;
};

}  // namespace aq
