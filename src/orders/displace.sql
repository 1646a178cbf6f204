-- name: displaced_orders
SELECT voucher_id, user_id, id, payment_id FROM tb_voucher_order WHERE id IN (?);

-- name: reject_displaced_orders
REPLACE INTO seckill_rejected_order (id, user_id, voucher_id, reason, quantity, subject, sku_number)
SELECT id, user_id, voucher_id, 'displaced', quantity, subject, sku_number FROM tb_voucher_order WHERE id IN (?);

-- name: delete_displaced_orders
DELETE FROM tb_voucher_order WHERE id IN (?);

-- name: list_payments_as_stray
REPLACE INTO seckill_stray_payment (payment_id, state, order_id, voucher_id, amount, cause, create_time)
SELECT payment_id, 0, id, voucher_id, pay_value - refunded_value, 'rejected', NOW(3) FROM tb_voucher_order
WHERE id IN (?) AND payment_id IS NOT NULL;

-- name: lower_displaced_order
UPDATE tb_voucher_order SET status = ?, redeemed_quantity = ?, refunded_quantity = ?, later_changes = ? WHERE id = ?;
