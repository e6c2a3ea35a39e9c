// Of `Intl` there is only `Segmenter`, which needs no locale's data. Most command-line packages use it
// to measure text, and do not test for it.

const { segmentEnds } = binding('unicode');

const GRANULARITIES = ['grapheme', 'word', 'sentence'];

class Segments {
  #input;
  #isOfWords;
  #ends;

  constructor(input, granularity) {
    this.#input = input;
    this.#isOfWords = granularity === 'word';
    this.#ends = segmentEnds(input, granularity);
  }

  #at(number) {
    const index = number === 0 ? 0 : this.#ends[number - 1];
    const data = { segment: this.#input.slice(index, this.#ends[number]), index, input: this.#input };
    if (this.#isOfWords) data.isWordLike = /[\p{L}\p{N}]/u.test(data.segment);
    return data;
  }

  containing(position) {
    const index = Math.trunc(+position) || 0;
    return index < 0 || index >= this.#input.length ? undefined : this.#at(this.#ends.findIndex((end) => end > index));
  }

  * [Symbol.iterator]() {
    for (let number = 0; number < this.#ends.length; number++) yield this.#at(number);
  }
}

class Segmenter {
  #granularity;

  constructor(_locales = undefined, { granularity = 'grapheme' } = {}) {
    if (!GRANULARITIES.includes((this.#granularity = `${granularity}`))) {
      throw new RangeError(`Value ${granularity} out of range for Intl.Segmenter options property granularity`);
    }
  }

  resolvedOptions() {
    return { locale: 'und', granularity: this.#granularity };
  }

  segment(input) {
    return new Segments(`${input}`, this.#granularity);
  }
}

module.exports = Object.defineProperties({}, {
  Segmenter: { value: Segmenter, writable: true, configurable: true },
  [Symbol.toStringTag]: { value: 'Intl', configurable: true },
});
