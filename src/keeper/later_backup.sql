-- name: write_term
UPDATE ? SET ? = ? WHERE ? = ?;

-- name: keep_secret_of_draw
INSERT INTO seckill_draw (voucher_id, secret) VALUES (?1, ?2) ON DUPLICATE KEY UPDATE secret = ?2;
