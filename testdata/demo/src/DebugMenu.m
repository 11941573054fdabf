// Embedded, but never linked.
@interface DebugMenu : NSObject
@end

@implementation DebugMenu
+ (void)load {
  puts("debug menu");
}
@end
