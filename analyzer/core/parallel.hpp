#pragma once

// Independent work on several threads. No result may depend on how many there are.

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <utility>

namespace premain {

/// While it lives, `in_parallel` on this thread may use so many threads in all, however deeply its
/// calls nest. 0 is one for each core. Without one, `in_parallel` starts no thread.
class Jobs {
 public:
  explicit Jobs(unsigned count);
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs();

 private:
  std::atomic<unsigned> spare_;
  std::atomic<unsigned>* outer_;
};

/// Calls `work` with each index below `count`, the lowest first, and waits for all. If any throw,
/// so does this, with what the lowest of them threw.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// Work that a spare thread may get to before the thread that needs it.
class Errand {
 public:
  explicit Errand(std::function<void()> work) : work_(std::move(work)) {}

  /// Does the work, or waits for the thread that is doing it. If it throws, it is still to be done.
  void finish() {
    const std::scoped_lock lock(mutex_);
    run_once();
  }

  /// The same, but gives false instead of waiting.
  bool try_to_finish() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock) run_once();
    return lock.owns_lock();
  }

 private:
  void run_once() {
    if (work_) work_();
    work_ = nullptr;
  }

  std::mutex mutex_;
  std::function<void()> work_;
};

}  // namespace premain
