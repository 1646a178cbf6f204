-- name: select_image
SELECT ? FROM ? WHERE ?;

-- name: insert_event_row
-- The last two arguments add a column and its value, or nothing.
INSERT INTO ?1 (last_sequence, state, actor, orders, create_time ?8) SELECT ?2 - ?3, ?4, ?5, ?6, COALESCE(?7, NOW(3)) ?9
FROM seckill_0_position;
