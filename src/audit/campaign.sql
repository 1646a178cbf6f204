-- name: live_units_of_campaign
SELECT SUM(quantity - refunded_quantity) FROM seckill_sale x JOIN tb_voucher_order o ON o.voucher_id = x.voucher_id
WHERE x.campaign = ? AND o.status NOT IN (4, 6);

-- name: buyers_over_limit
-- ?2 is the campaign's limit, and ?3 a sale in which they hold an order.
SELECT user_id FROM seckill_sale x JOIN tb_voucher_order o ON o.voucher_id = x.voucher_id
WHERE x.campaign = ?1 AND o.status NOT IN (4, 6) GROUP BY user_id
HAVING MAX(o.voucher_id = ?3) AND (COUNT(*) > IF(?2 IS NULL, 1, COUNT(DISTINCT o.voucher_id)) OR SUM(quantity - refunded_quantity) > ?2)
LIMIT ?4;
