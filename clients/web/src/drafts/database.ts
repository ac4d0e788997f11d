/** Drafts in IndexedDB. Texts are apart from their summaries, so that a list reads none of them. */

import { count } from "../format";
import { ROOT } from "../storage";
import type { DraftSummary } from "./draft";

/** Past either, a draft is refused. None is ever removed to make room. */
const MOST_DRAFTS = 500;
const MOST_CHARACTERS = 250e6;

const TABLES = ["summaries", "texts"];

let connection: Promise<IDBDatabase> | undefined;

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect(): Promise<IDBDatabase> {
  const request = indexedDB.open(`drench drafts for ${ROOT.pathname}`, 1);
  request.onupgradeneeded = () => {
    for (const table of TABLES) request.result.createObjectStore(table);
  };
  const database = await resultOf(request);
  database.onclose = database.onversionchange = () => {
    database.close();
    connection = undefined;
  };
  return database;
}

/** Resolves once the transaction is committed, since a lack of room shows only then. */
async function transact<T>(
  mode: IDBTransactionMode,
  work: (summaries: IDBObjectStore, texts: IDBObjectStore) => Promise<T>,
): Promise<T> {
  connection ??= connect();
  const database = await connection.catch((error: unknown) => {
    connection = undefined;
    throw error;
  });
  const transaction = database.transaction(TABLES, mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([
    work(transaction.objectStore("summaries"), transaction.objectStore("texts")),
    committed,
  ]);
  return result;
}

export function listStored(): Promise<DraftSummary[]> {
  return transact("readonly", (summaries) => resultOf(summaries.getAll()));
}

export function readStored(id: string): Promise<string | undefined> {
  return transact("readonly", (_, texts) => resultOf(texts.get(id)));
}

export function writeStored(summary: DraftSummary, text: string): Promise<void> {
  return transact("readwrite", async (summaries, texts) => {
    const others = (await resultOf<DraftSummary[]>(summaries.getAll())).filter(({ id }) => id !== summary.id);
    if (others.length >= MOST_DRAFTS) throw new Error(`There are ${MOST_DRAFTS} drafts, which is the limit.`);
    if (others.reduce((sum, { length }) => sum + length, text.length) > MOST_CHARACTERS)
      throw new Error(`The drafts would pass the limit of ${count(MOST_CHARACTERS)} characters.`);
    texts.put(text, summary.id);
    summaries.put(summary, summary.id);
  });
}

/** With `onlyText`, a draft that has another text stays. */
export function removeStored(id: string, onlyText?: string): Promise<void> {
  return transact("readwrite", async (summaries, texts) => {
    if (onlyText !== undefined && (await resultOf(texts.get(id))) !== onlyText) return;
    texts.delete(id);
    summaries.delete(id);
  });
}
