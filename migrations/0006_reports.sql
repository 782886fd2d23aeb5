-- What /report reads. bot/storage/tables/reports.py explains the columns.

CREATE TABLE reported_games (
    save_id INTEGER PRIMARY KEY REFERENCES saves (id) ON DELETE CASCADE,
    guild_id INTEGER NOT NULL,
    map_name TEXT NOT NULL,
    player_id INTEGER NOT NULL,
    name TEXT NOT NULL
);
CREATE INDEX reported_games_by_map ON reported_games (guild_id, map_name);
CREATE INDEX reported_games_by_player ON reported_games (player_id);

CREATE TABLE reported_answers (
    save_id INTEGER NOT NULL REFERENCES reported_games (save_id) ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    question TEXT NOT NULL,
    given TEXT NOT NULL,
    correct INTEGER NOT NULL,
    PRIMARY KEY (save_id, turn)
);
CREATE INDEX reported_answers_by_player ON reported_answers (player_id);
