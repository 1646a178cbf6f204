-- name: displaced_orders
SELECT voucher_id, user_id, id, payment_id FROM tb_voucher_order WHERE id IN (?);

-- name: reject_displaced_orders
REPLACE INTO seckill_rejected_order (id, user_id, voucher_id, reason, quantity, subject, sku_number)
SELECT id, user_id, voucher_id, 'displaced', quantity, subject, sku_number FROM tb_voucher_order WHERE id IN (?);

-- name: delete_displaced_orders
DELETE FROM tb_voucher_order WHERE id IN (?);
