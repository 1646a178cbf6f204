-- name: sales_to_wind_up
-- Each sale is asked for its first unpaid order and its first paid one.
SELECT voucher_id FROM seckill_sale x WHERE called_off = TRUE AND COALESCE(
    (SELECT id FROM tb_voucher_order o FORCE INDEX (seckill_by_deadline) WHERE o.voucher_id = x.voucher_id AND status = 1 LIMIT 1),
    (SELECT id FROM tb_voucher_order o FORCE INDEX (seckill_by_deadline) WHERE o.voucher_id = x.voucher_id AND status = 2 LIMIT 1)
) IS NOT NULL;

-- name: orders_to_wind_up
SELECT id FROM tb_voucher_order FORCE INDEX (seckill_by_deadline) WHERE voucher_id = ? AND status IN (1, 2) LIMIT ?;
