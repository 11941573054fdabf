#pragma once

// Info.plist keys, user defaults and environment variables. What is read from one stays unknown,
// but its test names the setting. So a condition can say which it is, the app's own Info.plist says
// how the test usually goes, and an off switch can be found.

#include "code/models/system_call.hpp"

namespace premain::code {

/// Whether the call asks the main bundle for its Info.plist, or for a key of it.
bool reads_the_apps_plist(const SystemCall& call);

/// `result`, with a test that names the setting if the call reads one or converts its value.
Value with_its_setting(const SystemCall& call, Value result);

}  // namespace premain::code
