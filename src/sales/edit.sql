-- name: insert_draw
INSERT INTO seckill_draw (voucher_id, secret) VALUES (?, ?) ON DUPLICATE KEY UPDATE secret = secret;

-- name: draw_has_closed
SELECT 1 FROM seckill_draw WHERE voucher_id = ? AND manifest_hash IS NOT NULL;

-- name: has_orders
SELECT EXISTS (SELECT 1 FROM tb_voucher_order WHERE voucher_id = ?1)
    OR EXISTS (SELECT 1 FROM seckill_rejected_order WHERE voucher_id = ?1)
    OR EXISTS (SELECT 1 FROM seckill_set_aside_order WHERE voucher_id = ?1)
    OR EXISTS (SELECT 1 FROM seckill_line WHERE voucher_id = ?1);

-- name: mark_rehearsal
UPDATE seckill_sale SET drill = ?, demo = ? WHERE voucher_id = ?;
