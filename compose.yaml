# seckill and its three servers on one machine. "In containers" in docs/install.md says how to make .env.
name: seckill

x-seckill: &seckill
  build: .
  env_file: .env
  environment:
    SECKILL_ADMIN_TOKEN: ${SECKILL_ADMIN_TOKEN:?see docs/install.md}
    SECKILL_REDIS_URL: redis://:${REDIS_PASSWORD:?see docs/install.md}@redis:6379/0
    SECKILL_RABBITMQ_URL: amqp://seckill:${RABBITMQ_PASSWORD:?see docs/install.md}@rabbitmq:5672/%2F
    SECKILL_MYSQL_URL: mysql://seckill:${MYSQL_PASSWORD:?see docs/install.md}@mariadb:3306/seckill
  read_only: true
  cap_drop: [ALL]

x-often: &often
  interval: 3s
  start_period: 2m

services:
  seckill:
    <<: *seckill
    ports: ["127.0.0.1:8081:8081"]
    restart: unless-stopped
    stop_grace_period: 6m # Longer than the longest http.drain.
    ulimits:
      nofile: 524288
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
      rabbitmq: {condition: service_healthy}

  migrate:
    <<: *seckill
    command: [migrate]
    healthcheck: {disable: true}
    depends_on:
      mariadb: {condition: service_healthy}
      redis: {condition: service_healthy}
      rabbitmq: {condition: service_healthy}

  redis:
    image: redis:8
    # A win is on disk before its buyer hears of it, and a full Redis drops nothing.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction,
              --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["redis:/data"]
    restart: unless-stopped
    healthcheck:
      <<: *often
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

  rabbitmq:
    image: rabbitmq:4
    hostname: rabbitmq # The broker keeps its queues under its host's name.
    environment:
      RABBITMQ_DEFAULT_USER: seckill
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD}
    volumes: ["rabbitmq:/var/lib/rabbitmq"]
    restart: unless-stopped
    healthcheck:
      <<: *often
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/5672"]

  mariadb:
    image: mariadb:10.11
    # Each commit is synced.
    command: [--innodb-flush-log-at-trx-commit=1, --innodb-buffer-pool-size=512M]
    environment:
      MARIADB_DATABASE: seckill
      MARIADB_USER: seckill
      MARIADB_PASSWORD: ${MYSQL_PASSWORD}
      MARIADB_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["mariadb:/var/lib/mysql"]
    restart: unless-stopped
    healthcheck:
      <<: *often
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]

volumes:
  redis:
  rabbitmq:
  mariadb:
