-- name: insert_draw
INSERT INTO seckill_draw (voucher_id, secret) VALUES (?, ?) ON DUPLICATE KEY UPDATE secret = secret;

-- name: draw_has_closed
SELECT 1 FROM seckill_draw WHERE voucher_id = ? AND manifest_hash IS NOT NULL;

-- name: mark_rehearsal
UPDATE seckill_sale SET drill = ?, demo = ? WHERE voucher_id = ?;
