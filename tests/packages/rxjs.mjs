// Combines timers, events and promises.
import { EventEmitter } from 'node:events';
import { bufferCount, catchError, concatMap, fromEvent, interval, lastValueFrom, map, of, take, tap, toArray, zip } from 'rxjs';

const emitter = new EventEmitter();
const beats = interval(1).pipe(tap((count) => emitter.emit('word', `w${count}`)));
const pairs = zip(fromEvent(emitter, 'word'), beats).pipe(take(5), concatMap(async (pair) => pair.join(':')), bufferCount(2));
console.log(await lastValueFrom(pairs.pipe(map((it) => it[1].length + it), catchError((error) => of(error.name)), toArray())));
