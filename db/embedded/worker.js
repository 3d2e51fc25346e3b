import { fsyncSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

// Runs Postgres off the main thread, so that a long query does not stall the web server. Plain JavaScript, so that
// the tests and the bundled CLI load this same file. It takes bytes of the wire protocol, "settle" or "close". It
// sends bytes, "ready", "full" when the disk refuses a write, and { panic } as its last words.

if (!parentPort) throw new Error("The embedded database runs only as a worker thread.");
const port = parentPort;
const folder = String(workerData);

/** Windows cannot sync a folder, and Postgres does without it there too. */
const SYNCS_FOLDERS = process.platform !== "win32";

/**
 * @typedef {{ nfd: number, node: { isFolder: boolean } }} Stream
 * @typedef {object} NodeFiles Emscripten's bridge to Node's files, which PGlite's types leave out.
 * @property {{ fsync?: (stream: Stream) => number, close: (stream: Stream) => void }} stream_ops
 * @property {(work: () => void) => void} tryFSOperation
 * @property {(error: NodeJS.ErrnoException) => number} convertNodeCode
 */

/** While this is set, a file's sync is put off until it is closed, or `syncingOnce` ends. @type {Set<number> | null} */
let unsynced = null;

/** @param {() => Promise<void>} work */
async function syncingOnce(work) {
  /** @type {Set<number>} */
  const owed = new Set();
  unsynced = owed;
  await work();
  unsynced = null;
  for (const descriptor of owed) fsyncSync(descriptor);
}

/** Emscripten answers `fsync` with success and does nothing. @param {object} module */
function watchDisk(module) {
  const files = /** @type {{ NODEFS: NodeFiles }} */ (module).NODEFS;
  files.stream_ops.fsync = ({ nfd, node }) => {
    if (node.isFolder && !SYNCS_FOLDERS) return 0;
    if (unsynced) unsynced.add(nfd);
    else files.tryFSOperation(() => fsyncSync(nfd));
    return 0;
  };
  const { close } = files.stream_ops;
  files.stream_ops.close = (stream) => {
    if (unsynced?.delete(stream.nfd)) files.tryFSOperation(() => fsyncSync(stream.nfd));
    close(stream);
  };
  const { convertNodeCode } = files;
  files.convertNodeCode = (error) => {
    if (error.code === "ENOSPC" || error.code === "EDQUOT") port.postMessage("full");
    return convertNodeCode(error);
  };
}

let lastWords = "it aborted";

/** PGlite takes Postgres's abort for an ordinary error, and runs the dead backend for ever. So the thread ends here. */
function die() {
  port.postMessage({ panic: lastWords });
  process.exit(1);
}

const postgres = await PGlite.create(folder, {
  // -F turns syncing off. The default method, fdatasync, does not reach the file system's bridge.
  startParams: [
    ...PGlite.defaultStartParams.filter((each) => each !== "-F"),
    "-c",
    "wal_sync_method=fsync",
    "-c",
    "shared_buffers=128MB",
    // For stepped.ts. Each is given room for this many locks, which at the defaults is 20 MB in all.
    "-c",
    "max_prepared_transactions=250",
    "-c",
    "max_locks_per_transaction=48",
    "-c",
    "max_pred_locks_per_transaction=10",
  ],
  onStderr(line) {
    const [, level, text = ""] = /^[^[]*\[\d+\] (PANIC|FATAL): +(.*)/.exec(line) ?? [];
    if (level) lastWords = text;
    if (level === "FATAL") die();
    return false;
  },
  extensions: {
    disk: {
      name: "disk",
      setup: (_postgres, /** @type {{ preRun: unknown[] }} */ options) =>
        Promise.resolve({ emscriptenOpts: { ...options, preRun: [...options.preRun, watchDisk], onAbort: die } }),
    },
  },
});

/** Commits the steps of a transaction if its last one is prepared, and else rolls them back. See stepped.ts. */
async function settle() {
  /** @type {{ rows: { gid: string }[] }} */
  const { rows } = await postgres.query("select gid from pg_prepared_xacts order by gid = 'last'");
  const whole = rows.at(-1)?.gid === "last";
  // Everyone waits meanwhile. The steps' commits can share a sync, since they are made again while the last is prepared.
  await syncingOnce(async () => {
    for (const { gid } of whole ? rows.slice(0, -1) : rows)
      await postgres.exec(`${whole ? "commit" : "rollback"} prepared '${gid}'`);
  });
  if (whole) await postgres.exec("commit prepared 'last'");
}

await settle();
let settling = false;

/** The ReadyForQuery message that says that no transaction is under way. */
const IDLE = Buffer.from("Z\0\0\0\x05I");

/** @type {Uint8Array[]} */
let chunks = [];
let buffered = 0;
let needed = 0;

/** Postgres must be handed whole messages: it cannot wait for the rest of one. @param {Uint8Array} chunk */
async function receive(chunk) {
  chunks.push(chunk);
  buffered += chunk.length;
  if (buffered < needed) return;

  let rest = Buffer.concat(chunks);
  /** @type {Uint8Array[]} */
  const replies = [];
  for (needed = nextSize(rest); rest.length >= needed; needed = nextSize(rest)) {
    await postgres.execProtocolRawStream(rest.subarray(0, needed), {
      onRawData: (data) => replies.push(new Uint8Array(data)),
    });
    rest = rest.subarray(needed);
  }
  chunks = [rest];
  buffered = rest.length;
  const reply = Buffer.concat(replies);
  if (settling && reply.subarray(-IDLE.length).equals(IDLE)) {
    settling = false;
    await settle();
  }
  if (reply.length > 0) port.postMessage(reply);
}

/** A message is a type byte and a length. The start-up message has no type, so it begins with 0. @param {Buffer} bytes */
function nextSize(bytes) {
  if (bytes.length < 5) return 5;
  return bytes[0] === 0 ? bytes.readUInt32BE(0) : 1 + bytes.readUInt32BE(1);
}

async function close() {
  await postgres.close();
  process.exit(0);
}

let queue = Promise.resolve();
port.on("message", (/** @type {unknown} */ message) => {
  queue = queue.then(async () => {
    if (message instanceof Uint8Array) await receive(message);
    else if (message === "settle") settling = true;
    else await close();
  });
});
port.postMessage("ready");
