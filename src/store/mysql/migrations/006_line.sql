-- `line_changes` counts the entries and departures that have arrived from Redis.
ALTER TABLE seckill_sale
    ADD COLUMN wait_list BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN draw_time DATETIME(3) NULL,
    ADD COLUMN drawn BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN line_changes BIGINT NOT NULL DEFAULT 0,
    ADD INDEX by_draw_time (draw_time);

-- The entry that won the order. Being in the order's own row, it can never win again.
ALTER TABLE tb_voucher_order ADD COLUMN ticket BIGINT NULL;

-- The entries and departures of one script call, as model/line.hpp packs them. `piece` is a hash of them.
CREATE TABLE IF NOT EXISTS seckill_line (
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    voucher_id BIGINT UNSIGNED NOT NULL,
    piece BIGINT NOT NULL,
    size INT NOT NULL,
    changes MEDIUMBLOB NOT NULL,
    UNIQUE INDEX once (voucher_id, piece),
    INDEX by_sale (voucher_id)
) ENGINE = InnoDB;

-- As seckill_event. `orders` is "voucher change voucher change ...".
CREATE TABLE IF NOT EXISTS seckill_line_event (
    last_sequence BIGINT NOT NULL PRIMARY KEY,
    state VARCHAR(16) NOT NULL,
    actor VARCHAR(255) NOT NULL,
    orders MEDIUMBLOB NOT NULL,
    create_time TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Each step of a draw fills more of its row, and none is ever changed.
CREATE TABLE IF NOT EXISTS seckill_draw (
    voucher_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    secret CHAR(64) NOT NULL,
    entries BIGINT NULL,
    manifest_hash CHAR(64) NULL,
    closed_time DATETIME(3) NULL,
    beacon_round BIGINT NULL,
    beacon_signature VARCHAR(255) NULL,
    seed CHAR(64) NULL,
    units BIGINT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS seckill_manifest (
    voucher_id BIGINT UNSIGNED NOT NULL,
    manifest_hash CHAR(64) NOT NULL,
    part INT NOT NULL,
    text MEDIUMBLOB NOT NULL,
    PRIMARY KEY (voucher_id, manifest_hash, part)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
