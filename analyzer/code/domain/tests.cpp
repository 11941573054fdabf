#include "code/domain/tests.hpp"

namespace premain::code {

Handle Tests::opposite_of(Handle test) {
  if (test == 0) return 0;
  if (test >= opposites_.size()) opposites_.resize(test + 1);
  if (opposites_[test] != 0) return opposites_[test];
  Test changed = (*this)[test];
  changed.relation =
      changed.relation == Condition::other ? Condition::equal : opposite(changed.relation);
  changed.usually = opposite(changed.usually);
  return opposites_[test] = add(changed);
}

Handle Tests::going(Handle test, Usually usually) {
  Test changed = test == 0 ? Test{.relation = Condition::not_equal} : (*this)[test];
  changed.usually = usually;
  return add(changed);
}

Handle Tests::with_default(Handle test, std::uint64_t number, Handle chooser) {
  Test changed = (*this)[test];
  changed.usually = number == 0 ? Usually::fails : Usually::holds;
  if (static_cast<std::int32_t>(number) == -1) changed.usually = Usually::is_minus_one;
  // A setting decides only if it is its own absence that brings the default.
  if ((*this)[chooser].setting.key != changed.setting.key) changed.setting = {};
  return add(changed);
}

}  // namespace premain::code
