-- Keeps progress that the second format threw away, and lets go of data that it kept for no reason.
-- The module of each table, in bot/storage/tables/, explains its columns.

-- Undo and rewind

-- A party keeps the state before every turn, so a flag now says which turns Undo passes over.
ALTER TABLE turns ADD COLUMN undone INTEGER NOT NULL DEFAULT 0;

-- A game that was quit keeps one turn for Undo.
UPDATE turns SET state_before = NULL
WHERE state_before IS NOT NULL AND save_id IN (SELECT id FROM saves WHERE status = 'quit') AND number < (
    SELECT max(number) FROM turns AS later WHERE later.save_id = turns.save_id AND later.state_before IS NOT NULL
);

-- Stories

-- No story says whether its player won.
UPDATE saves SET status = 'ended' WHERE game = 'story' AND (status = 'won' OR status = 'closed' AND party_id IS NULL);
UPDATE results SET outcome = 'ended' WHERE game = 'story' AND outcome IN ('won', 'closed');
UPDATE totals SET won = 0, lowest_win = NULL WHERE game = 'story';

ALTER TABLE map_versions ADD COLUMN blurb TEXT NOT NULL DEFAULT '';
ALTER TABLE map_versions ADD COLUMN source TEXT NOT NULL DEFAULT '';

ALTER TABLE players ADD COLUMN things_on INTEGER NOT NULL DEFAULT 0;
ALTER TABLE parties ADD COLUMN things_on INTEGER NOT NULL DEFAULT 0;

-- A removed story counts toward its server's quota while a game still needs it.
CREATE INDEX saves_by_map_guild ON saves (map_guild_id, world_hash) WHERE map_guild_id IS NOT NULL;

-- Parties

-- A party can move to another channel, and its old card must then be edited in the channel that it is in.
ALTER TABLE parties ADD COLUMN card_channel_id INTEGER;
UPDATE parties SET card_channel_id = channel_id;
ALTER TABLE parties ADD COLUMN parent_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE parties ADD COLUMN posted INTEGER NOT NULL DEFAULT 0;
UPDATE parties SET announced = 1 WHERE ended = 1 AND mode <> 'race';
CREATE TABLE party_notes (
    party_id INTEGER NOT NULL REFERENCES parties (id) ON DELETE CASCADE,
    id INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (party_id, id)
) WITHOUT ROWID;
CREATE INDEX party_notes_by_player ON party_notes (player_id);
ALTER TABLE party_members ADD COLUMN requests TEXT NOT NULL DEFAULT '';

-- Who has seen an open race's map outside the race. The mark is a keyed hash of the player's id, so it outlives
-- `/privacy delete` and names nobody.
CREATE TABLE race_marks (
    party_id INTEGER NOT NULL REFERENCES parties (id) ON DELETE CASCADE,
    mark TEXT NOT NULL,
    PRIMARY KEY (party_id, mark)
) WITHOUT ROWID;
CREATE INDEX open_races ON parties (id) WHERE mode = 'race' AND ended = 0;
ALTER TABLE parties DROP COLUMN scouted;

-- Reports

ALTER TABLE reported_answers ADD COLUMN question_id TEXT NOT NULL DEFAULT '';
-- A party is told of the report on its opening card, so only one that is still there goes into it.
INSERT INTO reported_games (save_id, guild_id, map_name, player_id, name)
SELECT saves.id, parties.guild_id, saves.map_name, saves.id, '' FROM parties JOIN saves ON saves.id = parties.id
WHERE parties.mode <> 'race' AND parties.ended = 0 AND saves.turn = 0
    AND (saves.game = 'quest' OR (saves.game = 'story' AND saves.map_guild_id IS NOT NULL));

-- Reminders

ALTER TABLE reminders ADD COLUMN retry_at INTEGER NOT NULL DEFAULT 0;
-- They were all due on the hour, which is more than Discord takes at once.
UPDATE reminders SET due_at = due_at + player_id % 3600;

-- Servers

-- When a server that has only the bot's commands last used one. Those that have no row yet get one, so that they expire.
ALTER TABLE guilds ADD COLUMN used_at INTEGER;
INSERT INTO guilds (id) SELECT guild_id FROM (
    SELECT guild_id FROM results UNION SELECT guild_id FROM hunters UNION SELECT guild_id FROM reported_games
    UNION SELECT guild_id FROM parties UNION SELECT guild_id FROM maps UNION SELECT guild_id FROM daily_posts
) AS seen WHERE guild_id > 0 ON CONFLICT DO NOTHING;

-- Restores

-- What people have deleted lately, so that a restore can delete it again. A row names nobody.
CREATE TABLE deletions (
    id INTEGER PRIMARY KEY,
    save_id INTEGER,
    hash_key TEXT,
    player_hash TEXT,
    replayed_games TEXT NOT NULL,
    quoting_games TEXT NOT NULL
);

-- The daily siege

-- A player now has one daily save for each game.
DROP INDEX saves_by_player;
CREATE UNIQUE INDEX saves_by_player ON saves (player_id, daily, game);
