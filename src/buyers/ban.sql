-- name: bans_in_lines
SELECT id, user_id, subject, create_time, create_time < NOW(3) - INTERVAL 2 SECOND FROM seckill_ban
WHERE in_lines = TRUE AND id > ? ORDER BY id LIMIT ?;

-- name: note_lines_left
-- A ban that has been made again meanwhile has another time.
UPDATE seckill_ban SET in_lines = FALSE WHERE (id, create_time) IN (?);
