-- Stories, seasons, moderation, reports and languages. The module of each table, in bot/storage/tables/, explains its
-- columns. bot/storage/migrate.py then fills `totals` and `streaks` from the results that are already stored.

-- Players

ALTER TABLE players ADD COLUMN map_open INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN party_id INTEGER;
ALTER TABLE players ADD COLUMN time_zone TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN discord_language TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN badges_checked INTEGER NOT NULL DEFAULT 0;

CREATE TABLE badges (
    player_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    earned_at INTEGER NOT NULL,
    PRIMARY KEY (player_id, key)
) WITHOUT ROWID;

-- Saves and maps

ALTER TABLE turns ADD COLUMN state_format INTEGER NOT NULL DEFAULT 1;
CREATE INDEX turns_to_undo ON turns (save_id, number) WHERE state_before IS NOT NULL;

-- One day's hunt, and the games under way, are found without reading a player's others.
DROP INDEX saves_by_player;
CREATE UNIQUE INDEX saves_by_player ON saves (player_id, daily);
CREATE INDEX saves_under_way ON saves (player_id, daily, game) WHERE status = 'playing';

CREATE TABLE files (
    owner_id INTEGER NOT NULL, -- a player, or a party's save
    world_hash TEXT NOT NULL REFERENCES worlds (hash) ON DELETE CASCADE,
    name TEXT NOT NULL,
    save_id INTEGER REFERENCES saves (id) ON DELETE CASCADE, -- set for a party's
    data TEXT NOT NULL, -- base64
    PRIMARY KEY (owner_id, world_hash, name)
);
CREATE INDEX files_by_world ON files (world_hash);
CREATE INDEX files_by_save ON files (save_id) WHERE save_id IS NOT NULL;

ALTER TABLE map_versions ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE map_versions ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE map_versions ADD COLUMN quota_bytes INTEGER NOT NULL DEFAULT 0;

-- Results and boards

-- Where its save is gone, a result says only whether it was ranked, which took the default map and no aid.
ALTER TABLE results ADD COLUMN map_name TEXT NOT NULL DEFAULT '';
ALTER TABLE results ADD COLUMN aided INTEGER NOT NULL DEFAULT 0;
DROP INDEX results_by_guild;
UPDATE results SET
    map_name = coalesce(
        (SELECT map_name FROM saves WHERE id = save_id),
        CASE WHEN ranked = 0 THEN '' WHEN game = 'explore' THEN 'moor' WHEN game = 'wumpus' THEN 'cavern'
            WHEN game = 'pvz' THEN 'town' ELSE 'campaign' END
    ),
    aided = CASE WHEN ranked = 1 OR EXISTS (
        SELECT 1 FROM saves WHERE id = save_id AND seeded = 0 AND cheated = 0 AND hinted_turn IS NULL
    ) THEN 0 ELSE 1 END;
CREATE INDEX results_by_guild ON results (guild_id, game, ended_at);
CREATE INDEX results_by_day ON results (daily, player_id) WHERE daily IS NOT NULL;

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

CREATE TABLE sanctions (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    subject TEXT NOT NULL,
    player_id INTEGER,
    name TEXT NOT NULL,
    save_id INTEGER
);
CREATE INDEX sanctions_by_guild ON sanctions (guild_id, save_id);
CREATE INDEX sanctions_by_player ON sanctions (player_id);

-- The daily hunt

-- Every hunt up to the day of this upgrade keeps its cave.
INSERT INTO installation (key, value)
SELECT 'one_cavern_until', day FROM (
    SELECT CAST(CURRENT_DATE AS TEXT) AS day UNION ALL SELECT day FROM daily_attempts
) AS days
WHERE EXISTS (SELECT 1 FROM installation WHERE key = 'daily_secret') ORDER BY day DESC LIMIT 1;

CREATE TABLE streaks (
    player_id INTEGER PRIMARY KEY,
    length INTEGER NOT NULL,
    longest INTEGER NOT NULL,
    since TEXT NOT NULL,
    last_won TEXT NOT NULL,
    forgiven TEXT NOT NULL,
    stands_until TEXT NOT NULL
);

CREATE TABLE reminders (
    player_id INTEGER PRIMARY KEY,
    due_at INTEGER NOT NULL,
    ignored INTEGER NOT NULL
);
CREATE INDEX reminders_by_time ON reminders (due_at);

ALTER TABLE daily_posts ADD COLUMN message_id INTEGER;
ALTER TABLE daily_posts ADD COLUMN stale INTEGER NOT NULL DEFAULT 0;
CREATE INDEX daily_posts_to_edit ON daily_posts (guild_id) WHERE stale = 1;

-- Parties

-- The label of a ballot, or of the last action, is now made from the state that it was chosen in.
ALTER TABLE party_members DROP COLUMN ballot_label;
ALTER TABLE parties ADD COLUMN previous_state TEXT;
ALTER TABLE parties ADD COLUMN language TEXT NOT NULL DEFAULT '';

ALTER TABLE parties ADD COLUMN lobby INTEGER NOT NULL DEFAULT 0;
ALTER TABLE parties ADD COLUMN started INTEGER NOT NULL DEFAULT 1;
ALTER TABLE parties ADD COLUMN round INTEGER NOT NULL DEFAULT 1;
ALTER TABLE parties ADD COLUMN rounds INTEGER NOT NULL DEFAULT 1;
ALTER TABLE parties ADD COLUMN next_id INTEGER;
ALTER TABLE parties ADD COLUMN announced INTEGER NOT NULL DEFAULT 0;
UPDATE parties SET announced = ended;
ALTER TABLE party_members ADD COLUMN points INTEGER NOT NULL DEFAULT 0;
ALTER TABLE party_members ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;

-- Reports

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
