-- `change_number` counts the transactions that changed something, and `step` those that the journal must have.
ALTER TABLE seckill_feed
    ADD COLUMN change_number BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN step BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN line_sequence BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN last_sale BIGINT NOT NULL DEFAULT 0;

-- The latest changes. The random `token` tells a change from another that got its number after MySQL went back.
-- A dump restores tables by name, so this one comes last: until then it disagrees with seckill_feed.
CREATE TABLE IF NOT EXISTS zz_seckill_change (
    number BIGINT NOT NULL PRIMARY KEY,
    identity BIGINT NOT NULL,
    token BIGINT NOT NULL,
    step BIGINT NOT NULL DEFAULT 0,
    last_sequence BIGINT NOT NULL DEFAULT 0,
    line_sequence BIGINT NOT NULL DEFAULT 0,
    last_sale BIGINT NOT NULL DEFAULT 0,
    entry LONGBLOB NULL,
    create_time TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP
) ENGINE = InnoDB;

INSERT INTO zz_seckill_change (number, identity, token)
SELECT 0, 1 + FLOOR(RAND() * 9e15), 0 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM zz_seckill_change);

-- Each time that MySQL went back. `state` is 0 recovering, 1 held, 2 restored or 3 accepted.
CREATE TABLE IF NOT EXISTS seckill_loss (
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    state TINYINT NOT NULL DEFAULT 0,
    kept_number BIGINT NOT NULL,
    kept_step BIGINT NOT NULL,
    kept_sequence BIGINT NOT NULL,
    kept_sale BIGINT NOT NULL,
    kept_time TIMESTAMP NULL,
    lost_number BIGINT NOT NULL DEFAULT 0,
    lost_step BIGINT NOT NULL DEFAULT 0,
    lost_sequence BIGINT NOT NULL DEFAULT 0,
    lost_sale BIGINT NOT NULL DEFAULT 0,
    restored BIGINT NOT NULL DEFAULT 0,
    missing BIGINT NOT NULL DEFAULT 0,
    accepted_by VARCHAR(255) NULL,
    create_time TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Wins whose row MySQL refuses. `claim` is a message that holds just this one.
CREATE TABLE IF NOT EXISTS seckill_set_aside_order (
    id BIGINT NOT NULL,
    voucher_id BIGINT UNSIGNED NOT NULL,
    units INT NOT NULL,
    claim BLOB NOT NULL,
    cause VARCHAR(1024) NOT NULL,
    create_time TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (voucher_id, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- `only_in_redis`: MySQL went back, and may lack orders or entries of the sale until its next rebuild has stored them.
ALTER TABLE seckill_sale
    ADD COLUMN closed_by_hand BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN only_in_redis BOOLEAN NOT NULL DEFAULT FALSE;
