#pragma once

// Each event needs the memory that those before it left, so they are read in turn. But the
// constructors of a C++ library mostly keep to themselves, and another thread can read them ahead.

#include <cstddef>
#include <list>
#include <optional>
#include <vector>

#include "code/simulation.hpp"
#include "core/parallel.hpp"

namespace premain::pipeline {

/// All the events of one image, read as if no others came before.
class ReadAhead {
 public:
  /// `first` is the index of the first of `steps` in the launch.
  ReadAhead(const dyld::Process& process, code::Detail detail, std::size_t first,
            std::vector<predict::Step> steps);

  std::size_t first() const { return first_; }
  Errand& errand() { return errand_; }
  /// Whether a `simulation` that has come to these events may go on without running them. If
  /// another thread is still reading them, that is taken on trust.
  bool stand_in(code::Simulation& simulation, std::vector<code::Behaviour>& behaviours);
  /// Waits for the reading, and fills the room that `stand_in` left in `behaviours`. False if the
  /// trust was misplaced, so that the launch must be read again.
  bool settle(std::vector<code::Behaviour>& behaviours);

 private:
  std::size_t first_;
  std::vector<predict::Step> steps_;
  std::optional<std::vector<code::Behaviour>> behaviours_;
  bool stands_in_ = false;
  Errand errand_;
};

/// The few images that are most worth it, in launch order. The choice does not depend on how many
/// threads there are.
std::list<ReadAhead> choose_read_aheads(const dyld::Process& process, const predict::Order& order,
                                        code::Detail detail);

}  // namespace premain::pipeline
