-- A campaign has a row once it has been given terms. `loose_campaign` is as in seckill_sale.
CREATE TABLE IF NOT EXISTS seckill_campaign (
    campaign VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL PRIMARY KEY,
    capacity BIGINT NULL,
    max_units BIGINT NULL,
    loose_campaign VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci
        AS (REPLACE(REPLACE(REPLACE(campaign, ' ', ''), '-', ''), '_', '')) STORED,
    INDEX by_loose_campaign (loose_campaign)
) ENGINE = InnoDB;

ALTER TABLE seckill_sale ADD COLUMN group_until DATETIME(3) NULL;
