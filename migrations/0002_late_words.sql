-- Each game now has its own state version, and words are made when they are shown, in the reader's language.

-- The version of state_before.
ALTER TABLE turns ADD COLUMN state_format INTEGER NOT NULL DEFAULT 1;

-- The label of a ballot, or of the last action, comes from the state that it was chosen in.
ALTER TABLE party_members DROP COLUMN ballot_label;
ALTER TABLE parties ADD COLUMN previous_state TEXT;
