// The browser's IndexedDB. It may be refused, be closed at any time, or never answer.

/** Version 1 was another database, which migration.js empties. A new name can't be blocked by its tabs. */
const NAME = "puzzlepipe-documents";
/** Raise it, and convert the records, whenever a stored value changes its meaning. */
const VERSION = 2;

const OPEN_TIMEOUT_MS = 3000;

/** @type {IDBDatabase | undefined} */
let connection;
/** @type {Promise<IDBDatabase> | undefined} */
let connecting;

/**
 * @param {string} name
 * @param {number} version
 * @param {(request: IDBOpenDBRequest) => void} create Called if there is no such database.
 * @returns {Promise<IDBDatabase>}
 */
export function openDatabase(name, version, create) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => create(request);
    request.onsuccess = () => {
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
    request.onerror = (event) => {
      // Firefox would also raise it as an error of the page.
      event.preventDefault();
      reject(request.error);
    };
    setTimeout(() => reject(new Error("The browser's storage does not answer.")), OPEN_TIMEOUT_MS);
  });
}

/** @param {IDBOpenDBRequest} request */
function createTables({ result: database }) {
  const documents = database.createObjectStore("documents", { keyPath: ["id", "revision"] });
  // The keys of this index are all that the list of recent work needs, so the list reads no record.
  documents.createIndex("summary", ["changed", "kind", "title"]);
  database.createObjectStore("results", { keyPath: "key" });
}

/**
 * Makes the requests of `work` in one transaction, and waits for its end.
 * @template Result
 * @param {IDBDatabase} database
 * @param {string} table
 * @param {IDBTransactionMode} mode
 * @param {(table: IDBObjectStore) => Result} work
 * @returns {Promise<Result>}
 */
export function transactOn(database, table, mode, work) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(table, mode);
    const result = work(transaction.objectStore(table));
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error);
    // The browser then finishes it even if the page is closed at once.
    if (mode === "readwrite") transaction.commit();
  });
}

/**
 * Runs a transaction in the app's own database. iOS closes the database whenever the user switches to the
 * game, so a
 * failure is followed by one more try on a new connection.
 * @template Result
 * @param {"documents" | "results"} table
 * @param {IDBTransactionMode} mode
 * @param {(table: IDBObjectStore) => Result} work
 * @returns {Promise<Result>}
 */
export async function transact(table, mode, work) {
  try {
    if (connection) return await transactOn(connection, table, mode, work);
  } catch {
    connection?.close();
    connection = undefined;
  }
  connecting ??= openDatabase(NAME, VERSION, createTables).finally(() => (connecting = undefined));
  connection = await connecting;
  return transactOn(connection, table, mode, work);
}
