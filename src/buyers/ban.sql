-- name: bans_in_lines
SELECT id, user_id, subject, doubts FROM seckill_ban WHERE in_lines = TRUE AND id > ? ORDER BY id LIMIT ?;

-- name: note_lines_left
UPDATE seckill_ban SET in_lines = FALSE WHERE (id, doubts) IN (?);
