// dyld's calls and NSBundle: opening libraries, finding symbols, and looking into images.

#include <fmt/format.h>

#include "code/behaviour.hpp"
#include "code/models/blocks.hpp"
#include "code/models/openings.hpp"
#include "code/models/system.hpp"
#include "dyld/dlopen.hpp"
#include "files/bundle.hpp"
#include "model/system_names.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;
using Manner = Model::Manner;
using Text = std::optional<std::string>;

// Without a path, or with RTLD_NOLOAD, nothing is loaded.
Answer opens(SystemCall& call) {
  constexpr std::uint64_t no_load = 0x10;
  const bool loads =
      !call.argument(0).is_zero() && (call.argument(1).low(4).value_or(0) & no_load) == 0;
  return loads && note_opening(call, call.text(0)) ? Value::of(0) : call.unknown();
}

Answer opens_lazily(SystemCall& call) {
  note_opening(call, std::nullopt);
  return call.unknown();
}

Answer finds_a_symbol(SystemCall& call) {
  const Text name = call.text(1);
  if (!name) return call.unknown(Provenance::any_pointer);
  const std::optional<Value> own = call.program().data.exported(*name);
  const auto image = own && own->in_image() ? std::optional(own->location().image) : std::nullopt;
  if (is_lost_with_the_library(call, image) &&
      (image || call.argument(0).is_zero() || !looks_like_a_system_function(*name)))
    return Value::of(0);
  if (own) return own;
  const Value symbol = Value::of(Kind::import, call.texts().add(*name));
  if (is_known_function(call.engine, symbol.handle())) return symbol;
  call.engine.launch.runtime_names.try_emplace(symbol.handle(), Origin::unknown);
  return call.lattice().or_nil(
      symbol,
      call.lattice().tests.sentence(fmt::format("dlsym finds {}", *name),
                                    looks_like_a_system_function(*name) && !name->starts_with("__")
                                        ? Usually::holds
                                        : Usually::fails));
}

Value header_of(LoadedProgram& program, ImageId image) {
  return Value::at({image, program.process.binary(image).commands.base});
}

// Dl_info has the image's path and header, and the symbol's name and address.
Answer describes_an_address(SystemCall& call) {
  const Value address = call.argument(0);
  const bool known = address.in_image() && call.program().process.program.linked;
  call.memory().fill(call.state, call.argument(1), Value::unknown(), Value::of(32));
  call.memory().set_field(call.state, call.argument(1), 1,
                          known ? header_of(call.program(), address.location().image)
                                : Value::unknown(Provenance::image));
  return known ? Value::of(1) : call.unknown();
}

Answer gives_a_header(SystemCall& call) {
  const bool of_the_executable =
      call.api() == "_NSGetMachExecuteHeader" ||
      (call.api() == "_dyld_get_image_header" && call.argument(0).is_zero());
  return of_the_executable && call.program().process.is_executable()
             ? header_of(call.program(), call.program().process.program.main)
             : call.unknown(Provenance::image);
}

// The callback is called at once, for each image that is loaded already.
Answer calls_for_each_image(SystemCall& call) {
  const Arguments image =
      with_unknowns({Value::unknown(Provenance::image), Value::unknown(Provenance::image)});
  const Body body = [&](State& paths) {
    return call.engine.invoke(paths, call.argument(0), image);
  };
  body(call.state);
  if (call.state.alive)
    call.engine.repeatedly(
        call.state, call.lattice().tests.sentence("another image is loaded", Usually::holds), body);
  return Value::unknown();
}

// `with` has the places of the header, the segment's name and the size; the section's name follows
// the segment's. A header that is not known is that of any image which has the section.
Answer finds_a_section(SystemCall& call) {
  const Text segment = call.text(call.with(1));
  const Text name = call.text(call.with(1) + 1U);
  const Value header = call.with(0) == no_argument
                           ? header_of(call.program(), call.program().process.program.main)
                           : call.given(0);
  const bool linked = call.program().process.program.linked;
  std::vector<std::pair<Value, std::uint64_t>> found;
  for (ImageId image = 0; segment && name && image < call.program().process.images.size();
       ++image) {
    if (linked && header.in_image() && header.location().image != image) continue;
    const macho::Section* section =
        call.program().process.binary(image).commands.section(*segment, *name);
    if (section != nullptr && section->segment == *segment)
      found.emplace_back(Value::at({image, section->address}), section->size);
    call.engine.charge(1);
  }
  const bool of_symbols =
      !found.empty() && call.program().images.area_of(found.front().first) == Area::imports;
  if (!segment || !name || found.size() > 1 || of_symbols || !linked) {
    call.memory().store(call.state, call.given(2), Value::unknown());
    for (const auto& [start, size] : found) call.lattice().lose(start);
    return call.unknown(found.empty() || of_symbols || matches_any("*_ptr *got", *name)
                            ? Provenance::image
                            : Provenance::any_pointer);
  }
  if (found.empty() && !header.in_image()) {
    call.memory().store(call.state, call.given(2), Value::unknown());
    return call.unknown(Provenance::image);
  }
  call.memory().store(call.state, call.given(2),
                      Value::of(found.empty() ? 0 : found.front().second));
  if (found.empty()) return Value::of(0);
  if (header.in_image()) return found.front().first;
  // For any other image it finds nothing, which the size does not show.
  call.state.speculative = true;
  return call.lattice().or_nil(found.front().first, call.succeeds());
}

