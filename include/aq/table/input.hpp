#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace aq {

/// A stream of text from a file, standard input or memory. Files may be gzipped.
class Input {
 public:
  /// `-` is standard input. Text in another `encoding` is converted to UTF-8.
  static Input of_file(const std::string& path, const std::string& encoding = {});
  /// `text` must outlive the input.
  static Input of_text(std::string_view text, const std::string& encoding = {});
  Input(Input&&) noexcept;
  ~Input();

  /// How messages name it.
  const std::string& name() const;
  /// The bytes of the file that have been read, and its size; 0 where that is not known.
  std::size_t position() const;
  std::size_t size() const;

  /// Fills `buffer`, which has room for at least 16 bytes, with some text; 0 only at the end.
  std::size_t read(char* buffer, std::size_t room);
  /// All the rest; a DataError past `limit` bytes.
  std::string read_all(std::size_t limit);

 private:
  class State;
  explicit Input(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace aq
