-- name: select_image
SELECT ? FROM ? WHERE ?;

-- name: insert_event_row
INSERT INTO ? (last_sequence, state, actor, orders, create_time) SELECT ? - ?, ?, ?, ?, COALESCE(?, NOW(3)) FROM seckill_0_position;
