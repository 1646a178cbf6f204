-- The ids of the requests that won, paid and cancelled the order, as base/request_ids.hpp packs them.
ALTER TABLE tb_voucher_order
    ADD COLUMN buy_request VARCHAR(160) CHARACTER SET ascii NULL,
    ADD COLUMN pay_request VARCHAR(160) CHARACTER SET ascii NULL,
    ADD COLUMN cancel_request VARCHAR(160) CHARACTER SET ascii NULL;

-- An endpoint's place in the feed of lines is kept under its name and ":line".
ALTER TABLE seckill_webhook MODIFY name VARBINARY(69) NOT NULL;
