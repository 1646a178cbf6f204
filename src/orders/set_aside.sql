-- name: set_aside
INSERT INTO seckill_set_aside_order (id, voucher_id, units, claim, cause) VALUES (?1, ?2, ?3, ?4, ?5)
ON DUPLICATE KEY UPDATE cause = ?5;

-- name: still_aside
-- A redelivery may have stored or rejected the order meanwhile.
NOT EXISTS (SELECT 1 FROM tb_voucher_order o WHERE o.id = a.id)
AND NOT EXISTS (SELECT 1 FROM seckill_rejected_order r WHERE r.id = a.id);

-- name: select_set_aside
SELECT claim, cause, create_time FROM seckill_set_aside_order a
WHERE ?1 AND (?2 IS NULL OR voucher_id = ?2) AND id > ?3 ORDER BY id LIMIT ?4;

-- name: count_set_aside
SELECT COUNT(*) FROM seckill_set_aside_order a WHERE ?;

-- name: sum_set_aside
SELECT voucher_id, SUM(units) FROM seckill_set_aside_order a WHERE ? GROUP BY voucher_id;

-- name: forget_set_aside
DELETE a FROM seckill_set_aside_order a WHERE NOT (?);
