// Each macro makes the launch end before main() in another way.
#import <Foundation/Foundation.h>
#include <dispatch/dispatch.h>

void abort(void);
void kit(void);

@interface Store : NSObject
@end

@interface Store (Unlinked)
+ (void)prepare;
@end

@implementation Store
+ (void)load {
#if defined(LINKS)
  kit();
#elif defined(ABORTS)
  abort();
#elif defined(SENDS)
  [self prepare];
#elif defined(WAITS)
  dispatch_sync(dispatch_get_main_queue(), ^{
    puts("never");
  });
#endif
}
@end

int main(void) {
  puts("main() has begun");
  return 0;
}
