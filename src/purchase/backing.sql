-- name: progress_of_sales
-- After MySQL went back, the journal brings back the count of a line's changes before the changes themselves are back.
SELECT voucher_id, GREATEST(generation, 1), IF(only_in_redis, 0, line_changes) FROM seckill_sale WHERE voucher_id IN (?);

-- name: buyers_of_orders
SELECT id, user_id FROM tb_voucher_order WHERE id IN (?);
