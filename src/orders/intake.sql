-- name: intake_terms
SELECT s.voucher_id, s.stock, COALESCE(x.generation, 0), x.pay_within, x.campaign,
       IF(v.pay_value <= 9223372036854775807, v.pay_value, NULL), x.sku_number, x.gap_ended, NOW(3),
       c.campaign IS NOT NULL, c.capacity, c.max_units,
       EXISTS (SELECT 1 FROM seckill_erased e WHERE e.voucher_id = s.voucher_id)
FROM tb_seckill_voucher s
LEFT JOIN seckill_sale x ON x.voucher_id = s.voucher_id
LEFT JOIN seckill_campaign c ON c.campaign = x.campaign
LEFT JOIN tb_voucher v ON v.id = s.voucher_id
WHERE s.voucher_id IN (?);

-- name: lock_campaigns
-- The writers of a campaign's sales take turns through this row.
SELECT 1 FROM seckill_campaign WHERE campaign IN (?) ORDER BY campaign FOR UPDATE;

-- name: taken_by_sale
SELECT x.voucher_id, x.campaign, x.total + x.written_off - s.stock
FROM seckill_sale x JOIN tb_seckill_voucher s ON s.voucher_id = x.voucher_id WHERE x.campaign IN (?);

-- name: portions_of_buyers
SELECT voucher_id, user_id, quantity - refunded_quantity FROM tb_voucher_order FORCE INDEX (seckill_one_live_order)
WHERE user_id IN (?) AND voucher_id IN (?) AND live = 1;

-- name: any_rejected_between
SELECT id FROM seckill_rejected_order WHERE id BETWEEN ? AND ? LIMIT 1;

-- name: stored_with_ids
SELECT voucher_id, user_id, id FROM tb_voucher_order WHERE id IN (?);

-- name: rejected_with_ids
SELECT voucher_id, user_id, id FROM seckill_rejected_order WHERE id IN (?);

-- name: live_of_buyers
SELECT seckill_scope, user_id, id FROM tb_voucher_order FORCE INDEX (seckill_one_live_order)
WHERE user_id IN (?) AND seckill_scope IN (?) AND live = 1;

-- name: insert_orders
INSERT INTO tb_voucher_order (?) VALUES ?;

-- name: insert_rejections
INSERT INTO seckill_rejected_order (id, user_id, voucher_id, reason, quantity, subject, sku_number) VALUES ?;

-- name: request_rebuilds
UPDATE seckill_sale SET needs_rebuild = ? WHERE voucher_id IN (?);
