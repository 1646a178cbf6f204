-- name: select_orders
SELECT o.id, o.voucher_id, o.user_id, o.status, o.expired, COALESCE(o.pay_value, v.pay_value), o.payment_id,
       IF(o.status IN (1, 4), NULL, o.pay_type), o.create_time, o.pay_by, o.pay_time, o.use_time, o.refund_time,
       o.end_time, o.paid_by, o.ended_by
FROM tb_voucher_order o ?9 LEFT JOIN tb_voucher v ON v.id = o.voucher_id
WHERE o.id BETWEEN ?1 AND ?2 AND (?3 IS NULL OR o.voucher_id = ?3) AND (?4 IS NULL OR o.user_id = ?4)
  AND (?7 IS NULL OR (o.status = ?7 AND o.expired = ?8))
ORDER BY o.id ?5 LIMIT ?6;

-- name: select_rejected_orders
SELECT id, voucher_id, user_id, create_time FROM seckill_rejected_order
WHERE id BETWEEN ?1 AND ?2 AND (?3 IS NULL OR voucher_id = ?3) AND (?4 IS NULL OR user_id = ?4)
ORDER BY id ?5 LIMIT ?6;

-- name: lock_order
SELECT id FROM tb_voucher_order WHERE id = ? FOR UPDATE;

-- name: order_of_payment
SELECT order_id FROM seckill_payment WHERE payment_id = CAST(? AS BINARY);

-- name: insert_payment
INSERT INTO seckill_payment (payment_id, order_id, voucher_id) VALUES (?, ?, ?);

-- name: mark_paid
UPDATE tb_voucher_order
SET status = 2, payment_id = ?, pay_type = COALESCE(?, pay_type), pay_time = NOW(), paid_by = ?
WHERE id = ?;

-- name: mark_ended
UPDATE tb_voucher_order SET status = ?, expired = ?, ? = NOW(), ended_by = ? WHERE id IN (?);
