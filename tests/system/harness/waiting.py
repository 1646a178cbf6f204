import time


def eventually(condition, timeout=30, *, what=None, ignoring=()):
    """Calls `condition` until it returns something true, and returns that.

    A failed `assert` inside it, or an exception in `ignoring`, counts as "not yet".
    """
    deadline = time.monotonic() + timeout
    pause = 0.005
    while True:
        cause = None
        try:
            if last := condition():
                return last
        except (AssertionError, *ignoring) as error:
            last = cause = error
        if time.monotonic() > deadline:
            code = getattr(condition, "__code__", None)
            what = what or (f"{code.co_filename}:{code.co_firstlineno}" if code else repr(condition))
            raise AssertionError(f"waited {timeout} s for {what}; last saw {last!r}") from cause
        time.sleep(pause)
        pause = min(pause * 1.5, 0.1)
