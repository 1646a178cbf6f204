-- name: select_orders
SELECT o.id, o.voucher_id, o.user_id, o.status, o.expired, COALESCE(o.pay_value, v.pay_value), o.payment_id,
       IF(o.status IN (1, 4), NULL, o.pay_type), o.create_time, o.pay_by, o.pay_time, o.use_time, o.refund_time,
       o.end_time, o.paid_by, o.ended_by, o.quantity, o.subject, x.sku
FROM tb_voucher_order o ?9 LEFT JOIN tb_voucher v ON v.id = o.voucher_id LEFT JOIN seckill_sale x ON x.voucher_id = o.voucher_id
WHERE o.id BETWEEN ?1 AND ?2 AND (?3 IS NULL OR o.voucher_id = ?3) AND (?4 IS NULL OR o.user_id = ?4)
  AND (?7 IS NULL OR (o.status = ?7 AND o.expired = ?8)) AND ?10
ORDER BY o.id ?5 LIMIT ?6;

-- name: select_rejected_orders
SELECT o.id, o.voucher_id, o.user_id, o.create_time, o.quantity, o.subject, x.sku
FROM seckill_rejected_order o LEFT JOIN seckill_sale x ON x.voucher_id = o.voucher_id
WHERE o.id BETWEEN ?1 AND ?2 AND (?3 IS NULL OR o.voucher_id = ?3) AND (?4 IS NULL OR o.user_id = ?4) AND ?10
ORDER BY o.id ?5 LIMIT ?6;

-- name: further_conditions
(?1 IS NULL OR COALESCE(o.subject, '') = CAST(?1 AS BINARY)) AND (?2 IS NULL OR x.sku = ?2)
AND (?3 IS NULL OR o.create_time >= ?3) AND (?4 IS NULL OR o.create_time < ?4);

-- name: sales_with_sku
SELECT voucher_id FROM seckill_sale WHERE sku = ?;

-- name: units_in_orders
SELECT SUM(quantity) FROM tb_voucher_order WHERE id IN (?);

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
