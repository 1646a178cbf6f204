-- name: sales_of_orders
SELECT DISTINCT voucher_id FROM tb_voucher_order FORCE INDEX (PRIMARY) WHERE id IN (?) ORDER BY voucher_id;

-- name: latest_hold_began
SELECT MAX(create_time) FROM seckill_loss WHERE state = 1;
