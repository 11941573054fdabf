#pragma once

// A pass over a large symbol table costs as much as all the rest. So every address that a launch
// will show is asked for first, and then all are named at once.

#include <string>
#include <vector>

#include "code/behaviour.hpp"
#include "owners/origins.hpp"

namespace premain::assemble {

class NameBook {
 public:
  NameBook(const dyld::Process& process, const predict::MethodLookup& lookup)
      : process_(process), lookup_(lookup), wanted_(process.images.size()) {}

  void want_origin(Location location) {
    wanted_[location.image].events.push_back(location.address);
  }
  void want_name(Location location) { wanted_[location.image].callees.push_back(location.address); }
  void want_path(const code::Path& path);
  void want_method(const predict::Implementation& method, bool with_owner = false);

  void look_up(owners::OriginFinder& finder, const files::Target& target, std::vector<Gap>& gaps);

  owners::Origin origin(ImageId image, std::optional<std::uint64_t> address) const;
  /// A method that the linker merged into its class keeps its category, if its symbol is known.
  std::string method(const predict::Implementation& method) const;
  /// Without the pieces that the compiler split off, where their symbols give them away.
  std::vector<std::string> path(const code::Path& path) const;

  std::optional<std::string> global(Location place) const;
  /// The same as baselines and `allow` entries hold it, which for Swift is `Module.Type.name`.
  std::optional<std::string> stored_global(Location place) const;

 private:
  const std::string* own_symbol(Location place) const;
  const std::vector<std::string>& symbols(Location location) const;
  std::string with_category(std::string name, Location location) const;

  const dyld::Process& process_;
  const predict::MethodLookup& lookup_;
  std::vector<owners::Wanted> wanted_;
  std::vector<owners::OriginsByAddress> origins_;
};

}  // namespace premain::assemble
