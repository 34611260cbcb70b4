-- One observer's file. docs/data.md describes it for readers.
-- The store fills in the paradigm's own columns, and adds triggers that refuse every UPDATE
-- and DELETE. Dates are UTC.

CREATE TABLE observer (
  id TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('real', 'pilot', 'simulated')),
  protocol TEXT NOT NULL,
  paradigm TEXT NOT NULL,
  seed INTEGER NOT NULL
);

-- One start of the program. A session that is interrupted and resumed has several.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  session INTEGER NOT NULL,
  take INTEGER NOT NULL,          -- 1, and one more for each time that the session was voided
  program_version TEXT NOT NULL,
  protocol_text TEXT NOT NULL,
  rig_text TEXT NOT NULL,
  rig TEXT NOT NULL,              -- JSON: geometry, refresh, and the cd/m2 of each gray code
  gamma TEXT NOT NULL CHECK (gamma IN ('measured', 'assumed')),
  changes TEXT,                   -- how the protocol and rig differ from the previous run's
  change_reason TEXT,
  background REAL NOT NULL,       -- cd/m2, as shown
  ceiling REAL NOT NULL,          -- the greatest contrast that the rig could show
  geometry TEXT NOT NULL,         -- JSON: as drawn; a pilot's window can be smaller than the rig
  refresh_hz REAL NOT NULL,       -- measured in a real run, and otherwise the rig's
  refresh_sd_ms REAL,             -- NULL where the rate was not measured
  flip_method TEXT NOT NULL,
  key_method TEXT,                -- X server, evdev
  priority TEXT,                  -- of a real run, and whether its memory was locked
  tracker TEXT,
  sound TEXT,                     -- SDL's driver and buffer, where the protocol has tones
  ramp TEXT,                      -- JSON: the video card's red, green and blue at 17 even steps
  driver TEXT,                    -- of OpenGL
  model TEXT,                     -- a simulation's model, then its parameters as YAML
  started_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
);

-- The files that protocols name, such as images and tables of conditions, each once.
CREATE TABLE files (
  hash TEXT PRIMARY KEY,          -- from the SHA-1 of its bytes
  bytes BLOB NOT NULL
);

CREATE TABLE attachments (
  run INTEGER NOT NULL REFERENCES runs,
  name TEXT NOT NULL,             -- as the protocol gives it
  hash TEXT NOT NULL REFERENCES files,
  PRIMARY KEY (run, name)
);

-- A run that was killed has neither 'completed' nor 'aborted'.
CREATE TABLE events (
  run INTEGER NOT NULL REFERENCES runs,
  kind TEXT NOT NULL,             -- paused, resumed, completed, aborted, warning, drift check (failed),
                                  -- note, backup (of)
  detail TEXT NOT NULL,
  at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
);

CREATE TABLE attempts (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
  session INTEGER NOT NULL,
  take INTEGER NOT NULL,
  block INTEGER NOT NULL,
  slot INTEGER NOT NULL,          -- position in the block as first shuffled
  attempt INTEGER NOT NULL,
  block_name TEXT NOT NULL,
  status TEXT NOT NULL,           -- answered, or else why it was offered again
  trial INTEGER UNIQUE,           -- counts the answered attempts, voided ones too
  correct INTEGER,                -- NULL where no answer is right or wrong
  taken_as_correct INTEGER,       -- what feedback and staircases went by, even there
  rt REAL,                        -- seconds from the flip at which answers began to count; NULL where
                                  -- the wait ran out
  timing_ok INTEGER,              -- NULL where the display was not verified
  dropped_frames INTEGER NOT NULL,
  staircase TEXT,
  staircase_level REAL,           -- on the staircase's scale
  staircase_value REAL,           -- in the unit of the setting that it drives
  is_catch INTEGER,
  first_flip REAL NOT NULL,       -- seconds on the computer's monotonic clock
  UNIQUE (session, take, block, slot, attempt)
);
CREATE UNIQUE INDEX answered_once ON attempts (session, take, block, slot) WHERE trial IS NOT NULL;

CREATE TABLE attempt_values (attempt_id INTEGER PRIMARY KEY REFERENCES attempts, @columns);

