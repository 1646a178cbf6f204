-- What all processes of one installation must agree on. Its one row is only ever updated, so that no process can
-- get in the way of a dump that is being loaded.
CREATE TABLE IF NOT EXISTS seckill_installation (
    id TINYINT NOT NULL PRIMARY KEY,
    identity BIGINT NOT NULL DEFAULT 0,
    -- How often `seckill pair` has been run. A store that it replaced has a lower number than its successor.
    pairing BIGINT NOT NULL DEFAULT 0,
    -- Where the two stores were last seen. A copy of the database is somewhere else.
    mysql_server BLOB NULL,
    mysql_address BLOB NULL,
    redis_address BLOB NULL,
    time_zone VARBINARY(255) NULL,
    -- The zone is from the settings, and not just that of the first machine.
    time_zone_was_set BOOLEAN NOT NULL DEFAULT FALSE,
    -- The Java app uses these tables, or once did, so a sale's times are kept as it keeps them.
    wall_clock BOOLEAN NOT NULL DEFAULT FALSE,
    -- The last moment at which a gateway could have taken a payment.
    open_until DATETIME(3) NOT NULL
) ENGINE = InnoDB;

INSERT INTO seckill_installation (id, wall_clock, open_until)
SELECT 1,
       EXISTS (SELECT 1 FROM tb_seckill_voucher s LEFT JOIN seckill_sale x ON x.voucher_id = s.voucher_id
               WHERE x.wall_clock IS NOT FALSE),
       COALESCE((SELECT MAX(create_time) FROM zz_seckill_change), NOW(3))
FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM seckill_installation);

-- Times in which no payment could be taken.
CREATE TABLE IF NOT EXISTS seckill_outage (
    ended DATETIME(3) NOT NULL PRIMARY KEY,
    began DATETIME(3) NOT NULL
) ENGINE = InnoDB;

-- A sale's skus are numbered from 0. The sale has the latest, and this table those that it replaced.
CREATE TABLE IF NOT EXISTS seckill_former_sku (
    voucher_id BIGINT UNSIGNED NOT NULL,
    sku_number INT NOT NULL,
    sku VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NULL,
    PRIMARY KEY (voucher_id, sku_number),
    INDEX by_sku (sku)
) ENGINE = InnoDB;

-- `pay_by` has been moved for all outages up to `outages_credited_until`.
ALTER TABLE tb_voucher_order
    ADD COLUMN sku_number INT NOT NULL DEFAULT 0,
    ADD COLUMN outages_credited_until DATETIME(3) NULL;

ALTER TABLE seckill_rejected_order ADD COLUMN sku_number INT NOT NULL DEFAULT 0;

-- The `loose` columns are equal for names that a person would take for the same.
ALTER TABLE seckill_sale
    ADD COLUMN sku_number INT NOT NULL DEFAULT 0,
    ADD COLUMN demo BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN loose_sku VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci AS (REPLACE(sku, ' ', '')) STORED,
    ADD COLUMN loose_campaign VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci
        AS (REPLACE(REPLACE(REPLACE(campaign, ' ', ''), '-', ''), '_', '')) STORED,
    ADD INDEX by_loose_sku (loose_sku),
    ADD INDEX by_loose_campaign (loose_campaign);

-- The last event of each feed that is no longer kept. An order's event has 3 words, and an entry's 9.
ALTER TABLE seckill_feed
    ADD COLUMN pruned_sequence BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN pruned_line_sequence BIGINT NOT NULL DEFAULT 0;

UPDATE seckill_feed SET
    pruned_sequence = COALESCE((SELECT e.last_sequence - (LENGTH(orders) - LENGTH(REPLACE(orders, ' ', '')) + 1) DIV 3
                                FROM seckill_event e ORDER BY e.last_sequence LIMIT 1), last_sequence),
    pruned_line_sequence = COALESCE((SELECT e.last_sequence - (LENGTH(orders) - LENGTH(REPLACE(orders, ' ', '')) + 1) DIV 9
                                     FROM seckill_line_event e ORDER BY e.last_sequence LIMIT 1), line_sequence);
