"""Gives the tests and their children the same surroundings, however pytest was started.

`nohup` ignores SIGHUP, a shell's `&` ignores SIGINT, and children inherit both. They also inherit blocked
signals, the umask, closed descriptors and the environment.
"""

import locale
import os
import resource
import signal
import time

_STEERING_THE_TESTS = ("SECKILL_BINARY", "SECKILL_TEST_")


def standardize(state_folder):
    """Call it on the main thread before any other starts, as threads inherit the blocked signals too."""
    _reset_signals()
    _open_standard_streams()
    _reset_environment(state_folder)
    os.umask(0o022)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))


def folder_in_memory():
    """A place for the servers' files where a sync costs nothing, if the machine has one with room.

    The servers still sync every write. A test can kill them but not cut the power, so it sees no difference.
    """
    try:
        facts = os.statvfs("/dev/shm")
    except OSError:
        return None
    has_room = facts.f_bavail * facts.f_frsize >= 6 * 2**30
    return "/dev/shm" if has_room and not facts.f_flag & (os.ST_NOEXEC | os.ST_RDONLY) else None


def _reset_signals():
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    # Python ignores these two itself, and restores them for each child.
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:
        if signal.getsignal(number) == signal.SIG_IGN:
            # We still survive it, as our caller wished. But exec turns a handler into the default action.
            signal.signal(number, lambda *_: None)


def _open_standard_streams():
    """A child would take a closed one for its first socket or file."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _reset_environment(state_folder):
    for name in list(os.environ):
        is_setting = name.startswith("SECKILL_") and not name.startswith(_STEERING_THE_TESTS)
        if is_setting or name.startswith(("LC_", "LANGUAGE", "RABBITMQ_", "ERL_", "MYSQL_", "MARIADB_")):
            del os.environ[name]
    # A command without settings would otherwise find those of this user's last `seckill up`.
    os.environ.update(LANG="C.UTF-8", TZ="UTC", XDG_STATE_HOME=str(state_folder))
    # A proxy may be the only way to the package mirrors, but it cannot reach our servers.
    for name in ("no_proxy", "NO_PROXY"):
        os.environ[name] = ",".join(filter(None, [os.environ.get(name), "127.0.0.1", "localhost"]))
    locale.setlocale(locale.LC_CTYPE, "")
    time.tzset()
