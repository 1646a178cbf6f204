// Loaded before libfaketime, which would shift an absolute timer by its offset even on the monotonic clock.
// Asio sets such a timer whenever one is due already, and an event loop's timers would then never fire again.

#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

extern "C" int timerfd_settime(int timer, int flags, const itimerspec* wanted, itimerspec* before) {
    return static_cast<int>(syscall(SYS_timerfd_settime, timer, flags, wanted, before));
}
