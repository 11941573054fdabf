#include "cli/heap.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace premain::cli {

void prepare_heap() {
#ifdef __GLIBC__
  // Address space only: a page costs memory when it is first touched.
  constexpr int reserve = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, reserve);
  mallopt(M_TOP_PAD, reserve);
  char* const start = static_cast<char*>(sbrk(0));
  void* volatile growth = std::malloc(1 << 20);
  std::free(growth);
  const char* const end = static_cast<char*>(sbrk(0));
  if (end > start) madvise(start, static_cast<std::size_t>(end - start), MADV_HUGEPAGE);
  // A huge page starts at a multiple of its size, so the room before the first is left unused.
  constexpr std::uintptr_t huge_page = 2 << 20;
  [[maybe_unused]] static const void* volatile const before_first =
      std::malloc(huge_page - (reinterpret_cast<std::uintptr_t>(start) % huge_page));
#endif
}

}  // namespace premain::cli
