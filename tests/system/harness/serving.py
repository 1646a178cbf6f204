import contextlib

from .shop import Shop


@contextlib.contextmanager
def serving_shop(tmp_path_factory, mariadb, rabbitmq, *, env=None, **sections):
    """A shop with one `serve`, for the fixture of a module whose tests each bring their own sale."""
    with contextlib.closing(Shop(tmp_path_factory.mktemp("shop"), mariadb, rabbitmq)) as shop:
        shop.configure(redis={"timeout": "30s"})  # No test here is about an outage.
        shop.configure(**sections)
        shop.run("migrate").ok()
        shop.serve(env=env)
        yield shop
