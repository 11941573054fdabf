// Tracker comes first in the file, but its superclass's +load runs before it. The category runs
// after both, and the constructor last.
#import "Demo.h"

@interface Tracker : Service
@end

CONSTRUCTOR static void startUploader(void) { [NSURLSession sharedSession]; }

@implementation UIViewController (Tracking)
+ (void)load {
  swizzle(self, @selector(viewDidAppear:), @selector(tracked_viewDidAppear:));
}
- (void)tracked_viewDidAppear:(BOOL)animated {
}
@end

@implementation Tracker
+ (void)load {
  [Config shared];
}
@end

@implementation Service
+ (void)load {
  puts("services");
}
@end
