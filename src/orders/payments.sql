-- name: select_payments
SELECT payment_id, order_id, voucher_id FROM seckill_payment WHERE ?;

-- name: insert_payments
INSERT INTO seckill_payment (payment_id, order_id, voucher_id) VALUES ?;

-- name: update_payment
UPDATE seckill_payment SET order_id = ?, voucher_id = ? WHERE ?;

-- name: select_stray_payments
SELECT payment_id, state, order_id, voucher_id, amount, cause, create_time, return_time, returned_by
FROM seckill_stray_payment WHERE ?;

-- name: page_of_stray_payments
state = ?1 AND create_time >= ?2 AND (create_time > ?2 OR payment_id > UNHEX(?3)) ORDER BY create_time, payment_id LIMIT ?4;

-- name: save_stray_payments
REPLACE INTO seckill_stray_payment (payment_id, state, order_id, voucher_id, amount, cause, create_time, return_time, returned_by)
VALUES ?;

-- name: count_due_payments
SELECT COUNT(*) FROM seckill_stray_payment WHERE state = 0;
