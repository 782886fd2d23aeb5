-- Who has had today's attempt. The mark is a keyed hash of day and player, so it outlives `/privacy delete` and
-- names nobody. Rows go when their day has ended.
CREATE TABLE daily_attempts (
    day TEXT NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (day, mark)
) WITHOUT ROWID;

-- The servers where a player has hunted. Their one daily result stands on the board of each.
CREATE TABLE hunters (
    guild_id INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (guild_id, player_id)
) WITHOUT ROWID;
CREATE INDEX hunters_by_player ON hunters (player_id);
