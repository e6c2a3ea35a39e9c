// Reads CSV, and lays out a chart.
import * as d3 from 'd3';

const rows = d3.csvParse('day,kind,count\n2024-01-01,a,3\n2024-02-01,a,8\n2024-03-01,b,5\n2024-04-01,"b",13', d3.autoType);
const x = d3.scaleUtc(d3.extent(rows, (row) => row.day), [0, 300]);
const y = d3.scaleLog([1, 20], [100, 0]).nice();
console.log(d3.line((row) => x(row.day), (row) => y(row.count)).curve(d3.curveMonotoneX)(rows), x.ticks(3).map(d3.utcFormat('%b %Y')));
const tree = d3.treemap().size([10, 10]).round(true)(d3.hierarchy(d3.group(rows, (row) => row.kind)).sum((row) => row.count));
console.log(tree.leaves().map(({ x0, y0, x1, y1 }) => [x0, y0, x1, y1]), d3.format('$,.2f')(1234.5), d3.interpolateLab('red', 'blue')(0.5));
