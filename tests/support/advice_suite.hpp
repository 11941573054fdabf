#pragma once

// What `advise` says of an app.

#include "support/app_suite.hpp"

namespace premain::test {

using Document = nlohmann::json;

inline Document advice_in(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return Document::parse(outcome.out).at("advice");
}

inline Strings column(const Document& items, const char* field) {
  Strings found;
  for (const Document& item : items) found.push_back(item.at(field));
  return found;
}

class AdviceSuite : public AppSuite {
 protected:
  Document advice() const {
    return advice_in(shop.premain({"advise", "App.app", "--format", "json"}));
  }
  std::string advice_text() const { return flowed(shop.premain({"advise", "App.app", "-v"}).out); }

  /// The one item of this kind.
  Document item(const std::string& kind) const {
    Document found = advice();
    const std::string all = found.dump(2);
    std::erase_if(found.get_ref<Document::array_t&>(),
                  [&](const Document& each) { return each.at("kind") != kind; });
    if (found.size() != 1) throw std::runtime_error(fmt::format("not one {} in {}", kind, all));
    return found.front();
  }
  std::string fix_of(const std::string& kind) const { return item(kind).at("fix"); }

  void identify(const std::string& bundle, const std::string& id,
                const std::string& more = "") const {
    shop.write(bundle + "/Info.plist", plist(plist_string("CFBundleIdentifier", id) + more));
  }

  /// After a fix: the app launches, and has no item of this kind.
  void expect_gone(const std::string& kind) const {
    expect_pass(check({"--strict"}));
    EXPECT_THAT(column(advice(), "kind"), Not(Contains(kind)));
  }
};

}  // namespace premain::test
