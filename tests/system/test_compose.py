"""The Compose file's options, on this machine's own servers. test_image.py runs the image."""

import pytest

from harness import BINARY, Client, MariaDb, Process, RabbitMq, Redis, eventually, free_port, run_seckill
from harness.compose import read_compose
from harness.manual import blocks, paste


@pytest.mark.slow
def test_servers_with_the_options_of_the_compose_file_get_a_clean_doctor(tmp_path, own):
    paste(blocks("install.md", "In containers")[0], tmp_path, {})
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0
    services = read_compose(tmp_path / ".env")

    rabbitmq = own(RabbitMq(tmp_path / "rabbitmq"))
    login = services["rabbitmq"]["environment"]
    rabbitmq.env |= login
    rabbitmq.user, rabbitmq.password = login["RABBITMQ_DEFAULT_USER"], login["RABBITMQ_DEFAULT_PASS"]
    rabbitmq.start(wait=False)

    # The harness's own options are left out: they would satisfy `doctor` by themselves.
    redis = own(Redis(tmp_path / "redis", password=services["redis"]["environment"]["REDISCLI_AUTH"]))
    place = ["--bind", "127.0.0.1", "--port", redis.port, "--dir", redis.folder]
    redis.command[1:] = [*services["redis"]["command"][1:], *place]
    redis.start()

    mariadb = own(MariaDb(tmp_path / "mariadb", *services["mariadb"]["command"])).start()
    # MariaDB's image does this at its first start.
    database, user, password = (
        services["mariadb"]["environment"][f"MARIADB_{name}"] for name in ("DATABASE", "USER", "PASSWORD")
    )
    mariadb.sql(f"CREATE DATABASE {database}")
    mariadb.sql("CREATE USER %s@'127.0.0.1' IDENTIFIED BY %s", user, password)
    mariadb.sql(f"GRANT ALL ON {database}.* TO %s@'127.0.0.1'", user)
    rabbitmq.start()

    port = free_port()
    variables = services["seckill"]["environment"] | {"SECKILL_HTTP_LISTEN": f"127.0.0.1:{port}"}
    for name, address, server in (
        ("SECKILL_REDIS_URL", "@redis:6379/", redis),
        ("SECKILL_RABBITMQ_URL", "@rabbitmq:5672/", rabbitmq),
        ("SECKILL_MYSQL_URL", "@mariadb:3306/", mariadb),
    ):
        assert address in variables[name]
        variables[name] = variables[name].replace(address, f"@127.0.0.1:{server.port}/")

    run_seckill(*services["migrate"]["command"], env=variables).ok()
    with Process([BINARY, "serve"], tmp_path / "serve.log", env=variables):
        eventually(lambda: Client(port).get("/readyz").status == 200, 120, ignoring=[OSError])
        run_seckill("drill", "--buyers", 200, "--stock", 10, env=variables).ok()
        findings = run_seckill("doctor", "--json", env=variables).ok().json
    assert {finding["level"] for finding in findings} == {"ok"}
    assert {finding["server"].split()[0] for finding in findings} == {"redis", "rabbitmq", "mysql"}
