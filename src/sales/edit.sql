-- name: draw_has_closed
SELECT 1 FROM seckill_draw WHERE voucher_id = ? AND manifest_hash IS NOT NULL;
