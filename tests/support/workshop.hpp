#pragma once

// Builds real Mach-O fixtures from source that stands in the test itself.

#include <string>
#include <vector>

#include "support/shell.hpp"

namespace premain::test {

struct Toolchain {
  std::string arch = "arm64";
  /// ios, watchos, macos or ios-simulator.
  std::string platform = "ios";
  /// 16 gives chained fixups, relative method lists and __init_offsets; 12 gives the older forms.
  int version = 16;
  /// ld64 or lld.
  std::string linker = "ld64";
  std::string compile_flags = "-O1";
  std::string link_flags;
};

/// A test name for a toolchain.
std::string label(const Toolchain& toolchain);

/// Compiled with testdata/sdk/sdk.h included, in the language that its name implies.
struct Source {
  std::string name;
  std::string text;
};

/// A class with a +load.
std::string loading_class(const std::string& name, const std::string& superclass = "NSObject",
                          const std::string& body = "");
/// A category with a +load.
std::string loading_category(const std::string& cls, const std::string& name,
                             const std::string& body = "");
std::string constructor(const std::string& name, const std::string& body = "");
std::string interface(const std::string& name, const std::string& superclass = "NSObject");

/// Paths in and out are relative to the scratch folder, and `flags` go to the linker as shell
/// words.
class Workshop : public Scratch {
 public:
  explicit Workshop(Toolchain chosen = {}) : toolchain(std::move(chosen)) {}

  /// Returns the object's path: the source's, with `.o` for its extension.
  std::string compile(const Source& file) const;
  std::string link(const std::string& output, const std::vector<Source>& sources,
                   const std::string& flags) const;
  /// Adds a main().
  std::string executable(const std::string& output, std::vector<Source> sources,
                         const std::string& flags = "") const;
  std::string dylib(const std::string& output, const std::string& install_name,
                    const std::vector<Source>& sources, const std::string& flags = "") const;

  /// App.app/Frameworks/NAME.framework/NAME, from one Objective-C source.
  std::string framework(const std::string& name, const std::string& text,
                        const std::string& flags = "") const;
  /// App.app/App, with the usual rpath. Returns the full path of App.app.
  fs::path app(const std::vector<Source>& sources, const std::string& flags = "") const;
  fs::path app(const std::string& text, const std::string& flags = "") const {
    return app({Source{"App.m", text}}, flags);
  }

  Toolchain toolchain;
};

}  // namespace premain::test
