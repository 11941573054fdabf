// Core links this library upward, and nothing else does, so it runs after the app's own events.
CONSTRUCTOR static void installCrashHandler(void) { puts("crashes"); }