Answer gives_a_threads_variable(SystemCall& call) {
  return call.program().data.storage_of_thread_local(call.argument(0));
}

Text path_of(SystemCall& call, const Value& object) {
  const auto text = static_cast<Handle>(object.is(Kind::instance) ? object.number >> 32 : 0);
  if (text == 0) return call.text_of(object);
  const std::string_view path = call.texts()[text];
  return path.ends_with('?') ? std::nullopt
                             : Text(path.substr(path.starts_with("file://") ? 7 : 0));
}

Value bundle_at(SystemCall& call, const Text& path) {
  return call.instance("NSBundle", path ? call.texts().add(*path) : 0);
}

Answer gives_the_main_bundle(SystemCall& call) { return bundle_at(call, std::string(app_folder)); }

Answer finds_a_bundle(SystemCall& call) {
  const Text path = path_of(call, call.given(0));
  Value bundle = bundle_at(call, path);
  // Whether a path within the app leads anywhere is settled when it is opened.
  if (!path || !path->starts_with(app_folder)) bundle.number |= call.succeeds();
  return bundle;
}

// A framework on a Mac has versions, whose layout is not modelled.
Answer finds_a_classes_bundle(SystemCall& call) {
  const Value cls = call.classes().identify(call.argument(2));
  const auto id = cls.is(Kind::cls) ? call.classes()[cls.handle()].id : std::nullopt;
  const auto app = dyld::main_bundle(call.program().process);
  if (!id || !app) return std::nullopt;
  if (id->image == call.program().process.program.main) return gives_the_main_bundle(call);
  const Text path = call.program().process.images[id->image].file.parent().path_from(*app);
  if (!path || !path->ends_with(".framework") || call.program().is_on_a_mac()) return std::nullopt;
  return bundle_at(call, fmt::format("{}/{}", app_folder, *path));
}

Value path_or_url(SystemCall& call, const std::string& path) {
  return call.api().find("URL") != std::string_view::npos
             ? call.instance("NSURL", call.texts().add("file://" + path))
             : call.texts().string(path);
}

Answer gives_a_folder(SystemCall& call) {
  Text path = path_of(call, call.argument(0));
  if (!path) return std::nullopt;
  const std::string_view what = call.api();
  const bool on_a_mac = call.program().is_on_a_mac();
  if (on_a_mac && !what.starts_with("bundle")) *path += "/Contents";
  if (what.starts_with("privateFrameworks")) *path += "/Frameworks";
  if (what.starts_with("builtInPlugIns")) *path += "/PlugIns";
  if (on_a_mac && what.starts_with("resource")) *path += "/Resources";
  return path_or_url(call, *path);
}

std::optional<files::Node> file_in_the_app(SystemCall& call, const Text& path) {
  const auto app = dyld::main_bundle(call.program().process);
  if (!app || !path || !path->starts_with(app_folder)) return std::nullopt;
  return app->find("." + path->substr(app_folder.size()));
}

// `with` has the place of the subfolder. Only a library is looked for.
Answer finds_a_resource(SystemCall& call) {
  const auto optional_text = [&](std::uint8_t index) {
    return index == no_argument || call.argument(index).is_zero() ? "" : call.text(index);
  };
  Text path = path_of(call, call.argument(0));
  const Text name = call.text(2);
  const Text extension = optional_text(3);
  const Text folder = optional_text(call.with(0));
  if (!path || !name || !extension || !folder) return std::nullopt;
  if (call.program().is_on_a_mac()) *path += "/Contents/Resources";
  if (!folder->empty()) *path += "/" + *folder;
  *path += "/" + *name;
  if (!extension->empty()) *path += (extension->starts_with('.') ? "" : ".") + *extension;
  if (!matches_any("*.dylib *.framework *.bundle *.plugin", *path)) return std::nullopt;
  const bool is_there = file_in_the_app(call, path).has_value();
  const Value found = path_or_url(call, *path);
  return is_there ? found : call.lattice().or_nil(found, call.succeeds());
}

Answer gives_the_path(SystemCall& call) {
  const Text path = path_of(call, call.argument(0));
  return path && path->find("://") == std::string::npos ? Answer(call.texts().string(*path))
                                                        : std::nullopt;
}

Answer extends_a_url(SystemCall& call) {
  const Text path = path_of(call, call.argument(0));
  const Text more = call.text(2);
  if (!path || !more || path->size() > 1024 || path->find("://") != std::string::npos)
    return std::nullopt;
  return call.instance("NSURL", call.texts().add(fmt::format("file://{}/{}", *path, *more)));
}

