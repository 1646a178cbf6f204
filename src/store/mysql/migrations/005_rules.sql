-- A sale that has ever had a rule is `ruled`. It is also marked `retired`, which keeps releases that know no rules
-- away from it, and `retired_with_rules` says whether it really is.
ALTER TABLE seckill_sale
    ADD COLUMN max_quantity INT NOT NULL DEFAULT 1,
    ADD COLUMN campaign VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NULL,
    ADD COLUMN required_group VARCHAR(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NULL,
    ADD COLUMN may_rebuy BOOLEAN NOT NULL DEFAULT TRUE,
    ADD COLUMN sku VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NULL,
    ADD COLUMN ruled BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN retired_with_rules BOOLEAN NOT NULL DEFAULT FALSE,
    ADD INDEX by_campaign (campaign),
    ADD INDEX by_sku (sku);

-- Set for a ruled sale. A program that does not know it cannot change that sale's stock, and none can oversell it.
ALTER TABLE tb_seckill_voucher
    ADD COLUMN guarded_stock INT NULL,
    ADD CONSTRAINT seckill_guarded_stock CHECK (guarded_stock IS NULL OR (guarded_stock = stock AND stock >= 0));

-- `subject` is NULL for a buyer who is named by a number. `campaign_id` is a hash of the campaign's name.
ALTER TABLE tb_voucher_order
    ADD COLUMN quantity INT NOT NULL DEFAULT 1,
    ADD COLUMN subject VARBINARY(255) NULL,
    ADD COLUMN campaign_id BIGINT UNSIGNED NULL;

ALTER TABLE tb_voucher_order ADD COLUMN seckill_scope BIGINT UNSIGNED AS (COALESCE(campaign_id, voucher_id)) VIRTUAL;

-- One index serves sales and campaigns, so a plain order pays for no second one.
ALTER TABLE tb_voucher_order
    DROP INDEX seckill_one_live_order,
    ADD UNIQUE INDEX seckill_one_live_order (user_id, seckill_scope, live);

ALTER TABLE seckill_rejected_order
    ADD COLUMN quantity INT NOT NULL DEFAULT 1,
    ADD COLUMN subject VARBINARY(255) NULL;

ALTER TABLE seckill_release
    ADD COLUMN campaign_id BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN forfeits BOOLEAN NOT NULL DEFAULT TRUE;

-- Who did what to a sale. `changes` is JSON: {"payValue":{"from":8000,"to":9900}}.
CREATE TABLE IF NOT EXISTS seckill_action (
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    voucher_id BIGINT UNSIGNED NOT NULL,
    action VARCHAR(16) NOT NULL,
    actor VARCHAR(255) NOT NULL,
    changes MEDIUMTEXT NOT NULL,
    create_time TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
    INDEX by_sale (voucher_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
