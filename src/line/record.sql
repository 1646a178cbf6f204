-- name: known_pieces
SELECT piece FROM seckill_line WHERE voucher_id = ? AND piece IN (?);

-- name: insert_pieces
INSERT INTO seckill_line (voucher_id, piece, size, changes) VALUES ?;

-- name: count_changes
UPDATE seckill_sale SET line_changes = ?, line_changes_ahead = ?, needs_rebuild = ? WHERE voucher_id = ?;

-- name: any_loss
SELECT 1 FROM seckill_loss LIMIT 1;

-- name: sum_of_pieces
SELECT SUM(size) FROM seckill_line WHERE voucher_id = ?;

-- name: pieces_after
SELECT id, changes FROM seckill_line FORCE INDEX (by_sale) WHERE voucher_id = ? AND id > ? ORDER BY id LIMIT 200;

-- name: wins_after
SELECT id, ticket FROM tb_voucher_order FORCE INDEX (seckill_by_sale) WHERE voucher_id = ? AND id > ? ORDER BY id LIMIT 5000;
