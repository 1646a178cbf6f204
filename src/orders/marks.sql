-- name: sales_of_orders
SELECT DISTINCT voucher_id FROM tb_voucher_order FORCE INDEX (PRIMARY) WHERE id IN (?);

-- name: lock_orders
SELECT id FROM tb_voucher_order FORCE INDEX (PRIMARY) WHERE id IN (?) FOR UPDATE;

-- name: used_payments
SELECT payment_id FROM seckill_payment WHERE ?;

-- name: units_in_orders
SELECT SUM(quantity) FROM tb_voucher_order WHERE id IN (?);

-- name: insert_payments
INSERT INTO seckill_payment (payment_id, order_id, voucher_id) VALUES ?;

-- name: mark_paid
UPDATE tb_voucher_order FORCE INDEX (PRIMARY)
SET status = 2, payment_id = CASE id ? END, pay_type = CASE id WHEN -1 THEN 0 ? ELSE pay_type END, pay_time = NOW(), paid_by = ?
WHERE id IN (?);

-- name: mark_ended
UPDATE tb_voucher_order FORCE INDEX (PRIMARY) SET status = ?, expired = ?, ? = NOW(), ended_by = ? WHERE id IN (?);

-- name: latest_hold_began
SELECT MAX(create_time) FROM seckill_loss WHERE state = 1;
