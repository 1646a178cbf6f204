-- name: loose_campaign
-- These two are as in the columns of their names.
REPLACE(REPLACE(REPLACE(CONVERT(? USING utf8mb4), ' ', ''), '-', ''), '_', '') COLLATE utf8mb4_unicode_520_ci;

-- name: loose_sku
REPLACE(CONVERT(? USING utf8mb4), ' ', '') COLLATE utf8mb4_unicode_520_ci;

-- name: lock_name
-- Locks one row for all spellings. No Idempotency-Key can be this one, because a header has no line break.
INSERT INTO seckill_request (request_key, fingerprint) VALUES (CONCAT(X'0A', SHA2(WEIGHT_STRING(?), 256)), '')
ON DUPLICATE KEY UPDATE create_time = CURRENT_TIMESTAMP;

-- name: other_spellings
-- ?1 is the column, ?2 the name and ?3 its loose form. A name that some other sale has to the letter is no slip.
SELECT DISTINCT ?1 FROM seckill_sale WHERE loose_?1 = ?3 AND voucher_id <> ?4
  AND NOT EXISTS (SELECT 1 FROM seckill_sale WHERE ?1 = ?2 AND voucher_id <> ?4);

-- name: price_orders_of_hmdp
-- The Java app stores an order without a price, which is then shown with that of its sale.
UPDATE tb_voucher_order SET pay_value = ?, sku_number = ?, update_time = update_time WHERE voucher_id = ? AND pay_value IS NULL;

-- name: insert_former_sku
INSERT INTO seckill_former_sku (voucher_id, sku_number, sku) VALUES (?, ?, ?);
