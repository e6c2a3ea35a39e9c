// The `Profiler` and `HeapProfiler` domains, through `node:inspector/promises`.
const assert = require('node:assert');
const { Session } = require('node:inspector/promises');

const session = new Session();
const events = [];
session.connect();
session.on('inspectorNotification', ({ method }) => events.push(method.slice('HeapProfiler.'.length)));

function makeMarker() {
  return { marker: new Array(5000).fill(0) };
}

async function main() {
  await assert.rejects(session.post('Profiler.stop'), /No recording/);
  await session.post('Profiler.setSamplingInterval', { interval: 100 });
  await session.post('Profiler.start');
  const { profile } = await session.post('Profiler.stop');
  assert(profile.nodes[0].callFrame.functionName === '(root)' && profile.endTime >= profile.startTime);

  await session.post('HeapProfiler.startSampling', { samplingInterval: 1024 });
  globalThis.kept = makeMarker();
  assert.match(JSON.stringify(await session.post('HeapProfiler.getSamplingProfile')), /"makeMarker"/);
  await session.post('HeapProfiler.stopSampling');
  await assert.rejects(session.post('HeapProfiler.stopSampling'), /not started/);

  const { objectId } = (await session.post('Runtime.evaluate', { expression: 'kept' })).result;
  const { heapSnapshotObjectId: id } = await session.post('HeapProfiler.getHeapObjectId', { objectId });
  await session.post('HeapProfiler.addInspectedHeapObject', { heapObjectId: id });
  const selected = { expression: '$0 === kept', includeCommandLineAPI: true };
  assert.strictEqual((await session.post('Runtime.evaluate', selected)).result.value, true);

  const weak = new WeakRef(kept);
  globalThis.kept = null;
  await session.post('HeapProfiler.disable');
  await new Promise(setImmediate);
  await session.post('HeapProfiler.collectGarbage');
  assert.strictEqual((await session.post('HeapProfiler.getObjectByHeapObjectId', { objectId: id })).result.type, 'object');
  await session.post('Runtime.releaseObjectGroup', { objectGroup: '' });
  await assert.rejects(session.post('HeapProfiler.getObjectByHeapObjectId', { objectId: id }), /not available/);
  assert.strictEqual(weak.deref(), undefined);

  let text = '';
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ params }) => (text += params.chunk));
  await session.post('HeapProfiler.startTrackingHeapObjects', { trackAllocations: true });
  globalThis.kept = makeMarker();
  await session.post('HeapProfiler.stopTrackingHeapObjects', { reportProgress: true });
  const order = ['heapStatsUpdate', 'lastSeenObjectId', 'reportHeapSnapshotProgress', 'addHeapSnapshotChunk'];
  assert.deepStrictEqual([...new Set(events)], order);
  assert.match(text, /^\{"snapshot":[^]*"samples":\[\s*\d[^]*\}\n$/);
}

process.exitCode = 1;
main().then(() => (process.exitCode = 0));
