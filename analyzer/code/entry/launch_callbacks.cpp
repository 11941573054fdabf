#include "code/entry/launch_callbacks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "code/entry/entry_points.hpp"
#include "code/models/blocks.hpp"
#include "core/text.hpp"
#include "dyld/dlopen.hpp"
#include "files/bundle.hpp"
#include "files/main_nib.hpp"
#include "model/names.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;
using Kit = AppStart::Kit;

constexpr std::string_view will_finish = "application:willFinishLaunchingWithOptions:";
constexpr std::string_view did_finish = "application:didFinishLaunchingWithOptions:";
constexpr std::string_view configures_scene =
    "application:configurationForConnectingSceneSession:options:";
constexpr std::string_view will_connect = "scene:willConnectToSession:options:";
constexpr std::string_view will_finish_on_a_mac = "applicationWillFinishLaunching:";
/// UIKit sends it too, to a delegate that lacks the newer one.
constexpr std::string_view did_finish_on_a_mac = "applicationDidFinishLaunching:";

class CallbackReader {
 public:
  CallbackReader(LaunchState& launch, const CellMap& cells)
      : launch_(launch),
        program_(launch.program),
        lookup_(program_.classes.lookup),
        entries_(launch, cells),
        bundle_(dyld::main_bundle(program_.process)) {}

  AfterMain run(Location main) {
    AppStart start = entries_.call("main", {main, "main"}, with_unknowns({}));
    if (start.kit == Kit::swiftui) start = make_swiftui_app(start);
    const bool is_appkit = start.kit == Kit::appkit || program_.is_on_a_mac();
    const Value delegate = make_app_delegate(start);
    if (is_appkit) {
      const Arguments notification = with_unknowns({instance_of("NSNotification")});
      entries_.send(delegate, will_finish_on_a_mac, notification);
      entries_.send(delegate, did_finish_on_a_mac, notification);
    } else if (start.kit != Kit::none) {
      launch_with_uikit(delegate);
    }
    found_.steps = entries_.take_steps();
    return std::move(found_);
  }

 private:
  Value instance_of(std::string_view cls) {
    return Value::of(Kind::instance, program_.classes.system_class(cls));
  }

  std::string name_of(const Value& delegate) const {
    return class_name(program_.classes[entries_.class_of(delegate)].name);
  }

  bool is_own_class(const Value& value) const {
    return value.is(Kind::cls) && program_.classes.is_own(value.handle());
  }

  // The classes that have one of these methods.
  std::vector<Value> classes_with(std::initializer_list<std::string_view> selectors) {
    std::vector<Value> classes;
    for_each_class(lookup_.program(), [&](ClassId id) {
      const Value cls = program_.classes.value_of(lookup_.get(id));
      const auto has = [&](std::string_view selector) { return entries_.answers(cls, selector); };
      if (is_own_class(cls) && std::ranges::any_of(selectors, has)) classes.push_back(cls);
    });
    return classes;
  }

  std::vector<Value> possible_app_delegates() {
    return classes_with({will_finish, did_finish, will_finish_on_a_mac, did_finish_on_a_mac});
  }

  void doubt(std::string_view role, std::string_view why, std::span<const Value> candidates) {
    std::vector<std::string> names;
    for (const Value& each : candidates) {
      if (is_own_class(each)) names.push_back(name_of(each));
    }
    found_.doubts.push_back(fmt::format(
        "The {} delegate cannot be told, so its callbacks were not read: {}. {}'premain explain "
        "INPUT METHOD --after-main' reads one that you name.",
        role, why, names.empty() ? "" : fmt::format("These fit: {}. ", listed(names, 4))));
  }

  // A delegate adaptor is a property of the App, and is set up by its initializer.
  AppStart make_swiftui_app(const AppStart& start) {
    const Value witnesses = start.app_witnesses;
    const auto init = program_.swift.witness(witnesses, "$s7SwiftUI3AppPxycfCTq");
    if (!init) return {.kit = Kit::swiftui, .delegate = Value::unknown()};
    AppStart made = entries_.call_swift("App.init", init->location(), start.app_type, witnesses);
    made.kit = Kit::swiftui;
    return made;
  }

