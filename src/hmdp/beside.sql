-- name: count_buyers
SELECT COUNT(DISTINCT user_id) FROM tb_voucher_order WHERE voucher_id = ?;

-- name: orders_without_deadline
SELECT id FROM tb_voucher_order FORCE INDEX (seckill_by_deadline)
WHERE voucher_id IN (?) AND status = 1 AND pay_by IS NULL LIMIT 5000;

-- name: set_deadlines
-- create_time drops the fraction of its second.
UPDATE tb_voucher_order o
SET pay_by = GREATEST(create_time + INTERVAL (SELECT pay_within + 1 FROM seckill_sale WHERE voucher_id = o.voucher_id) SECOND,
                      COALESCE(checkout_until, create_time))
WHERE id IN (?) AND pay_by IS NULL;

-- name: buyers_with_rows
SELECT user_id FROM tb_voucher_order FORCE INDEX (seckill_one_live_order) WHERE user_id IN (?2) AND voucher_id = ?1
UNION SELECT user_id FROM seckill_rejected_order WHERE user_id IN (?2) AND voucher_id = ?1;
