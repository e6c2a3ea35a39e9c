// Runs inside DevTools. Its modules are no stable interface; these are those of Chromium 156.

const PATIENCE_MS = 90_000;
const modules = {};

async function until(what, test) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const result = await test();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`gave up on ${what}; DevTools shows: ${textOf(document.body)}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** The nodes under `root`, in shadow trees too. */
function* nodesOf(root) {
  yield root;
  for (const child of [root.shadowRoot ?? [], ...root.childNodes].flat()) {
    if (child.localName !== 'style') yield* nodesOf(child);
  }
}

function select(selector) {
  return [...nodesOf(document.body)].filter((node) => node.matches?.(selector));
}

function textOf(root) {
  const texts = nodesOf(root).filter((node) => node.nodeType === Node.TEXT_NODE);
  return [...texts].map((node) => node.data).join('').replace(/\s/g, '');
}

async function showPanel(id) {
  const { MainImpl } = await import('./entrypoints/main/main.js');
  await MainImpl.MainImpl.instanceForTest.readyForTest();
  modules.UI = await import('./ui/legacy/legacy.js');
  modules.SDK = await import('./core/sdk/sdk.js');
  await modules.UI.ViewManager.ViewManager.instance().showView(id);
}

function context() {
  return modules.UI.Context.Context.instance().flavor(modules.SDK.RuntimeModel.ExecutionContext);
}

async function letTheProgramWork() {
  const rounds = async () => (await context().evaluate({ expression: 'rounds' }, false, false)).object.value;
  const enough = (await rounds()) + 25;
  await until('the program', async () => (await rounds()) >= enough);
}

/** Presses a button that starts a recording, and presses it again once the program has worked. */
async function record(id, hasStarted = () => true) {
  const action = modules.UI.ActionRegistry.ActionRegistry.instance().getAction(id);
  await until(`${id} to be enabled`, () => action.enabled());
  await action.execute();
  await until(`${id} to start`, () => action.toggled() && action.enabled() && hasStarted());
  await letTheProgramWork();
  await action.execute();
}

async function showConsole() {
  await showPanel('console');
  await until('the program to be attached', context);
  (await until('the prompt', () => select('.cm-content')[0])).focus();
}

function completions() {
  return until('completions', () => {
    const labels = select('.cm-completionLabel').map(textOf);
    return labels.length > 0 && labels;
  });
}

/** `text` has no white space. */
async function consoleShows(text) {
  await until(text, () => select('.console-message-wrapper').some((message) => textOf(message).includes(text)));
}

function openLastObject() {
  select('li.object-properties-section-root-element').at(-1).click();
}

/** Gives the names of the functions that the Performance panel found. */
async function recordPerformance() {
  await showPanel('timeline');
  const panel = (await import('./panels/timeline/timeline.js')).TimelinePanel.TimelinePanel.instance();
  await record('timeline.toggle-recording');
  await until('the recording to load', () => panel.model.size() > 0 && panel.state === 'Idle');
  const [threads] = panel.model.parsedTrace().data.Samples.profilesInProcess.values();
  const [{ parsedProfile }] = threads.values();
  return parsedProfile.nodes().map((node) => node.functionName);
}

/** Records in the Memory panel what is saved with this extension, and gives its header and view. */
async function recordMemory(extension) {
  await showPanel('heap-profiler');
  const panel = (await import('./panels/profiler/profiler.js')).HeapProfilerPanel.HeapProfilerPanel.instance();
  const type = panel.findProfileTypeByExtension(extension);
  type.recordAllocationStacksSetting?.().set(true);
  panel.onProfileTypeSelected({ data: type });
  await record('profiler.heap-toggle-recording', () => type.profileBeingRecorded());
  await until('the profile', () => !type.profileBeingRecorded());
  const [header] = type.getProfiles();
  await header.loadPromise;
  return { header, view: panel.showProfile(header) };
}

/** Gives the names of the functions that have allocated. */
async function sampleAllocations() {
  const { view } = await recordMemory('.heapprofile');
  const table = await until('the table', () => view.getBottomUpProfileDataGridTree());
  return table.children.filter((row) => row.total > 0).map((row) => row.functionName);
}

async function recordTimeline() {
  const snapshot = await (await recordMemory('.heaptimeline')).header.loadPromise;
  return {
    classes: Object.values(await snapshot.aggregatesWithFilter({})).map(({ name }) => name),
    allocators: (await snapshot.allocationTracesTops()).map(({ name }) => name),
    spansWithSurvivors: (await snapshot.getSamples()).sizes.filter((size) => size > 0).length,
  };
}
