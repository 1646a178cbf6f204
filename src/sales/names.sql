-- name: loose_campaign
-- These two are as in the columns of their names.
REPLACE(REPLACE(REPLACE(CONVERT(? USING utf8mb4), ' ', ''), '-', ''), '_', '') COLLATE utf8mb4_unicode_520_ci;

-- name: loose_sku
REPLACE(CONVERT(? USING utf8mb4), ' ', '') COLLATE utf8mb4_unicode_520_ci;

-- name: lock_of_name
-- One row for all spellings. No Idempotency-Key can be this one, because a header has no line break.
(CONCAT(X'0A', SHA2(WEIGHT_STRING(?), 256)), '');

-- name: lock_names
INSERT INTO seckill_request (request_key, fingerprint) VALUES ? ON DUPLICATE KEY UPDATE create_time = CURRENT_TIMESTAMP;

-- name: skus_like
SELECT DISTINCT sku FROM seckill_sale WHERE loose_sku IN (?) AND voucher_id <> ?;

-- name: campaigns_like
-- A campaign can have terms before it has a sale.
SELECT campaign FROM seckill_sale WHERE loose_campaign IN (?1) AND voucher_id <> ?2
UNION SELECT campaign FROM seckill_campaign WHERE loose_campaign IN (?1) AND COALESCE(capacity, max_units) IS NOT NULL;

-- name: price_orders_of_hmdp
-- The Java app stores an order without a price, which is then shown with that of its sale.
UPDATE tb_voucher_order SET pay_value = ?, sku_number = ?, update_time = update_time WHERE voucher_id = ? AND pay_value IS NULL;

-- name: insert_former_sku
INSERT INTO seckill_former_sku (voucher_id, sku_number, sku) VALUES (?, ?, ?);
