-- name: ban_rows_of
SELECT id FROM seckill_ban WHERE user_id = ?;

-- name: lock_orders_of
SELECT id FROM tb_voucher_order FORCE INDEX (seckill_one_live_order) WHERE user_id = ? FOR UPDATE;

-- name: ids_of_other_orders
SELECT r.id FROM seckill_rejected_order r JOIN tb_voucher_order o ON o.id = r.id AND o.user_id <> r.user_id WHERE r.user_id = ?;

-- name: rename_other_rejections
UPDATE seckill_rejected_order SET user_id = ?, subject = NULL WHERE user_id = ? AND COALESCE(subject, '') = CAST(? AS BINARY);

-- name: sales_to_rebuild_for
SELECT voucher_id FROM seckill_sale WHERE needs_rebuild IN (?, ?) AND NOT retired;

-- name: tickets_of_orders
SELECT voucher_id, ticket FROM tb_voucher_order WHERE user_id = ? AND COALESCE(subject, '') = CAST(? AS BINARY) AND ticket IS NOT NULL;