  // A nib names the classes of its objects in plain text.
  Value class_in_the_main_nib(std::string& source) {
    const files::MainNib nib = bundle_ ? files::read_main_nib(*bundle_) : files::MainNib();
    const std::vector<Value> all = possible_app_delegates();
    std::vector<Value> named;
    std::ranges::copy_if(all, std::back_inserter(named), [&](const Value& cls) {
      return nib.names_class(program_.classes[cls.handle()].name);
    });
    source = nib.name;
    if (named.size() == 1) return named.front();
    if (!all.empty())
      doubt("app",
            nib.name.empty() ? "main() names none, and there is no main nib or storyboard"
                             : fmt::format("main() names none, and {} names {}", nib.name,
                                           named.empty() ? "no class that fits" : "several"),
            named.empty() ? all : named);
    return {};
  }

  // Undefined if there is none, or none that can be told.
  Value make_app_delegate(const AppStart& start) {
    Value delegate = start.delegate;
    std::string source(start.delegate_source);
    const bool is_given = !delegate.is(Kind::undefined) && !delegate.is_zero();
    if (!is_given && start.kit == Kit::swiftui) return {};
    if (!is_given && start.kit == Kit::none) {
      const std::vector<Value> all = possible_app_delegates();
      if (!all.empty() && program_.process.app)
        doubt("app", "main() was not seen to call UIApplicationMain or NSApplicationMain", all);
      return {};
    }
    if (!is_given) delegate = class_in_the_main_nib(source);
    if (delegate.is(Kind::undefined)) return delegate;
    const bool is_made = delegate.on_heap() && entries_.class_of(delegate) != 0;
    if (!is_made && !is_own_class(delegate)) {
      if (delegate.is(Kind::value_set)) {
        doubt("app", "main() chooses one of several", launch_.lattice.members(delegate));
      } else {
        doubt("app", "main() gives one that is not known, or not among the app's classes",
              possible_app_delegates());
      }
      return {};
    }
    found_.delegates.push_back({"app", name_of(delegate), source});
    return is_made ? delegate : entries_.instantiate(delegate);
  }

  // The classes that Info.plist has for the app's own windows.
  Value scene_delegates_in_the_plist(bool delegate_chooses) {
    Value all;
    for (const auto& [path, name] : bundle_ ? files::info_or_nothing(*bundle_) : files::Plist()) {
      if (!matches_glob("UIApplicationSceneManifest/*/UIWindowSceneSessionRoleApplication/*/"
                        "UISceneDelegateClassName",
                        path))
        continue;
      if (const auto cls = lookup_.named(name))
        all = launch_.lattice.join(all, program_.classes.value_of(lookup_.get(*cls)));
      // Without the callback, UIKit takes the first.
      if (!delegate_chooses) break;
    }
    return all;
  }

  void launch_with_uikit(const Value& delegate) {
    // A launch by a tap on the icon has no options.
    const Value options = Value::unknown(
        Provenance::plain,
        launch_.lattice.tests.sentence("the app has launch options", Usually::fails));
    const Arguments arguments = with_unknowns({instance_of("UIApplication"), options});
    entries_.send(delegate, will_finish, arguments);
    entries_.send(delegate,
                  entries_.answers(delegate, did_finish) ? did_finish : did_finish_on_a_mac,
                  arguments);
    Value cls =
        entries_.send(delegate, configures_scene, with_unknowns({arguments[0]})).scene_delegate;
    const bool is_in_code = !cls.is(Kind::undefined);
    if (!is_in_code)
      cls = scene_delegates_in_the_plist(entries_.answers(delegate, configures_scene));
    if (cls.is(Kind::undefined)) return;
    if (!is_own_class(cls)) {
      const std::span<const Value> several = launch_.lattice.members(cls);
      doubt("scene", "the app delegate chooses it as it runs",
            cls.is(Kind::value_set) ? std::vector(several.begin(), several.end())
                                    : classes_with({will_connect}));
      return;
    }
    found_.delegates.push_back(
        {"scene", name_of(cls), is_in_code ? "the app delegate's code" : "Info.plist"});
    entries_.send(entries_.instantiate(cls), will_connect,
                  with_unknowns({instance_of("UIWindowScene")}));
  }

  LaunchState& launch_;
  LoadedProgram& program_;
  predict::MethodLookup& lookup_;
  EntryPoints entries_;
  std::optional<files::Node> bundle_;
  AfterMain found_;
};

}  // namespace

AfterMain read_launch_callbacks(LaunchState& launch, const CellMap& cells, Location main) {
  return CallbackReader(launch, cells).run(main);
}

}  // namespace premain::code
