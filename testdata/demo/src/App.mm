#import "Demo.h"

@interface Router : Module
@end

@implementation Router
+ (void)load {
  dispatch_async(&_dispatch_main_q, ^{ [UIView new]; });
}
@end

struct Cache {
  Cache() { puts("cache"); }
} cache;

int main() { return 0; }
