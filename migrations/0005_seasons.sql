-- Profiles, seasons, moderation, reminders and game night.

-- bot/storage/tables/players.py explains these.
ALTER TABLE players ADD COLUMN map_open INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN party_id INTEGER;
ALTER TABLE players ADD COLUMN time_zone TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN badges_checked INTEGER NOT NULL DEFAULT 0;

-- Where its save is gone, a result says only whether it was ranked, which took the default map and no aid.
ALTER TABLE results ADD COLUMN map_name TEXT NOT NULL DEFAULT '';
ALTER TABLE results ADD COLUMN aided INTEGER NOT NULL DEFAULT 0;
UPDATE results SET
    map_name = coalesce(
        (SELECT map_name FROM saves WHERE id = save_id),
        CASE WHEN ranked = 0 THEN '' WHEN game = 'explore' THEN 'moor' WHEN game = 'wumpus' THEN 'cavern'
            WHEN game = 'pvz' THEN 'town' ELSE 'campaign' END
    ),
    aided = CASE WHEN ranked = 1 OR EXISTS (
        SELECT 1 FROM saves WHERE id = save_id AND seeded = 0 AND cheated = 0 AND hinted_turn IS NULL
    ) THEN 0 ELSE 1 END;
DROP INDEX results_by_guild;
CREATE INDEX results_by_guild ON results (guild_id, game, ended_at);

CREATE TABLE badges (
    player_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    earned_at INTEGER NOT NULL,
    PRIMARY KEY (player_id, key)
) WITHOUT ROWID;

-- bot/storage/tables/sanctions.py explains the columns.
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

-- bot/storage/tables/reminders.py explains the columns.
CREATE TABLE reminders (
    player_id INTEGER PRIMARY KEY,
    due_at INTEGER NOT NULL,
    ignored INTEGER NOT NULL
);
CREATE INDEX reminders_by_time ON reminders (due_at);

-- The post of `posted_on`, and whether a hunt has begun or ended since it was last drawn.
ALTER TABLE daily_posts ADD COLUMN message_id INTEGER;
ALTER TABLE daily_posts ADD COLUMN stale INTEGER NOT NULL DEFAULT 0;
CREATE INDEX daily_posts_to_edit ON daily_posts (guild_id) WHERE stale = 1;

-- Every daily hunt up to the day of this upgrade keeps its cave.
INSERT INTO installation (key, value)
SELECT 'one_cavern_until', max(day) FROM (
    SELECT CAST(CURRENT_DATE AS TEXT) AS day UNION ALL SELECT day FROM daily_attempts
) AS days
HAVING EXISTS (SELECT 1 FROM installation WHERE key = 'daily_secret');

-- bot/storage/tables/parties.py and party_cards.py explain these.
ALTER TABLE parties ADD COLUMN lobby INTEGER NOT NULL DEFAULT 0;
ALTER TABLE parties ADD COLUMN started INTEGER NOT NULL DEFAULT 1;
ALTER TABLE parties ADD COLUMN round INTEGER NOT NULL DEFAULT 1;
ALTER TABLE parties ADD COLUMN rounds INTEGER NOT NULL DEFAULT 1;
ALTER TABLE parties ADD COLUMN next_id INTEGER;
ALTER TABLE parties ADD COLUMN announced INTEGER NOT NULL DEFAULT 0;
UPDATE parties SET announced = ended;
ALTER TABLE party_members ADD COLUMN points INTEGER NOT NULL DEFAULT 0;
ALTER TABLE party_members ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;
