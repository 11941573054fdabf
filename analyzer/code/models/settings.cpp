#include "code/models/settings.hpp"

#include <fmt/format.h>

#include "code/behaviour.hpp"
#include "core/text.hpp"
#include "dyld/dlopen.hpp"
#include "files/bundle.hpp"

namespace premain::code {
namespace {

using Store = Setting::Store;
using Means = Setting::Means;

Setting setting_in(const SystemCall& call, const Value& value) {
  const bool has_a_test = value.is(Value::Kind::bits) && value.handle() != 0 && !value.is_inexact();
  return has_a_test ? call.lattice().tests[value.handle()].setting : Setting();
}

/// The store that the call reads, and the place of the key among its arguments.
struct StoreAccess {
  Store store = Store::none;
  std::optional<std::size_t> key;
};

StoreAccess store_access(const SystemCall& call, const Setting& given) {
  const std::string_view api = call.api();
  if (given.store != Store::none && given.key == 0) {
    const bool looks_up = matches_any(
        "objectForKey: objectForKeyedSubscript: valueForKey: CFDictionaryGetValue", api);
    return looks_up ? StoreAccess{given.store, call.is_message ? 2 : 1} : StoreAccess();
  }
  if (reads_the_apps_plist(call)) {
    if (api.ends_with("Dictionary")) return {Store::info_plist};
    return {Store::info_plist, call.is_message ? 2 : 1};
  }
  if (!call.is_message) {
    if (api == "getenv") return {Store::environment, 0};
    return api == "CFPreferencesCopyAppValue" || api == "CFPreferencesGetAppBooleanValue"
               ? StoreAccess{Store::defaults, 0}
               : StoreAccess();
  }
  if (call.class_name() == "NSUserDefaults" && matches_glob("*ForKey:", api) &&
      api.find(':') + 1 == api.size())
    return {Store::defaults, 2};
  return {api == "environment" && call.class_name() == "NSProcessInfo" ? Store::environment
                                                                       : Store::none};
}

Means meaning_of(const SystemCall& call, bool is_a_lookup) {
  const std::string_view api = call.api();
  if (matches_any("boolValue intValue integerValue atoi atol CFBooleanGetValue boolForKey: "
                  "integerForKey: CFPreferencesGetAppBooleanValue",
                  api))
    return Means::is_true;
  const Value cls = api == "isKindOfClass:" ? call.classes().identify(call.argument(2)) : Value();
  const bool fits_a_boolean =
      api == "respondsToSelector:" ||
      (cls.is(Value::Kind::cls) && call.classes()[cls.handle()].name == "NSNumber");
  return is_a_lookup || fits_a_boolean ? Means::is_present : Means::something_else;
}

// Only strings and booleans are kept of a plist, and of a collection those that it holds.
std::optional<Usually> by_the_apps_plist(const SystemCall& call, const Setting& setting) {
  std::optional<files::Plist>& info = call.engine.launch.info_plist;
  if (!info) {
    const std::optional<files::Node> bundle = dyld::main_bundle(call.program().process);
    info = bundle ? files::info_or_nothing(*bundle) : files::Plist();
  }
  const std::string key(call.texts()[setting.key]);
  if (setting.means == Means::is_true) {
    if (!info->contains(key)) return std::nullopt;
    return matches_any("y* t* 1", lower(info->at(key))) ? Usually::holds : Usually::fails;
  }
  const auto inside = info->lower_bound(key + "/");
  const bool present =
      info->contains(key) || (inside != info->end() && inside->first.starts_with(key + "/"));
  return present && setting.means == Means::is_present ? std::optional(Usually::holds)
                                                       : std::nullopt;
}

void name_after_setting(const SystemCall& call, Test& test) {
  const std::string_view key = call.texts()[test.setting.key];
  if (call.api() == "getenv") {
    test.text = call.texts().add(fmt::format("getenv(\"{}\")", key));
    return;
  }
  constexpr std::array stores{"", "Info.plist key", "user default", "environment variable"};
  test.subject = Test::Subject::message;
  test.text = call.texts().add(
      fmt::format("the {} {}", stores.at(static_cast<std::size_t>(test.setting.store)), key));
}

}  // namespace

bool reads_the_apps_plist(const SystemCall& call) {
  const Value& bundle = call.arguments.front();
  if (call.tag != Tag::file || !bundle.is(Value::Kind::instance)) return false;
  const auto path = static_cast<Handle>(bundle.number >> 32);
  return path != 0 && call.texts()[path] == app_folder &&
         matches_any("infoDictionary *InfoDictionary *InfoDictionaryKey*", call.api());
}

Value with_its_setting(const SystemCall& call, Value result) {
  if (!result.is(Value::Kind::bits) || result.handle() == 0) return result;
  // A retain and objc_msgSend only pass a result on.
  if (call.lattice().tests[result.handle()].setting.store != Store::none) return result;
  Setting setting = setting_in(call, call.arguments.front());
  const bool is_a_lookup = setting.key == 0;
  if (is_a_lookup) {
    const auto [store, place] = store_access(call, setting);
    const std::optional<std::string> key = place ? call.text(*place) : std::nullopt;
    if (store == Store::none || (place && !key)) return result;
    setting = {.store = store, .key = key ? call.texts().add(*key) : 0};
  }
  Test test = call.lattice().tests[result.handle()];
  setting.means = meaning_of(call, is_a_lookup);
  test.setting = setting;
  if (setting.key != 0 && (is_a_lookup || setting.means == Means::is_true))
    name_after_setting(call, test);
  if (setting.key != 0 && setting.store == Store::info_plist)
    test.usually = by_the_apps_plist(call, setting).value_or(test.usually);
  result.set_handle(call.lattice().tests.add(test));
  return result;
}

}  // namespace premain::code
