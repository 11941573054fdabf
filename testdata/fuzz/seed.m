// A little of all that the readers follow.
@interface Base : UIView
@end
@interface Leaf : Base
@end

NOINLINE static void swap(Class cls, SEL a, SEL b) {
  method_exchangeImplementations(class_getInstanceMethod(cls, a), class_getInstanceMethod(cls, b));
}

@implementation Base
+ (void)initialize {
  if (self == [Base class]) swap(self, @selector(a), NSSelectorFromString(@"b"));
}
+ (void)load {
  static dispatch_once_t once;
  dispatch_once(&once, ^{ [self new]; });
}
- (void)a {
}
@end

@implementation Leaf
+ (void)load {
  [super load];
  SEL all[] = {@selector(a), @selector(b), @selector(c)};
  for (int i = 0; i < 3; ++i) class_replaceMethod(NSClassFromString(@"Base"), all[i], 0, 0);
}
@end

@implementation Base (Extra)
+ (void)load {
  dispatch_async(&_dispatch_main_q, ^{ [[NSUserDefaults standardUserDefaults] objectForKey:@"k"]; });
}
- (void)a {
}
@end

CONSTRUCTOR static void start(void) {
  switch (puts("start")) {
    case 0: sleep(1); break;
    case 1: fopen("a", "r"); break;
    case 2: dlopen(0, 0); break;
    case 3: [Leaf new]; break;
    case 4: pthread_mutex_lock(0); break;
  }
}
