-- Running totals and streaks, so that no board reads history. bot/storage/migrate.py fills them from `results`.

-- bot/storage/tables/totals.py explains the columns.
CREATE TABLE totals (
    guild_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    period TEXT NOT NULL,
    player_id INTEGER NOT NULL,
    mode TEXT NOT NULL,
    name TEXT NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER NOT NULL,
    score INTEGER NOT NULL,
    highest INTEGER NOT NULL,
    lowest_win INTEGER,
    latest INTEGER NOT NULL,
    PRIMARY KEY (guild_id, game, period, player_id, mode)
) WITHOUT ROWID;
CREATE INDEX totals_by_player ON totals (player_id, period);

-- bot/storage/tables/streaks.py explains the columns.
CREATE TABLE streaks (
    player_id INTEGER PRIMARY KEY,
    length INTEGER NOT NULL,
    longest INTEGER NOT NULL,
    since TEXT NOT NULL,
    last_won TEXT NOT NULL,
    forgiven TEXT NOT NULL,
    stands_until TEXT NOT NULL
);

-- One day's hunt, and the games under way, are found without reading a player's others.
CREATE INDEX results_by_day ON results (daily, player_id) WHERE daily IS NOT NULL;
DROP INDEX saves_by_player;
CREATE UNIQUE INDEX saves_by_player ON saves (player_id, daily);
CREATE INDEX saves_under_way ON saves (player_id, daily, game) WHERE status = 'playing';
