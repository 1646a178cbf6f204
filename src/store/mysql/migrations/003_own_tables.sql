-- What hmdp does not know of a sale. `total` is its stock plus its live orders.
CREATE TABLE IF NOT EXISTS seckill_sale (
    voucher_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    total BIGINT NOT NULL,
    target_total BIGINT NULL,
    version BIGINT NOT NULL DEFAULT 0,
    revision BIGINT NOT NULL DEFAULT 0,
    generation BIGINT NOT NULL DEFAULT 0,
    pay_within INT NULL,
    paused BOOLEAN NOT NULL DEFAULT FALSE,
    needs_rebuild BOOLEAN NOT NULL DEFAULT FALSE,
    retired BOOLEAN NOT NULL DEFAULT FALSE,
    wall_clock BOOLEAN NOT NULL DEFAULT FALSE,
    drill BOOLEAN NOT NULL DEFAULT FALSE
) ENGINE = InnoDB;

-- `applied` is NULL until Redis has answered.
CREATE TABLE IF NOT EXISTS seckill_restock (
    voucher_id BIGINT UNSIGNED NOT NULL,
    version BIGINT NOT NULL,
    delta BIGINT NOT NULL,
    total BIGINT NOT NULL,
    applied BOOLEAN NULL,
    actor VARCHAR(255) NOT NULL,
    create_time TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (voucher_id, version)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS seckill_rejected_order (
    id BIGINT NOT NULL,
    voucher_id BIGINT UNSIGNED NOT NULL,
    user_id BIGINT UNSIGNED NOT NULL,
    reason VARCHAR(32) NOT NULL,
    create_time TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (id, voucher_id, user_id),
    INDEX by_sale (voucher_id),
    INDEX by_buyer (user_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- A table of its own, so that storing an order pays for no index on payments.
CREATE TABLE IF NOT EXISTS seckill_payment (
    payment_id VARBINARY(512) NOT NULL PRIMARY KEY,
    order_id BIGINT NOT NULL,
    voucher_id BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB;

-- Units that Redis is owed. `orders` is "user order user order ...".
CREATE TABLE IF NOT EXISTS seckill_release (
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    voucher_id BIGINT UNSIGNED NOT NULL,
    size INT NOT NULL,
    orders MEDIUMBLOB NOT NULL,
    INDEX by_sale (voucher_id)
) ENGINE = InnoDB;

-- One row for up to 1,000 like events. `orders` is "voucher user order voucher user order ...".
CREATE TABLE IF NOT EXISTS seckill_event (
    last_sequence BIGINT NOT NULL PRIMARY KEY,
    state VARCHAR(16) NOT NULL,
    actor VARCHAR(255) NOT NULL,
    orders MEDIUMBLOB NOT NULL,
    create_time TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Its one row stays locked until the commit, so events are numbered in the order of the commits.
CREATE TABLE IF NOT EXISTS seckill_feed (
    id TINYINT NOT NULL PRIMARY KEY,
    last_sequence BIGINT NOT NULL
) ENGINE = InnoDB;

INSERT INTO seckill_feed VALUES (1, 0) ON DUPLICATE KEY UPDATE id = id;

-- Idempotency keys.
CREATE TABLE IF NOT EXISTS seckill_request (
    request_key VARBINARY(255) NOT NULL PRIMARY KEY,
    fingerprint VARBINARY(64) NOT NULL,
    result BIGINT NULL,
    create_time TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    INDEX by_age (create_time)
) ENGINE = InnoDB;
