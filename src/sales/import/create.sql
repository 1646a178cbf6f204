-- name: take_turn_to_import
-- Locks one row until the commit. No Idempotency-Key can be this one, because a header has no line break.
INSERT INTO seckill_request (request_key, fingerprint) VALUES (X'0A696D706F7274', '')
ON DUPLICATE KEY UPDATE create_time = CURRENT_TIMESTAMP;

-- name: sales_with_skus
SELECT MAX(voucher_id) FROM seckill_sale WHERE sku IN (?) GROUP BY sku;
