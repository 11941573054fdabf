// Every other image links Core, so it runs first.
#import "Demo.h"

@implementation Module
+ (void)load {
  puts("modules");
}
@end

@implementation Config
+ (void)initialize {
  [[NSUserDefaults standardUserDefaults] objectForKey:@"environment"];
}
+ (instancetype)shared {
  static Config* shared;
  static dispatch_once_t once;
  dispatch_once(&once, ^{ shared = [Config new]; });
  return shared;
}
@end

void swizzle(Class cls, SEL original, SEL replacement) {
  method_exchangeImplementations(class_getInstanceMethod(cls, original),
                                 class_getInstanceMethod(cls, replacement));
}

CONSTRUCTOR static void openLog(void) { fopen("launch.log", "a"); }
