-- name: insert_draw
INSERT INTO seckill_draw (voucher_id, secret) VALUES (?, ?) ON DUPLICATE KEY UPDATE secret = secret;
