-- name: columns_of_order
o.id, o.voucher_id, o.user_id, o.status, o.expired, o.payment_id, o.pay_type, o.create_time, o.pay_by, o.pay_time,
o.use_time, o.refund_time, o.end_time, o.paid_by, o.ended_by, o.quantity, o.subject, o.pay_method, o.checkout_until,
o.first_pay_by, o.redeemed_quantity, o.refunded_quantity, o.refunded_value, o.later_changes, o.buy_request, o.pay_request,
o.cancel_request;

-- name: lock_orders
-- A join would lock the sales too.
SELECT ?, o.pay_value, o.sku_number, NOW(3) FROM tb_voucher_order o FORCE INDEX (PRIMARY) WHERE o.id IN (?) FOR UPDATE;

-- name: select_orders
-- The arguments are columns of the order, an index hint, and what follows WHERE. The Java app stores no price, and until
-- the sale's next edit such an order follows the sale.
SELECT ?, COALESCE(o.pay_value, v.pay_value), IF(f.voucher_id IS NULL, x.sku, f.sku), x.called_off
FROM tb_voucher_order o ? LEFT JOIN tb_voucher v ON v.id = o.voucher_id LEFT JOIN seckill_sale x ON x.voucher_id = o.voucher_id
LEFT JOIN seckill_former_sku f ON f.voucher_id = o.voucher_id AND f.sku_number = o.sku_number AND o.pay_value IS NOT NULL
WHERE ?;

-- name: select_rejected_orders
SELECT o.id, o.voucher_id, o.user_id, o.create_time, o.quantity, o.subject, IF(f.voucher_id IS NULL, x.sku, f.sku)
FROM seckill_rejected_order o LEFT JOIN seckill_sale x ON x.voucher_id = o.voucher_id
LEFT JOIN seckill_former_sku f ON f.voucher_id = o.voucher_id AND f.sku_number = o.sku_number WHERE ?;

-- name: page_of_orders
o.id BETWEEN ?1 AND ?2 AND (?3 IS NULL OR o.voucher_id = ?3) AND (?4 IS NULL OR o.user_id = ?4) AND ?7 AND ?8
ORDER BY o.id ?5 LIMIT ?6;

-- name: further_conditions
(?1 IS NULL OR COALESCE(o.subject, '') = CAST(?1 AS BINARY)) AND (?2 IS NULL OR IF(f.voucher_id IS NULL, x.sku, f.sku) = ?2)
AND (?3 IS NULL OR o.create_time >= ?3) AND (?4 IS NULL OR o.create_time < ?4) AND (?5 IS NULL OR x.campaign = ?5) AND ?6;

-- name: won_between
-- The last two arguments are the lowest ids of the first two.
IF(o.id & ?3, (?1 IS NULL OR o.id >= ?4) AND (?2 IS NULL OR o.id < ?5),
              (?1 IS NULL OR o.create_time >= ?1) AND (?2 IS NULL OR o.create_time < ?2));

-- name: paid_between
(?1 IS NULL OR o.pay_time >= ?1) AND (?2 IS NULL OR o.pay_time < ?2);

-- name: order_of_payment
SELECT order_id FROM seckill_payment WHERE payment_id = CAST(? AS BINARY);

-- name: sales_with_sku
SELECT voucher_id FROM seckill_sale WHERE sku = ?1 UNION SELECT voucher_id FROM seckill_former_sku WHERE sku = ?1;

-- name: sales_in_campaign
SELECT voucher_id FROM seckill_sale WHERE campaign = ?;

-- name: former_sku
SELECT sku FROM seckill_former_sku WHERE voucher_id = ? AND sku_number = ?;
