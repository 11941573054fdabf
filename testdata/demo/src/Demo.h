@interface Module : NSObject
@end

@interface Config : NSObject
+ (instancetype)shared;
@end

@interface Service : Module
@end

void swizzle(Class cls, SEL original, SEL replacement);
