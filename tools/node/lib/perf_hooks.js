// `node:perf_hooks`

const { defineLazy, forwardLazily } = require('internal/lazy');

module.exports = {
  performance: binding('performance').performance,
  constants: Object.freeze({
    NODE_PERFORMANCE_GC_MINOR: 1,
    NODE_PERFORMANCE_GC_MAJOR: 4,
    NODE_PERFORMANCE_GC_INCREMENTAL: 8,
    NODE_PERFORMANCE_GC_WEAKCB: 16,
    NODE_PERFORMANCE_GC_FLAGS_NO: 0,
    NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
  }),
};
defineLazy(module.exports, 'internal/performance/timeline', ['PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure']);
defineLazy(module.exports, 'internal/performance/observer', ['PerformanceObserver', 'PerformanceObserverEntryList']);
forwardLazily(module.exports, 'internal/performance/timeline', ['eventLoopUtilization', 'timerify']);
forwardLazily(module.exports, 'internal/performance/histogram', ['createHistogram', 'monitorEventLoopDelay']);
