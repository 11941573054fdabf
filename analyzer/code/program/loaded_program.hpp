#pragma once

// The program as its files have it. Each part parses on demand and keeps what it found, but no
// interpreted code changes any of it. What code does change is in `State` and `LaunchState`.

#include "code/domain/referents.hpp"
#include "code/program/functions.hpp"
#include "code/program/static_data.hpp"
#include "code/program/summaries.hpp"
#include "code/program/swift_metadata.hpp"

namespace premain::code {

struct LoadedProgram final : Referents {
  LoadedProgram(const dyld::Process& loaded, predict::MethodLookup& lookup)
      : process(loaded),
        images(loaded),
        functions(loaded, images),
        classes(loaded, lookup, images, texts),
        data(loaded, images, classes, texts),
        summaries(functions.decoder, images, data, classes, texts),
        swift(loaded, images, data, classes, texts) {}

  /// For when a dlopen has added images to the process. Every handle keeps its meaning.
  void add_images() {
    images.add_images();
    functions.decoder.add_images();
    classes.forget_lookups();
  }

  const Abi& abi() const { return functions.decoder.abi(); }

  bool is_on_a_mac() const {
    return process.binary(process.program.main).commands.platforms ==
           macho::Platforms{macho::Platform::macos};
  }

  /// Whether the function has a `catch`, and a table that says for which calls.
  bool catches(Location function) {
    return catchers_.get(function, [&] {
      return std::ranges::any_of(functions.decoder.call_sites(function),
                                 &macho::CallSite::has_action) &&
             summaries.of(function).catches;
    });
  }

  bool is_code(const Value& pointer) override { return images.area_of(pointer) == Area::code; }
  bool is_indivisible(const Value& pointer) override {
    return is_code(pointer) || images.area_of(pointer) == Area::stubs ||
           !data.constant_isa(pointer).empty();
  }
  // A system class may lack a private method.
  bool exists(const Value& method) override {
    const MethodKey& key = classes.methods[method.handle()];
    return key.is_known() && classes.find_method(key) != nullptr;
  }
  Handle name_of(const Value& method) override {
    const MethodKey& key = classes.methods[method.handle()];
    return key.selector == 0 ? 0 : texts.add(classes.name_of(key));
  }
  Value identify(const Value& value) override { return classes.identify(value); }
  Value address_of(const Value& cls) override { return classes.address_of(cls); }
  Value swift_literal(const Value& pointer) override { return swift.literal(pointer); }

  const dyld::Process& process;
  Texts texts;
  Images images;
  Functions functions;
  Classes classes;
  StaticData data;
  Summaries summaries;
  SwiftMetadata swift;

 private:
  MemoByLocation<bool> catchers_;
};

}  // namespace premain::code
