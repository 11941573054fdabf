#pragma once

#include <atomic>
#include <cstdint>

#include "macho/binary.hpp"
#include "model/facts.hpp"

namespace premain::macho {

/// Reads method lists, big and relative. Any number of classes can point into one long list, so
/// there is a budget for the image as a whole; past it, this throws OverLimit. Threads may share
/// one.
class MethodReader {
 public:
  explicit MethodReader(const Binary& image);
  MethodReader(const MethodReader& other) : image_(other.image_), left_(other.left_.load()) {}
  MethodReader& operator=(const MethodReader&) = delete;
  ~MethodReader() = default;

  MethodList operator()(MethodListId list);

 private:
  const Binary* image_;
  std::atomic<std::int64_t> left_;
};

/// Whether two entries of a list seem to have one selector. It reads no strings, and relies on the
/// linker having made equal ones one. It has a budget like MethodReader's.
class RepeatFinder {
 public:
  explicit RepeatFinder(const Binary& image)
      : image_(&image), left_(std::ssize(image.bytes.text())) {}

  bool operator()(MethodListId list);

 private:
  const Binary* image_;
  std::int64_t left_;
  /// By a hash of the selector. Only a list that meets itself here needs sorting.
  std::vector<MethodListId> last_list_with_;
};

}  // namespace premain::macho
