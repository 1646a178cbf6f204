-- name: count_states
SELECT status, COUNT(*) FROM tb_voucher_order FORCE INDEX (seckill_by_deadline) WHERE voucher_id = ? GROUP BY status;

-- name: count_expired
SELECT COUNT(*) FROM tb_voucher_order FORCE INDEX (seckill_by_deadline) WHERE voucher_id = ? AND status = 4 AND expired;

-- name: count_rejected
SELECT COUNT(*) FROM seckill_rejected_order WHERE voucher_id = ?;

-- name: orders_of_sale_after
SELECT user_id, id, status, expired, quantity, quantity - refunded_quantity, subject, sku_number, pay_value, ticket
FROM tb_voucher_order FORCE INDEX (seckill_by_sale)
WHERE voucher_id = ? AND id > ? ORDER BY id LIMIT 1000;

-- name: order_ids_before
SELECT id FROM tb_voucher_order FORCE INDEX (seckill_by_sale) WHERE voucher_id = ? AND id < ? ORDER BY id DESC LIMIT ?;

-- name: orders_of_buyers
SELECT user_id, id, status, expired, quantity, quantity - refunded_quantity, subject, sku_number, pay_value, ticket
FROM tb_voucher_order FORCE INDEX (seckill_one_live_order)
WHERE user_id IN (?2) AND voucher_id = ?1
UNION ALL
SELECT user_id, id, NULL, FALSE, quantity, quantity, subject, sku_number, NULL, NULL
FROM seckill_rejected_order WHERE user_id IN (?2) AND voucher_id = ?1;
