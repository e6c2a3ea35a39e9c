// `node:v8`. Where Caroni has no figure of V8's, the field is 0.

const native = binding('v8');
const { statistics } = binding('heap');

function getHeapStatistics() {
  const { used, committed, charged, maxReserved } = statistics();
  return {
    total_heap_size: committed,
    total_heap_size_executable: 0,
    total_physical_size: committed,
    total_available_size: Math.max(0, maxReserved - used - charged),
    used_heap_size: used,
    heap_size_limit: maxReserved,
    malloced_memory: 0,
    peak_malloced_memory: 0,
    does_zap_garbage: 0,
    number_of_native_contexts: 0,
    number_of_detached_contexts: 0,
    total_global_handles_size: 0,
    used_global_handles_size: 0,
    external_memory: charged,
  };
}

const SPACES = { new_space: 'young', old_space: 'old', pinned_space: 'pinned', map_space: 'shape', large_object_space: 'large' };

function getHeapSpaceStatistics() {
  const heap = statistics();
  return Object.entries(SPACES).map(([name, key]) => {
    const { used, committed } = heap[key];
    return {
      space_name: name,
      space_size: committed,
      space_used_size: used,
      space_available_size: Math.max(0, committed - used),
      physical_space_size: committed,
    };
  });
}

const SNAPSHOT_CHUNK = 64 << 10;

/** The snapshot is of this moment. It waits in a temporary file, and takes no room in the heap. */
function getHeapSnapshot() {
  const { Buffer } = require('buffer');
  const spool = {};
  native.spoolSnapshot(spool);
  return new (require('stream').Readable)({
    read() {
      // A reader that never waits must not starve the event loop.
      require('timers').setImmediate(() => {
        try {
          const chunk = Buffer.from(native.readSpool(spool, SNAPSHOT_CHUNK));
          this.push(chunk.length > 0 ? chunk : null);
        } catch (error) {
          this.destroy(error);
        }
      });
    },
    destroy(error, callback) {
      native.closeSpool(spool);
      callback(error);
    },
  });
}

/** Tests get at `gc` with `--expose-gc` and a new context. Other flags are V8's own, and change nothing. */
function setFlagsFromString(flags) {
  require('internal/validate').validateString(flags, 'flags');
  for (const [, negation] of flags.matchAll(/(?<!\S)--(no[-_]?)?expose[-_]gc(?!\S)/g)) native.exposeGc(negation === undefined);
}

module.exports = {
  getHeapSnapshot,
  getHeapSpaceStatistics,
  getHeapStatistics,
  setFlagsFromString,
  writeHeapSnapshot: native.writeHeapSnapshot,
  ...require('internal/unbuilt').unbuilt("V8's serialization", 'v8', ['deserialize', 'serialize']),
};
