-- name: loose_campaign
-- These two are as in the columns of their names.
REPLACE(REPLACE(REPLACE(CONVERT(? USING utf8mb4), ' ', ''), '-', ''), '_', '') COLLATE utf8mb4_unicode_520_ci;

-- name: loose_sku
REPLACE(CONVERT(? USING utf8mb4), ' ', '') COLLATE utf8mb4_unicode_520_ci;

-- name: lock_name
-- Locks one row for all spellings. No Idempotency-Key can be this one, because a header has no line break.
INSERT INTO seckill_request (request_key, fingerprint) VALUES (CONCAT(X'0A', SHA2(WEIGHT_STRING(?), 256)), '')
ON DUPLICATE KEY UPDATE create_time = CURRENT_TIMESTAMP;

-- name: other_sku_spellings
-- ?1 is the name and ?2 its loose form. A name that some other sale has to the letter is no slip.
SELECT DISTINCT sku FROM seckill_sale WHERE loose_sku = ?2 AND voucher_id <> ?3
  AND NOT EXISTS (SELECT 1 FROM seckill_sale WHERE sku = ?1 AND voucher_id <> ?3);

-- name: other_campaign_spellings
-- Likewise. A campaign can have terms before it has a sale.
SELECT campaign FROM (SELECT campaign FROM seckill_sale WHERE loose_campaign = ?2 AND voucher_id <> ?3
                      UNION SELECT campaign FROM seckill_campaign WHERE loose_campaign = ?2 AND COALESCE(capacity, max_units) IS NOT NULL) spellings
WHERE NOT EXISTS (SELECT 1 FROM seckill_sale WHERE campaign = ?1 AND voucher_id <> ?3)
  AND NOT EXISTS (SELECT 1 FROM seckill_campaign WHERE campaign = ?1 AND COALESCE(capacity, max_units) IS NOT NULL);

-- name: price_orders_of_hmdp
-- The Java app stores an order without a price, which is then shown with that of its sale.
UPDATE tb_voucher_order SET pay_value = ?, sku_number = ?, update_time = update_time WHERE voucher_id = ? AND pay_value IS NULL;

-- name: insert_former_sku
INSERT INTO seckill_former_sku (voucher_id, sku_number, sku) VALUES (?, ?, ?);