// The class that the call asks the bundle for, if it is among the program's.
std::optional<ClassId> class_in_bundle(SystemCall& call, const Text& path) {
  const std::optional<files::Node> bundle = file_in_the_app(call, path);
  if (!bundle) return std::nullopt;
  const Text name = call.api() == "classNamed:"
                        ? call.text(2)
                        : files::value_in(files::info_or_nothing(*bundle), "NSPrincipalClass");
  return name ? call.classes().lookup.named(*name) : std::nullopt;
}

Answer loads_a_bundle(SystemCall& call) {
  const Text path = path_of(call, call.argument(0));
  // The slash tells a bundle's folder from a file, which is all that dlopen takes.
  if (path != app_folder && note_opening(call, path ? Text(*path + "/") : path))
    return Value::of(0);
  if (!call.api().ends_with("Class") && call.api() != "classNamed:") return call.unknown();
  const std::optional<ClassId> cls = class_in_bundle(call, path);
  return cls ? call.classes().value_of(call.classes().lookup.get(*cls))
             : call.unknown(Provenance::any_class);
}

// It is known only that a bundle is not loaded: nothing links it, and nothing has opened it.
Answer asks_if_a_bundle_is_loaded(SystemCall& call) {
  const dyld::Process& process = call.program().process;
  const Text path = path_of(call, call.argument(0));
  if (!process.is_executable() || !path || !path->starts_with(app_folder) || path == app_folder ||
      may_have_opened(call.engine, call.state, *path))
    return call.unknown();
  const std::string folder = fmt::format("/{}/", leaf_name(*path));
  for (ImageId image = 0; image < process.images.size(); ++image) {
    if (!process.program.images[image].loaded_late &&
        process.images[image].file.path().find(folder) != std::string::npos)
      return call.unknown();
  }
  return truth(false);
}

// It is given the address of the flag that stands for one of the image's lazy-load libraries.
Answer loads_lazily(SystemCall& call) {
  const Value flag = call.argument(0);
  for (const dyld::FailingLazyLoad& load : call.program().process.failing_lazy_loads) {
    if (flag.in_image() && flag.location() == load.flag)
      call.trace().note(call.state, {Fact::Kind::lazy_bind, call.texts().add(load.library)});
  }
  return std::nullopt;
}

// clang-format off
constexpr auto images_table = std::to_array<Model>({
  {"", "dlopen", opens, {}, 1, Manner::tags_itself},
  {"", "_dyld_lazy_load", loads_lazily},
  {"", "dlsym", finds_a_symbol, {}, 2},
  {"", "dladdr", describes_an_address},
  {"", "_dyld_get_image_header _dyld_get_image_vmaddr_slide _NSGetMachExecuteHeader dyld_image_header_containing_address",
   gives_a_header},
  {"", "_dyld_register_func_for_add_image objc_addLoadImageFunc", calls_for_each_image},
  {"", "_dyld_register_func_for_remove_image dlclose dlerror _dyld_image_count _dyld_get_image_name", does_nothing},
  {"", "getsectiondata getsectdatafromheader_64", finds_a_section, {0, 1, 3}, 6},
  {"", "getsectdata", finds_a_section, {no_argument, 0, 2}, 3},
  {"", "_tlv_bootstrap", gives_a_threads_variable, {}, 0, Manner::quiet},
  {"NSBundle", "mainBundle", gives_the_main_bundle},
  {"NSBundle", "bundleWithPath: bundleWithURL: initWithPath: initWithURL:", finds_a_bundle, {2}, 4},
  {"NSBundle", "bundleForClass:", finds_a_classes_bundle, {}, 4},
  {"", "CFBundleGetMainBundle", gives_the_main_bundle},
  {"", "CFBundleCreate", finds_a_bundle, {1}, 2},
  {"", "CFBundleLoadExecutable*", loads_a_bundle, {}, 0, Manner::tags_itself},
  {"", "_dyld_lazy_load", opens_lazily, {}, 0, Manner::tags_itself},
  {"NSBundle", "bundlePath bundleURL privateFrameworksPath privateFrameworksURL builtInPlugInsPath builtInPlugInsURL "
               "resourcePath resourceURL", gives_a_folder},
  {"NSBundle", "pathForResource:ofType: URLForResource:withExtension:", finds_a_resource, {no_argument}},
  {"NSBundle", "pathForResource:ofType:inDirectory: URLForResource:withExtension:subdirectory:", finds_a_resource, {4}},
  {"NSURL", "path fileSystemRepresentation", gives_the_path},
  {"NSURL", "URLByAppendingPathComponent:*", extends_a_url, {}, 4},
  {"NSBundle", "load loadAndReturnError: principalClass classNamed:", loads_a_bundle, {}, 0, Manner::tags_itself},
  {"NSBundle", "isLoaded", asks_if_a_bundle_is_loaded},
  {"", "CFBundleIsExecutableLoaded", asks_if_a_bundle_is_loaded},
});
// clang-format on

}  // namespace

std::span<const Model> image_models() { return images_table; }

}  // namespace premain::code
