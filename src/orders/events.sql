-- name: last_sequence
SELECT ? FROM seckill_0_position;

-- name: events_after
-- ?2 is the most events wanted, plus the most that one row holds. ?4 gives the details.
SELECT last_sequence, state, actor, orders, create_time, ?4 FROM ?3
WHERE last_sequence > ?1 AND last_sequence < (SELECT MIN(last_sequence) FROM ?3 WHERE last_sequence > ?1) + ?2
ORDER BY last_sequence;

-- name: details_of_orders
-- As in rows.sql, an order without a price of its own follows its sale.
SELECT o.id, o.user_id, o.quantity, o.subject, COALESCE(o.pay_value, v.pay_value), IF(f.voucher_id IS NULL, x.sku, f.sku),
       o.payment_id, o.pay_by
FROM tb_voucher_order o
LEFT JOIN tb_voucher v ON v.id = o.voucher_id LEFT JOIN seckill_sale x ON x.voucher_id = o.voucher_id
LEFT JOIN seckill_former_sku f ON f.voucher_id = o.voucher_id AND f.sku_number = o.sku_number AND o.pay_value IS NOT NULL
WHERE o.id IN (?1)
UNION ALL
SELECT r.id, r.user_id, r.quantity, r.subject, NULL, IF(f.voucher_id IS NULL, x.sku, f.sku), NULL, NULL
FROM seckill_rejected_order r
LEFT JOIN seckill_sale x ON x.voucher_id = r.voucher_id
LEFT JOIN seckill_former_sku f ON f.voucher_id = r.voucher_id AND f.sku_number = r.sku_number WHERE r.id IN (?1);

-- name: last_old_event
SELECT MAX(last_sequence) FROM (SELECT last_sequence, create_time FROM ?1 ORDER BY last_sequence LIMIT 1000) e
WHERE create_time < NOW() - INTERVAL ?2 SECOND AND (?3 IS NULL OR last_sequence <= ?3);

-- name: note_pruning
UPDATE seckill_0_position SET ?1 = GREATEST(?1, ?2);

-- name: delete_events
DELETE FROM ? WHERE last_sequence <= ?;

-- name: is_only_in_redis
SELECT only_in_redis FROM seckill_sale WHERE voucher_id = ?;
