#pragma once

// Gives each distinct item a small number, so that values can name it and be compared in one step.

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace premain::code {

/// Index into an `Interner`. 0 is "unknown".
using Handle = std::uint32_t;

/// For hashes, and for naming allocations.
constexpr std::uint64_t mix(std::uint64_t name, std::uint64_t more) {
  name = (name ^ more) * 0x9e3779b97f4a7c15;
  return name ^ (name >> 29);
}

/// Finds the handle of an item that is kept elsewhere, without a node or a division.
class HandleIndex {
 public:
  /// The handle with this hash for which `is_it` holds; otherwise 0.
  template <class IsIt>
  Handle find(std::uint64_t hash, const IsIt& is_it) const {
    return slots_.empty() ? 0 : slots_[place_of(tag_of(hash), is_it)].handle;
  }

  /// The same; otherwise the new one that `make` returns.
  template <class IsIt, class Make>
  Handle find_or_add(std::uint64_t hash, const IsIt& is_it, const Make& make) {
    if (2 * count_ >= slots_.size()) grow();
    Slot& slot = slots_[place_of(tag_of(hash), is_it)];
    if (slot.handle != 0) return slot.handle;
    slot = {tag_of(hash), make()};
    ++count_;
    return slot.handle;
  }

 private:
  struct Slot {
    std::uint32_t tag = 0;
    Handle handle = 0;
  };

  static std::uint32_t tag_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32); }

  template <class IsIt>
  std::size_t place_of(std::uint32_t tag, const IsIt& is_it) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t place = tag & mask;; place = (place + 1) & mask) {
      const Slot& slot = slots_[place];
      if (slot.handle == 0 || (slot.tag == tag && is_it(slot.handle))) return place;
    }
  }

  [[gnu::noinline]] void grow() {
    for (const Slot& old :
         std::exchange(slots_, std::vector<Slot>(count_ == 0 ? 16 : 4 * count_))) {
      if (old.handle != 0) slots_[place_of(old.tag, [](Handle) { return false; })] = old;
    }
  }

  /// Its size is a power of two.
  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

/// Handles count from 1, and items stay in place.
template <class T, class Hash = T::Hash>
class Interner {
 public:
  Handle add(const T& item) {
    return index_.find_or_add(
        Hash()(item), [&](Handle known) { return *items_[known - 1] == item; },
        [&] {
          items_.push_back(&storage_.emplace_back(item));
          return size();
        });
  }
  bool contains(const T& item) const {
    return index_.find(Hash()(item), [&](Handle known) { return *items_[known - 1] == item; }) != 0;
  }
  const T& operator[](Handle handle) const { return *items_.at(handle - 1); }
  Handle size() const { return static_cast<Handle>(items_.size()); }

 private:
  HandleIndex index_;
  std::deque<T> storage_;
  std::vector<const T*> items_;
};

}  // namespace premain::code
