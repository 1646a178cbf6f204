-- Every new column has a default, so the Java app's inserts still work.

ALTER TABLE tb_voucher_order
    ADD COLUMN pay_value BIGINT UNSIGNED NULL,
    ADD COLUMN pay_by TIMESTAMP(3) NULL,
    ADD COLUMN payment_id VARCHAR(128) CHARACTER SET utf8mb4 NULL,
    ADD COLUMN paid_by VARCHAR(255) CHARACTER SET utf8mb4 NULL,
    ADD COLUMN end_time TIMESTAMP NULL,
    ADD COLUMN ended_by VARCHAR(255) CHARACTER SET utf8mb4 NULL,
    ADD COLUMN expired BOOLEAN NOT NULL DEFAULT FALSE;

-- NULL for an ended order, so that the unique index covers live orders only.
ALTER TABLE tb_voucher_order ADD COLUMN live TINYINT AS (IF(status IN (4, 6), NULL, 1)) VIRTUAL;

ALTER TABLE tb_voucher_order ADD UNIQUE INDEX seckill_one_live_order (user_id, voucher_id, live);

ALTER TABLE tb_voucher_order ADD INDEX seckill_by_sale (voucher_id);

ALTER TABLE tb_voucher_order ADD INDEX seckill_by_deadline (voucher_id, status, pay_by);

ALTER TABLE tb_voucher ADD INDEX seckill_by_shop (shop_id);
