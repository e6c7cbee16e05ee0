/** Half the longest string that V8 can hold. */
const LONGEST_BYTES = 256 * 2 ** 20;

/**
 * Oxigraph's bindings return results only as a string, which they decode from the WebAssembly heap in one piece. So this
 * patches every `TextDecoder`, and is for the adapter's process alone.
 * @returns a function that makes a call into Oxigraph, and gives its result as bytes if it is too long for a string
 */
export function divertLongText(longestBytes = LONGEST_BYTES): (call: () => string) => string | Uint8Array {
  let diverted: Uint8Array | undefined;
  const { decode } = TextDecoder.prototype;
  TextDecoder.prototype.decode = function (this: InstanceType<typeof TextDecoder>, input, options): string {
    if (!(input instanceof Uint8Array) || input.length <= longestBytes) return decode.call(this, input, options);
    diverted = input.slice();
    return "";
  };
  return (call) => {
    const text = call();
    const result = diverted ?? text;
    diverted = undefined;
    return result;
  };
}
