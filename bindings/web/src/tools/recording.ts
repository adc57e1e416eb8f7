import * as t from '../generated/types.js';
import { Recording } from '../poses/recording.js';
import { toolsOf } from './runtime.js';

/** The model as the animator had it when the recording started, with its clips and graph: all that the take needs. */
export function cookRecording(recording: Recording): Uint8Array {
  const { heap, wasm } = toolsOf(recording, Recording, 'recording');
  return heap.scope(() => {
    const options = heap.copy(t.sinew_cook_options, { floats: true }, 'options');
    const definition = wasm._sinew_recording_definition(recording.address);
    heap.setAddress(options + t.sinew_cook_options.fields.animator[0], definition);
    heap.succeed(
      wasm._sinew_model_cook(wasm._sinew_recording_model(recording.address), options, heap.result, heap.error),
    );
    const cooked = heap.address(heap.result);
    try {
      const { bytes, byteCount } = heap.read(t.sinew_cooked, cooked);
      return heap.bytes(bytes, byteCount).slice();
    } finally {
      wasm._sinew_cooked_destroy(cooked);
    }
  });
}
