-- name: sales_with_orders
SELECT DISTINCT voucher_id FROM tb_voucher_order FORCE INDEX (seckill_by_deadline) WHERE ?;

-- name: is_due_within
-- Here and below, spans of time are in milliseconds.
(voucher_id IN (?) AND status = 1 AND pay_by <= NOW(3) + INTERVAL ? * 1000 MICROSECOND);

-- name: due_orders
-- Up to `open_until`, every outage is on record.
SELECT id FROM tb_voucher_order FORCE INDEX (seckill_by_deadline)
WHERE voucher_id = ? AND status = 1
  AND pay_by <= (SELECT LEAST(open_until, NOW(3)) - INTERVAL ? * 1000 MICROSECOND FROM seckill_installation) LIMIT ?;

-- name: lock_due_orders
-- A payment or a checkout may have come first.
SELECT id, create_time, pay_by, COALESCE(outages_credited_until, create_time) FROM tb_voucher_order FORCE INDEX (PRIMARY)
WHERE id IN (?) AND status = 1 AND pay_by <= NOW(3) - INTERVAL ? * 1000 MICROSECOND FOR UPDATE;

-- name: move_deadlines
UPDATE tb_voucher_order FORCE INDEX (PRIMARY) SET pay_by = CASE id ? END, outages_credited_until = ? WHERE id IN (?);

-- name: sales_with_deadlines
SELECT voucher_id, pay_within FROM seckill_sale WHERE pay_within IS NOT NULL;
