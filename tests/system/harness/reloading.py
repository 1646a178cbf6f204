"""Changes the settings of a running `serve`."""

import re
import signal
import tomllib

from .seckill import to_toml

_OUTCOME = re.compile(r'event(?:=|":")(?:reloaded|reload_failed)\b.*')


def settings_file(server):
    return server.command[server.command.index("--config") + 1]


def hang_up(server):
    """Sends SIGHUP, and returns the log's line on how the reload went. Only ten fit in ten seconds."""
    before = len(_OUTCOME.findall(server.log))
    server.signal(signal.SIGHUP)
    return server.wait_until(lambda: _OUTCOME.findall(server.log)[before:])[0]


def reload(server, *, webhooks=None, **sections):
    """Changes these keys in the server's own file, replaces its list of webhooks, and hangs up."""
    settings = tomllib.loads(settings_file(server).read_text())
    earlier_webhooks = settings.pop("webhooks", [])
    text = to_toml({name: settings.get(name, {}) | sections.get(name, {}) for name in settings | sections})
    for webhook in earlier_webhooks if webhooks is None else webhooks:
        text += to_toml({"[webhooks]": webhook})
    settings_file(server).write_text(text)
    return hang_up(server)
