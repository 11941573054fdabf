#pragma once

// The HTML report in a browser. In Chromium, any script error, dialog or request fails the test.

#include "core/text.hpp"
#include "support/app_suite.hpp"

namespace premain::test {

inline std::string text_of(const std::string& selector) {
  return fmt::format("eval:document.querySelector('{}').innerText.replace(/\\s+/g, ' ')", selector);
}

inline std::string count_of(const std::string& selector) {
  return fmt::format("eval:document.querySelectorAll('{}').length", selector);
}

/// Whether there is such an element, and all its text lies within the window, with no box cutting
/// it.
inline std::string in_view(const std::string& selector, bool across_only = false) {
  return fmt::format(
      "eval:{{ const all = [...document.querySelectorAll('{}')]; return all.length > 0 && "
      "all.every(each => {{ const range = new Range(); range.selectNode(each); "
      "const box = range.getBoundingClientRect(); let right = innerWidth; "
      "for (let up = each; up; up = up.parentElement) if (getComputedStyle(up).overflowX != "
      "'visible') "
      "right = Math.min(right, up.getBoundingClientRect().right); "
      "return box.width > 0 && box.left >= 0 && box.right <= right + 1 && "
      "({} || (box.top >= 0 && box.bottom <= innerHeight)); }}); }}",
      selector, across_only);
}

class Browser : public AppSuite {
 protected:
  /// What the steps print, on the page that premain writes for these arguments.
  Strings browse(Strings arguments, const Strings& steps) const {
    arguments.insert(arguments.end(), {"--format", "html", "-o", "page.html"});
    EXPECT_NE(shop.premain(arguments).status, 2);
    std::string command = fmt::format("python3 -B {} {} page.html",
                                      quote(source("tests/support/browse.py").string()), engine);
    for (const std::string& step : steps) command += " " + quote(step);
    const std::string output = shop.sh(command);
    Strings lines;
    for (std::string_view rest = output; !rest.empty();) lines.emplace_back(take_line(rest));
    return lines;
  }

  std::string engine = "chromium";
};

}  // namespace premain::test
