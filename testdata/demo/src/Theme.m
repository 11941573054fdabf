// Replaces the method that Analytics has replaced already.
#import "Demo.h"

@implementation UIViewController (Theme)
+ (void)load {
  swizzle(self, @selector(viewDidAppear:), @selector(themed_viewDidAppear:));
}
- (void)themed_viewDidAppear:(BOOL)animated {
}
@end
