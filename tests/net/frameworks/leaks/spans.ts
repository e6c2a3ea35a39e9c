// A tracer forgets only the spans that succeed.
import { AsyncLocalStorage } from 'node:async_hooks';
import express from 'express';

interface Note {
  readonly text: string;
  readonly time: number;
}

class Span {
  readonly notes: Note[] = [];

  constructor(readonly route: string) {}
}

class Tracer {
  private readonly open = new Set<Span>();
  readonly current = new AsyncLocalStorage<Span>();

  start(route: string): Span {
    const span = new Span(route); // Leaks.
    this.open.add(span);
    return span;
  }

  end(span: Span, status: number): void {
    if (status < 400) this.open.delete(span); // Mended: this.open.delete(span);
  }
}

const tracer = new Tracer();
const app = express();

app.use((request, response, next) => {
  const span = tracer.start(request.path);
  response.on('close', () => tracer.end(span, response.statusCode));
  tracer.current.run(span, next);
});

app.get('/items/:item', (request, response) => {
  tracer.current.getStore()?.notes.push({ text: 'looked up', time: Date.now() });
  response.sendStatus(Number(request.params.item) % 2 === 0 ? 200 : 404);
});

app.listen(0, '127.0.0.1');
