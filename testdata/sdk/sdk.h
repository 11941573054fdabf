// The few declarations that fixtures need in place of Apple's SDK. libSystem.tbd exports them.
#pragma once

#define CONSTRUCTOR __attribute__((constructor))
#define NOINLINE __attribute__((noinline))

#ifdef __cplusplus
extern "C" {
#endif

int puts(const char*);
typedef struct __sFILE FILE;
FILE* fopen(const char*, const char*);
void* dlopen(const char*, int);
unsigned sleep(unsigned);
char* getenv(const char*);
int pthread_mutex_lock(void*);
int SecItemCopyMatching(void*, void*);

typedef long dispatch_once_t;
typedef void (^dispatch_block_t)(void);
extern struct dispatch_queue _dispatch_main_q;
void dispatch_once(dispatch_once_t*, dispatch_block_t);
void dispatch_once_f(dispatch_once_t*, void*, void (*)(void*));
void dispatch_async(void*, dispatch_block_t);
void dispatch_sync(void*, dispatch_block_t);

#ifdef __OBJC__
#define nil ((id)0)
typedef struct objc_method* Method;
typedef void (*IMP)(void);
typedef signed char BOOL;

__attribute__((objc_root_class))
@interface NSObject {
  Class isa;
}
+ (void)load;
+ (void)initialize;
+ (instancetype)alloc;
+ (instancetype)new;
+ (Class)class;
+ (Class)superclass;
+ (id)self;
- (instancetype)init;
- (Class)class;
@end

@interface NSString : NSObject
@end
@interface NSConstantString : NSString
@end
@interface NSURLSession : NSObject
+ (NSURLSession*)sharedSession;
@end
@interface NSUserDefaults : NSObject
+ (NSUserDefaults*)standardUserDefaults;
- (id)objectForKey:(NSString*)key;
@end
@interface NSNotificationCenter : NSObject
+ (NSNotificationCenter*)defaultCenter;
- (id)addObserverForName:(NSString*)name object:(id)object queue:(id)queue usingBlock:(void (^)(id))block;
@end
@interface UIView : NSObject
- (void)layoutSubviews;
@end
@interface UIViewController : NSObject
- (void)viewDidLoad;
- (void)viewDidAppear:(BOOL)animated;
@end

Class NSClassFromString(NSString*);
SEL NSSelectorFromString(NSString*);
Class objc_getClass(const char*);
Class object_getClass(id);
int objc_getClassList(Class*, int);
SEL sel_registerName(const char*);
Method class_getInstanceMethod(Class, SEL);
Method class_getClassMethod(Class, SEL);
IMP class_getMethodImplementation(Class, SEL);
BOOL class_addMethod(Class, SEL, IMP, const char*);
IMP class_replaceMethod(Class, SEL, IMP, const char*);
IMP method_getImplementation(Method);
IMP method_setImplementation(Method, IMP);
const char* method_getTypeEncoding(Method);
void method_exchangeImplementations(Method, Method);
#endif

#ifdef __cplusplus
}
#endif