CREATE TABLE presentations (
  attempt_id INTEGER PRIMARY KEY REFERENCES attempts,
  plan TEXT NOT NULL,             -- JSON: the whole trial
  flips TEXT NOT NULL,            -- JSON: microseconds from the first flip
  onsets TEXT NOT NULL,           -- JSON: for each epoch that began, its index in flips. A wait that
                                  -- was skipped has the same as what followed it
  controls TEXT NOT NULL          -- JSON: at the first flip and each change, [index in flips, 1 if
                                  -- drawn as after an error, dial position from 0], with the
                                  -- pointer's x and y in degrees while it shows
);

CREATE TABLE keys (
  attempt_id INTEGER NOT NULL REFERENCES attempts,
  time REAL NOT NULL,             -- seconds from the attempt's first flip
  clock TEXT NOT NULL,            -- 'event' if the input event gave the time, 'poll' if the frame loop did
  key TEXT NOT NULL,              -- by position, or 'mouse-left'
  symbol INTEGER NOT NULL,        -- what the layout made of it: Unicode, or an SDL keycode
  down INTEGER NOT NULL
);

-- As the tracker gave them, from an attempt's first flip to its last.
CREATE TABLE gaze_samples (
  attempt_id INTEGER PRIMARY KEY REFERENCES attempts,
  drift_x REAL NOT NULL,          -- degrees: where it put the cross at the last drift check
  drift_y REAL NOT NULL,
  samples TEXT NOT NULL           -- JSON: [microseconds from the first flip, x, y], in hundredths of
                                  -- a degree; only the time where the eye was not seen
);

-- The posterior after each answer or, for an up-down rule, the mean and SD of its reversals.
CREATE TABLE staircase_states (
  attempt_id INTEGER NOT NULL REFERENCES attempts,
  parameter TEXT NOT NULL,
  mean REAL NOT NULL,
  sd REAL NOT NULL,
  mode REAL
);

-- The observer's own contrast. The last row holds.
CREATE TABLE decisions (
  id INTEGER PRIMARY KEY,
  decided_by TEXT NOT NULL,       -- screening, experimenter, option
  level REAL,                     -- NULL: not eligible
  proposal REAL,                  -- NULL: found not eligible or, with no curves, not screened yet
  curves TEXT,                    -- JSON: what the proposal was made from
  after_attempt INTEGER NOT NULL,
  at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
);

CREATE TABLE voids (
  session INTEGER NOT NULL,
  take INTEGER NOT NULL,
  reason TEXT NOT NULL,
  at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
  PRIMARY KEY (session, take)
);

CREATE VIEW standing_attempts AS
SELECT * FROM attempts AS a
WHERE NOT EXISTS (SELECT 1 FROM voids WHERE voids.session = a.session AND voids.take = a.take);

CREATE VIEW trials AS
SELECT (SELECT id FROM observer) AS observer, a.session AS session, block, block_name, trial,
       correct, rt, timing_ok, @values, dropped_frames,
       staircase, staircase_level, staircase_value, is_catch,
       (SELECT kind FROM observer) AS kind, gamma, run
FROM standing_attempts AS a
JOIN attempt_values AS v ON attempt_id = a.id
JOIN runs ON runs.id = a.run
WHERE trial IS NOT NULL
ORDER BY trial;

CREATE VIEW flips AS
SELECT attempt_id, flip.key AS frame, flip.value / 1e6 AS time
FROM presentations, json_each(presentations.flips) AS flip;

CREATE VIEW controls AS
SELECT attempt_id, json_extract(change.value, '$[0]') AS frame,
       json_extract(change.value, '$[2]') AS dial,
       json_extract(change.value, '$[3]') AS pointer_x,
       json_extract(change.value, '$[4]') AS pointer_y
FROM presentations, json_each(presentations.controls) AS change;

CREATE VIEW gaze AS
SELECT attempt_id, json_extract(sample.value, '$[0]') / 1e6 AS time,
       json_extract(sample.value, '$[1]') / 100.0 - drift_x AS x,
       json_extract(sample.value, '$[2]') / 100.0 - drift_y AS y
FROM gaze_samples, json_each(gaze_samples.samples) AS sample;
