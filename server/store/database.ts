import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { codeOf, messageOf, Problem } from '../problem.ts';

export const DATABASE_FILE = 'stepwatch.db';

/** The fields of events that name a picture. Like the migration that uses it, it is never edited. */
const IS_PICTURE =
  "field.type = 'text' AND field.key IN ('picture', 'before', 'after', 'judgedPicture', 'reference')";

/** Entry N takes the data from format N to N + 1. A released entry is never edited. */
const MIGRATIONS = [
  `CREATE TABLE events (
     seq INTEGER PRIMARY KEY AUTOINCREMENT,
     at INTEGER NOT NULL,
     serial TEXT,
     run TEXT,
     body TEXT NOT NULL
   );
   CREATE INDEX events_by_run ON events (run, seq);
   CREATE INDEX events_by_phone ON events (serial, seq);
   CREATE TABLE runs (
     position INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     status TEXT NOT NULL,
     words TEXT NOT NULL,
     summary TEXT NOT NULL
   );
   CREATE TABLE phones (serial TEXT PRIMARY KEY, memory TEXT NOT NULL);
   CREATE TABLE graphs (id TEXT PRIMARY KEY, name TEXT NOT NULL, body TEXT NOT NULL, addedAt INTEGER NOT NULL);`,
  `CREATE TABLE graph_versions (
     name TEXT NOT NULL,
     version INTEGER NOT NULL,
     graph TEXT,
     note TEXT NOT NULL,
     at INTEGER NOT NULL,
     parent INTEGER,
     fromFile INTEGER NOT NULL,
     PRIMARY KEY (name, version)
   );
   CREATE INDEX versions_by_graph ON graph_versions (graph);
   INSERT INTO graph_versions
     SELECT name, row_number() OVER of_name, id, 'Read from a file', addedAt, nullif(row_number() OVER of_name - 1, 0), 1
     FROM graphs WINDOW of_name AS (PARTITION BY name ORDER BY rowid);
   CREATE TABLE ignored_screens (name TEXT NOT NULL, picture TEXT NOT NULL, PRIMARY KEY (name, picture));`,
  `CREATE TABLE results (run TEXT PRIMARY KEY, batch TEXT, startedAt INTEGER NOT NULL, body TEXT NOT NULL);
   CREATE INDEX results_by_batch ON results (batch, startedAt);
   CREATE TABLE suites (batch TEXT PRIMARY KEY, startedAt INTEGER NOT NULL, body TEXT NOT NULL);`,
  `CREATE INDEX events_by_type ON events (body ->> 'type', seq);
   CREATE INDEX events_of_no_run ON events (at) WHERE run IS NULL;
   CREATE INDEX runs_by_status ON runs (status);
   CREATE TABLE cursors (name TEXT PRIMARY KEY, seq INTEGER NOT NULL);
   CREATE TABLE run_pictures (picture TEXT, run TEXT, PRIMARY KEY (picture, run)) WITHOUT ROWID;
   CREATE INDEX pictures_by_run ON run_pictures (run);
   INSERT OR IGNORE INTO run_pictures
     SELECT field.atom, run FROM events, json_tree(body) AS field WHERE run NOT NULL AND ${IS_PICTURE};
   CREATE TRIGGER note_pictures AFTER INSERT ON events WHEN new.run NOT NULL BEGIN
     INSERT OR IGNORE INTO run_pictures SELECT field.atom, new.run FROM json_tree(new.body) AS field WHERE ${IS_PICTURE};
   END;`,
];

export const FORMAT_VERSION = MIGRATIONS.length;

export interface OpenDatabase {
  db: Database;
  close(): void;
}

export function openDatabase(folder: string): OpenDatabase {
  const opened: Database[] = [];
  const close = (): void => {
    for (const each of opened.toReversed()) each.close();
  };
  const open = (name: string): Database => {
    const db = new Sqlite(path.join(folder, name), { timeout: 0 });
    opened.push(db);
    return db;
  };
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // The system releases this lock however the process ends, so none is ever left behind.
    open('lock').exec('BEGIN EXCLUSIVE');
    const db = open(DATABASE_FILE);
    migrate(db, folder);
    return { db, close };
  } catch (error) {
    close();
    if (error instanceof Problem) throw error;
    const remedy = 'choose another folder with --data';
    throw codeOf(error) === 'SQLITE_BUSY'
      ? new Problem('conflict', `Another Stepwatch is using ${folder}`, `End it, or ${remedy}`)
      : new Problem(
          'unavailable',
          `The data in ${folder} cannot be opened (${messageOf(error)})`,
          `Repair it, or ${remedy}`,
        );
  }
}

/** Whether a monitor holds the folder's lock. */
export function isInUse(folder: string): boolean {
  if (!existsSync(path.join(folder, 'lock'))) return false;
  const lock = new Sqlite(path.join(folder, 'lock'), { readonly: true, timeout: 0 });
  try {
    lock.pragma('user_version');
    return false;
  } catch (error) {
    return codeOf(error) === 'SQLITE_BUSY';
  } finally {
    lock.close();
  }
}

export function peekAtDatabase(folder: string): OpenDatabase {
  const file = path.join(folder, DATABASE_FILE);
  if (!existsSync(file)) throw new Problem('not_found', `${folder} holds no runs`, 'Check --data');
  const db = new Sqlite(file, { readonly: true });
  if (versionOf(db, folder) < FORMAT_VERSION)
    throw new Problem(
      'conflict',
      `${folder} holds data of an earlier format`,
      'Start "stepwatch serve" on it once',
    );
  return { db, close: () => db.close() };
}

/** Throws if the folder holds data that this Stepwatch cannot open. */
export function checkDatabase(folder: string): void {
  const file = path.join(folder, DATABASE_FILE);
  if (!existsSync(file)) return;
  const db = new Sqlite(file, { readonly: true });
  try {
    versionOf(db, folder);
  } finally {
    db.close();
  }
}

function versionOf(db: Database, folder: string): number {
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version > FORMAT_VERSION) {
    throw new Problem(
      'conflict',
      `${folder} holds data of format ${version}, and this Stepwatch reads up to ${FORMAT_VERSION}`,
      'Upgrade Stepwatch',
    );
  }
  return version;
}

function migrate(db: Database, folder: string): void {
  const version = versionOf(db, folder);
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = NORMAL');
  db.pragma('secure_delete = ON');
  if (version === FORMAT_VERSION) return;
  db.transaction(() => {
    for (const migration of MIGRATIONS.slice(version)) db.exec(migration);
    db.pragma(`user_version = ${FORMAT_VERSION}`);
  })();
}
