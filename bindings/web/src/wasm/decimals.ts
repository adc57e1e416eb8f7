// What conversions.c leaves to JavaScript.

/** C's %g, except that a number exactly between two results is rounded away from zero. */
export function formatDecimal(number: number, digits: number): string {
  if (number < 0 || Object.is(number, -0)) return `-${formatDecimal(-number, digits)}`;
  if (!Number.isFinite(number)) return number ? 'inf' : 'nan';
  const trim = (text: string) => (text.includes('.') ? text.replace(/\.?0*$/, '') : text);
  const [mantissa, exponent] = number.toExponential(digits - 1).split('e');
  if (+exponent >= -4 && +exponent < digits) return trim(number.toFixed(digits - 1 - +exponent));
  return `${trim(mantissa)}e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`;
}

/** The module's imports. `memory` gives its present bytes. */
export function decimalImports(memory: () => Uint8Array) {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  return {
    read_decimal: (text: number) => parseFloat(decoder.decode(memory().subarray(text, memory().indexOf(0, text)))),
    write_decimal: (out: number, number: number, digits: number) =>
      memory().set(encoder.encode(`${formatDecimal(number, digits)}\0`), out),
  };
}
