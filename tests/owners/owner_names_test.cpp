#include "owners/owner_names.hpp"

#include <gtest/gtest.h>

namespace premain::owners {
namespace {

TEST(OwnerNames, AnObjectBelongsToItsArchiveTargetOrPackage) {
  const std::vector<std::array<std::string, 3>> cases{
      {"/b/libKit.a(Tracker.o)", "Kit", "Tracker.o"},
      {"/b (1)/libKit.a[arm64][12](UIView+A (old).o)", "Kit", "UIView+A (old).o"},
      {"/b/libKit.a[3](Tracker.o)", "Kit", "Tracker.o"},
      {"/b/Kit.framework/Versions/A/Kit(Tracker.o)", "Kit", "Tracker.o"},
      {"/b/Kit.framework/Kit", "Kit", "Kit"},
      {"/b/Pods.build/Release-iphoneos/Kit.build/Objects-normal/arm64/A.o", "Kit", "A.o"},
      {"/b/Build/Products/Release-iphoneos/Alamofire.o", "Alamofire", "Alamofire.o"},
      {"main.o", "", "main.o"},
      {"linker synthesized", "", "linker synthesized"}};
  for (const auto& [path, name, object] : cases) {
    EXPECT_EQ(owner_of_object(path).name.value_or(""), name) << path;
    EXPECT_EQ(owner_of_object(path).object, object) << path;
  }
}

TEST(OwnerNames, ASourceBelongsToTheInnermostDependency) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"/app/Pods/Kit/Sources/A.m", "Kit"},
      {"/app/Pods/Target Support Files/Kit/Kit-dummy.m", "Kit"},
      {"/d/SourcePackages/checkouts/kit/Sources/A.m", "kit"},
      {"/app/Carthage/Checkouts/Kit/A.m", "Kit"},
      {"/app/node_modules/a/node_modules/@scope/kit/ios/A.m", "@scope/kit"},
      {"/app/ios/.symlinks/plugins/kit/ios/A.m", "kit"},
      {"/app/Pods/A.m", ""},
      {"/app/Sources/A.m", ""}};
  for (const auto& [path, name] : cases)
    EXPECT_EQ(owner_of_source(path).value_or(""), name) << path;
}

}  // namespace
}  // namespace premain::owners
